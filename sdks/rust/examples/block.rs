use hookonce::{approve, block, run, EventName, OnError};

fn main() {
    run(OnError::Block, |event| {
        if event.event == EventName::ToolBefore && event.commands.iter().any(|c| c.contains("git push --force")) {
            return Ok(block("Use --force-with-lease on a branch of your own."));
        }
        Ok(approve())
    })
}
