//! The translated core behind the calls of BINDINGS.md: bytes in, bytes out, and nothing kept in between.

mod payload;

use crate::generated::{core, tables};
use crate::values::json::{self, WIRE_DEPTH};
use crate::values::value::{self, Value};
use crate::values::{ops, packed};

pub use payload::{scan, MAX_BYTES, SCAN_DONE};

/// `{"ok": event}`, or `{"error": {kind, message, event}}` with as much of an event as can be told.
pub fn parse(payload: &[u8], options: &[u8]) -> Vec<u8> {
    let options = if options.is_empty() { ops::dict(&[]) } else { read(options) };
    result_of(&options, &|| parsed(payload, &options))
}

/// `{"ok": response}` or `{"error": {kind, message}}`. `event` is an event, or a whole result of `parse`.
pub fn serialize(event: &[u8], request: &[u8]) -> Vec<u8> {
    let work = |given: Value| {
        let request = read(request);
        result_of(&request, &|| serialized(&given, &request))
    };
    if packed::is_packed(event) {
        packed::with_unpacked(event, work)
    } else {
        work(read(event))
    }
}

fn parsed(payload: &[u8], options: &Value) -> Value {
    if !options.is_dict() {
        return error("UsageError", "the options must be a JSON object", None);
    }
    let env = options.get("env").filter(Value::is_dict).unwrap_or_else(|| ops::dict(&[]));
    let (caller, callers) = (options.field("caller"), tables::AGENT_DIALECTS());
    if caller != Value::Null && !ops::is_in(&caller, &callers) {
        let choices = ops::join(&Value::Literal(", "), &callers);
        let message = ["cannot read payloads as that caller; use one of: ", choices.text()].concat();
        return error("UsageError", &message, None);
    }
    let unreadable =
        |kind: &str, message: &str| error(kind, message, Some(core::salvage_event(&payload::start(payload), &env)));
    match payload::decode(payload) {
        Err((kind, message)) => unreadable(kind, &message),
        Ok(decoded) => {
            let result = core::parse_payload(&decoded, &env, &caller);
            let kind = result.field("kind");
            result.get("error").map_or(result, |message| unreadable(kind.text(), message.text()))
        }
    }
}

fn serialized(given: &Value, request: &Value) -> Value {
    let event = given.get("ok").or_else(|| given.field("error").get("event")).unwrap_or_else(|| given.clone());
    if !ops::is_in(&event.field("dialect"), &tables::DIALECT_TABLES()) || !event.field("raw").is_dict() {
        return error("UsageError", "the event must be one that parse gave", None);
    }
    let (answer, failure) = (request.field("answer"), request.field("failure"));
    let cause = failure.field("cause");
    let result = if failure.is_dict() {
        ok(&core::render_failure(&event, &failure.field("onError"), &cause))
    } else {
        core::render_answer(&event, &answer)
    };
    match (result.get("ok"), request.get("trace")) {
        (None, _) => error("AnswerError", result.field("error").text(), None),
        (Some(_), None) => result,
        (Some(response), Some(times)) => {
            ok(&core::trace_line(&event, &answer, &cause, &response, &times.field("time"), &times.field("durationMs")))
        }
    }
}

fn read(bytes: &[u8]) -> Value {
    json::whole_value(&payload::utf8(bytes), WIRE_DEPTH).unwrap_or(Value::Null)
}

fn ok(value: &Value) -> Value {
    ops::dict(&[(&Value::Literal("ok"), value)])
}

fn error(kind: &str, message: &str, event: Option<Value>) -> Value {
    let mut details = ops::dict(&[
        (&Value::Literal("kind"), &Value::from(kind)),
        (&Value::Literal("message"), &Value::from(message)),
    ]);
    if let Some(event) = event {
        ops::set(&mut details, Value::Literal("event"), event);
    }
    ops::dict(&[(&Value::Literal("error"), &details)])
}

/// Where Python would raise, the operations note a fault and go on, so that the module never traps.
fn result_of(wishes: &Value, call: &dyn Fn() -> Value) -> Vec<u8> {
    value::take_fault();
    let mut result = call();
    if value::take_fault() {
        result = error("InternalError", "hookonce met a value of a type that it did not expect", None);
    }
    match wishes.field("packed") {
        Value::Bool(true) => packed::pack(&result),
        _ => json::write(&result, false).into_bytes(),
    }
}
