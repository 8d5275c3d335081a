use serde_json::{json, Value};

fn main() {
    let payload: Value = serde_json::from_str(&std::io::read_to_string(std::io::stdin()).unwrap()).unwrap();
    let has =
        |outer: &str, inner: &str, text: &str| payload[outer][inner].as_str().is_some_and(|own| own.contains(text));
    let is_refused = match payload["hook_event_name"].as_str() {
        Some("PreToolUse") => {
            has("tool_input", "command", "git push --force") || has("tool_input", "content", "PRIVATE KEY")
        }
        Some("PostToolUse") => has("tool_response", "stdout", "PRIVATE KEY"),
        _ => false,
    };
    if is_refused {
        print!("{}", json!({ "decision": "block", "reason": "Refused by policy." }));
    }
}
