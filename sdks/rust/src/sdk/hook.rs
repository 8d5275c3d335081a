//! `read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends.

use super::ending;
use super::event::{event_of, request_for};
use crate::process::{self, exchange};
use crate::{Action, Answer, HookEvent, OnError};
use std::sync::OnceLock;
use std::time::Duration;

static EVENT: OnceLock<HookEvent> = OnceLock::new();

/// These stand after a panic that the program has survived, since `on_error` may be weaker.
const OBJECTIONS: [Action; 5] = [Action::Block, Action::Halt, Action::Ask, Action::KeepWorking, Action::ReplaceOutput];

fn fail_and_exit(cause: &str) -> ! {
    let code = exchange().fail(cause);
    std::process::exit(code)
}

fn begin(blocks: bool) -> HookEvent {
    let wire = process::begin(blocks).unwrap_or_else(|code| std::process::exit(code));
    ending::watch();
    event_of(&wire).unwrap_or_else(|error| fail_and_exit(&error.to_string()))
}

fn guard(on_error: OnError, deadline: Option<Duration>) -> &'static HookEvent {
    // Anything but a clear "approve" keeps a guard shut.
    let blocks = on_error != OnError::Approve;
    let event = EVENT.get_or_init(|| begin(blocks));
    process::guard(blocks, deadline);
    event
}

/// Reads the agent's event from stdin. Call it first, and end with [`respond`].
///
/// `on_error` says what happens if the input cannot be read, or the hook then panics, exits without
/// an answer or gives a wrong one. [`OnError::Block`] refuses at the two gates, also when the event's
/// `deadline_ms` has passed.
pub fn read(on_error: OnError) -> &'static HookEvent {
    guard(on_error, None)
}

/// Writes the answer in the agent's own form, and exits with its code. As at any exit, no destructor runs.
pub fn respond(answer: Answer) -> ! {
    EVENT.get_or_init(|| begin(answer != super::answers::approve()));
    if let Some(cause) = ending::first_panic().filter(|_| !OBJECTIONS.contains(&answer.action)) {
        fail_and_exit(cause);
    }
    let wire = exchange().wire.clone();
    let request = request_for(&wire, answer);
    let code = exchange().answer(&request);
    std::process::exit(code)
}

/// What a handler gives.
pub type Outcome = Result<Answer, Box<dyn std::error::Error>>;

/// Reads the event, gives it to `handler`, and responds with what that returns. `on_error` covers an `Err` too.
///
/// All that the handler owns is dropped first, also at a panic.
pub fn run(on_error: OnError, handler: impl FnOnce(&HookEvent) -> Outcome) -> ! {
    finish(handler(read(on_error)))
}

/// [`run`], where `on_error` also applies once `deadline` has passed, at any event.
pub fn run_within(deadline: Duration, on_error: OnError, handler: impl FnOnce(&HookEvent) -> Outcome) -> ! {
    finish(handler(guard(on_error, Some(deadline))))
}

fn finish(outcome: Outcome) -> ! {
    match outcome {
        Ok(answer) => respond(answer),
        Err(error) => fail_and_exit(&format!("the hook failed: {error}")),
    }
}
