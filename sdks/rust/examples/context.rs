//! Reminds the model of a convention with each prompt.
use hookonce::{approve, context, read, respond, EventName, OnError};

fn main() {
    match read(OnError::Approve).event {
        EventName::PromptSubmit => respond(context("This project uses pnpm.")),
        _ => respond(approve()),
    }
}
