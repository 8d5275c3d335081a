//! `read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends.

use super::event::{event_of, request_for};
use crate::process::{self, exchange};
use crate::{Answer, HookEvent, OnError};
use std::sync::OnceLock;
use std::time::Duration;

static EVENT: OnceLock<HookEvent> = OnceLock::new();

extern "C" {
    fn atexit(handler: extern "C" fn()) -> i32;
}

fn fail_and_exit(cause: &str) -> ! {
    let code = exchange().fail(cause);
    std::process::exit(code)
}

/// An exit handler cannot see the status, so any end without an answer counts as a failure.
extern "C" fn at_exit() {
    let mut exchange = exchange();
    if exchange.exit_code.is_none() {
        process::exit_at_once(exchange.fail("the hook exited with no answer"))
    }
}

fn begin(blocks: bool) -> HookEvent {
    let wire = process::begin(blocks).unwrap_or_else(|code| std::process::exit(code));
    // SAFETY: the handler is a plain function that lives as long as the program.
    unsafe { atexit(at_exit) };
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual_hook(panic);
        fail_and_exit(&format!("the hook {panic}"))
    }));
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

/// Writes the answer in the agent's own form, and exits with its code.
pub fn respond(answer: Answer) -> ! {
    EVENT.get_or_init(|| begin(answer != crate::approve()));
    let wire = exchange().wire.clone();
    let request = request_for(&wire, answer);
    let code = exchange().answer(&request);
    std::process::exit(code)
}

/// What a handler gives.
pub type Outcome = Result<Answer, Box<dyn std::error::Error>>;

/// Reads the event, gives it to `handler`, and responds with what that returns. `on_error` covers an `Err` too.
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
