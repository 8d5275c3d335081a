//! Runs pnpm where the model asks for npm.
use hookonce::{approve, json, modify, run, EventName, OnError};

fn main() {
    run(OnError::Approve, |event| match &event.commands[..] {
        [command] if event.event == EventName::ToolBefore && command.starts_with("npm ") => {
            Ok(modify(json!({ "command": format!("p{command}") })))
        }
        _ => Ok(approve()),
    })
}
