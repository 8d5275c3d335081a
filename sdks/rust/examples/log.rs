//! Appends a line for each event to agent-events.jsonl, in the folder that the hook runs in.
use hookonce::{approve, json, run, OnError};
use std::{fs::File, io::Write};

fn main() {
    run(OnError::Approve, |event| {
        let line = json!({ "caller": event.caller, "event": event.event, "commands": event.commands });
        File::options()
            .create(true)
            .append(true)
            .open("agent-events.jsonl")?
            .write_all(format!("{line}\n").as_bytes())?;
        Ok(approve())
    })
}
