//! Reminds the model of a convention with each prompt.
use hookonce::{approve, context, run, EventName, OnError};

fn main() {
    run(OnError::Approve, |event| match event.event {
        EventName::PromptSubmit => Ok(context("This project uses pnpm.")),
        _ => Ok(approve()),
    })
}
