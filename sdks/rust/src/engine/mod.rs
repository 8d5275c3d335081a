//! The translated core behind the calls of BINDINGS.md: bytes in, JSON out, and nothing kept in between.

pub(crate) mod json;
pub(crate) mod ops;
mod payload;
pub(crate) mod value;

use crate::generated::core;
use value::Value;

pub use payload::{scan, MAX_BYTES, SCAN_DONE};

/// Room for a payload at the limit of depth inside an event inside a result.
pub(crate) const WIRE_DEPTH: usize = json::MAX_DEPTH + 16;

/// `{"ok": event}`, or `{"error": {kind, message, event}}` with as much of an event as can be told.
pub fn parse(payload: &[u8], options: &[u8]) -> String {
    guarded(|| {
        let options = if options.is_empty() { ops::dict(&[]) } else { read(options) };
        let (env, caller) = (options.field("env"), options.field("caller"));
        let env = if ops::is_dict(&env) { env } else { ops::dict(&[]) };
        if !ops::is_dict(&options) {
            return error("UsageError", "the options must be a JSON object", None);
        }
        let callers = core::AGENT_DIALECTS();
        if caller != Value::Null && !ops::is_in(&caller, &callers) {
            let choices = ops::join(&Value::Literal(", "), &ops::list_of(&callers));
            let message = ["cannot read payloads as that caller; use one of: ", choices.text()].concat();
            return error("UsageError", &message, None);
        }
        let unreadable =
            |kind, message: &str| error(kind, message, Some(core::salvage_event(&payload::start(payload), &env)));
        match payload::decode(payload) {
            Err((kind, message)) => unreadable(kind, &message),
            Ok(decoded) => {
                let result = core::parse_payload(&decoded, &env, &caller);
                match result.field("error") {
                    Value::Null => result,
                    message => unreadable("ParseError", message.text()),
                }
            }
        }
    })
}

/// `{"ok": response}` or `{"error": {kind, message}}`. `event` is an event, or a whole result of `parse`.
pub fn serialize(event: &[u8], request: &[u8]) -> String {
    guarded(|| {
        let given = read(event);
        let candidates = [given.field("ok"), given.field("error").field("event"), given];
        let dialects = core::DIALECT_TABLES();
        let is_event =
            |each: &&Value| ops::is_in(&each.field("dialect"), &dialects) && ops::is_dict(&each.field("raw"));
        let Some(event) = candidates.iter().find(is_event) else {
            return error("UsageError", "the event must be one that parse gave", None);
        };
        let request = read(request);
        let failure = request.field("failure");
        if ops::is_dict(&failure) {
            let response = core::render_failure(event, &failure.field("onError"), &failure.field("cause"));
            return ops::dict(&[(&Value::Literal("ok"), &response)]);
        }
        let result = core::render_answer(event, &request.field("answer"));
        match result.field("error") {
            Value::Null => result,
            message => error("AnswerError", message.text(), None),
        }
    })
}

fn read(bytes: &[u8]) -> Value {
    json::whole_value(&String::from_utf8_lossy(bytes), WIRE_DEPTH).unwrap_or(Value::Null)
}

fn error(kind: &'static str, message: &str, event: Option<Value>) -> Value {
    let mut details = ops::dict(&[
        (&Value::Literal("kind"), &Value::Literal(kind)),
        (&Value::Literal("message"), &Value::from(message)),
    ]);
    if let Some(event) = event {
        ops::set(&mut details, Value::Literal("event"), event);
    }
    ops::dict(&[(&Value::Literal("error"), &details)])
}

/// Where Python would raise, the operations note a fault and go on, so that the module never traps.
fn guarded(call: impl FnOnce() -> Value) -> String {
    value::take_fault();
    let mut result = call();
    if value::take_fault() {
        result = error("InternalError", "hookonce met a value of a type that it did not expect", None);
    }
    json::write(&result, false)
}
