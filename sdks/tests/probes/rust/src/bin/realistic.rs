use hookonce::{approve, block, run, EventName, OnError};

fn main() {
    run(OnError::Block, |event| {
        let has_key = |text: &String| text.contains("PRIVATE KEY");
        let is_refused = match event.event {
            EventName::ToolBefore => {
                event.commands.iter().any(|command| command.contains("git push --force"))
                    || event.files.iter().filter_map(|file| file.new_text.as_ref()).any(has_key)
            }
            EventName::ToolAfter => event.output.iter().any(|output| has_key(&output.text)),
            _ => false,
        };
        Ok(if is_refused { block("Refused by policy.") } else { approve() })
    })
}
