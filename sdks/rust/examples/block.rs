use hookonce::{approve, block, read, respond, EventName, OnError};

fn main() {
    let event = read(OnError::Block);
    if event.event == EventName::ToolBefore && event.commands.iter().any(|c| c.contains("git push --force")) {
        respond(block("Use --force-with-lease on a branch of your own."));
    }
    respond(approve());
}
