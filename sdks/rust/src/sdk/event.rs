//! `parse` and `render`: the engine's results, as serde types.

use crate::values::packed::with_unpacked;
use crate::values::value::Value as EngineValue;
use crate::{engine, process::read_payload};
use crate::{Action, Answer, Caller, HookEvent, Response};
use serde::{de::DeserializeOwned, Serialize};
use serde_json::{json, Value};
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

/// Why a payload cannot be read, or an answer cannot be given. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The payload cannot be read.
    Parse(String),
    /// The payload is past a limit on size, depth, values or files.
    TooLarge(String),
    /// The answer is malformed, or was made for another event.
    Answer(String),
    /// The library was misused, as with a caller that it does not know.
    Usage(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Parse(message) | Self::TooLarge(message) | Self::Answer(message) | Self::Usage(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for Error {}

/// What [`parse`] may know beside the payload.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ParseOptions {
    /// Forces the agent. Otherwise it is detected.
    pub caller: Option<Caller>,
    /// The hook's environment, which helps detection and gives `project_dir`.
    pub env: BTreeMap<String, String>,
}

impl HookEvent {
    /// Whether this agent honours that answer on this event and tool. False when it is not known.
    pub fn can(&self, action: Action) -> bool {
        self.can.contains(&action)
    }

    /// False only for a subagent's `tool:after`.
    pub fn is_own_turn(&self) -> bool {
        self.is_own_turn
    }
}

/// Turns an agent's payload into an event, without touching the process.
pub fn parse(payload: &[u8], options: &ParseOptions) -> Result<HookEvent, Error> {
    event_of(&parse_to_wire(payload, options))
}

/// [`parse`], with no environment.
pub fn from_slice(payload: &[u8]) -> Result<HookEvent, Error> {
    parse(payload, &ParseOptions::default())
}

/// [`parse`] for a payload that is already decoded, with no environment.
pub fn from_value(payload: &Value) -> Result<HookEvent, Error> {
    from_slice(payload.to_string().as_bytes())
}

/// [`parse`] for the first JSON value of a reader, with no environment. It does not wait for the end.
pub fn from_reader(reader: impl Read) -> Result<HookEvent, Error> {
    let mut payload = Vec::new();
    read_payload(reader, &mut payload).map_err(|error| Error::Parse(error.to_string()))?;
    from_slice(&payload)
}

/// Puts an answer into the form that the event's agent obeys, without touching the process.
pub fn render(event: &HookEvent, answer: &Answer) -> Result<Response, Error> {
    let wire = event.wire.clone().unwrap_or_else(|| Arc::new(json!(event).to_string().into_bytes()));
    with_unpacked(&engine::serialize(&wire, &request_for(&wire, answer.clone())), unwrapped)
}

pub(super) fn request_for(wire: &[u8], mut answer: Answer) -> Vec<u8> {
    if let Some(input) = &mut answer.input {
        // serde_json cannot hold every number. What is not changed must come from the engine's own copy.
        let sent = with_unpacked(wire, |result| to_serde(&result.field("ok").field("input")));
        input.retain(|key, value| sent.get(key) != Some(value));
    }
    json!({ "packed": true, "answer": answer }).to_string().into_bytes()
}

fn parse_to_wire(payload: &[u8], options: &ParseOptions) -> Arc<Vec<u8>> {
    #[derive(Serialize)]
    struct Options<'a> {
        caller: &'a Option<Caller>,
        env: &'a BTreeMap<String, String>,
        packed: bool,
    }
    let options = Options { caller: &options.caller, env: &options.env, packed: true };
    Arc::new(engine::parse(payload, &serde_json::to_vec(&options).unwrap_or_default()))
}

pub(super) fn event_of(wire: &Arc<Vec<u8>>) -> Result<HookEvent, Error> {
    Ok(HookEvent { wire: Some(wire.clone()), ..with_unpacked(wire, unwrapped)? })
}

fn unwrapped<T: DeserializeOwned>(result: EngineValue) -> Result<T, Error> {
    let error = result.field("error");
    let Some(message) = error.field("message").as_str().map(str::to_owned) else {
        return serde_json::from_value(to_serde(&result.field("ok"))).map_err(|error| Error::Parse(error.to_string()));
    };
    Err(match error.field("kind").as_str() {
        Some("ParseError") => Error::Parse(message),
        Some("TooLarge") => Error::TooLarge(message),
        Some("AnswerError") => Error::Answer(message),
        _ => Error::Usage(message),
    })
}

fn to_serde(value: &EngineValue) -> Value {
    match value {
        EngineValue::Null => Value::Null,
        EngineValue::Bool(flag) => Value::from(*flag),
        EngineValue::Int(number) => Value::from(*number),
        EngineValue::BigInt(text) => text.parse::<u64>().map_or_else(|_| Value::from(&**text), Value::from),
        EngineValue::Number(text) => match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Value::from(number),
            _ => Value::from(&**text),
        },
        list if list.is_list() => list.each().map(|item| to_serde(&item)).collect(),
        dict if dict.is_dict() => dict.items().map(|(key, item)| (key.text().to_owned(), to_serde(&item))).collect(),
        text => Value::from(text.text()),
    }
}
