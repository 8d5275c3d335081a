//! `read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends.

use super::event::{event_of, parse_to_wire, read_payload};
use super::exchange::Exchange;
use super::streams::{take_outputs, TimedStdin};
use crate::engine::packed::with_unpacked;
use crate::engine::value::Value as EngineValue;
use crate::{Answer, HookEvent, OnError, ParseOptions};
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

const TERMINAL: &str = r#"stdin is a terminal, and a hook expects an agent's JSON there. To try it: echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK"#;
const SILENCE: &str = "the input is empty or cut off: stdin is open, and nothing came for 4 seconds";

static EVENT: OnceLock<HookEvent> = OnceLock::new();
static EXCHANGE: OnceLock<Mutex<Exchange>> = OnceLock::new();

extern "C" {
    fn atexit(handler: extern "C" fn()) -> i32;
    fn _exit(code: i32) -> !;
}

fn exchange() -> MutexGuard<'static, Exchange> {
    EXCHANGE.get().expect("read() comes first").lock().unwrap_or_else(PoisonError::into_inner)
}

fn fail_and_exit(cause: &str) -> ! {
    let code = exchange().fail(cause);
    std::process::exit(code)
}

/// An exit handler cannot see the status, so any end without an answer counts as a failure.
extern "C" fn at_exit() {
    let mut exchange = exchange();
    if exchange.exit_code.is_none() {
        let code = exchange.fail("the hook exited with no answer");
        // SAFETY: ends the process, which is ending anyway.
        unsafe { _exit(code) }
    }
}

fn begin(on_error: OnError) -> HookEvent {
    let started = Instant::now();
    let mut payload = Vec::new();
    let mut stdin = (!io::stdin().is_terminal()).then_some(TimedStdin { patience: Duration::from_secs(4) });
    let unread = match stdin.as_mut().map(|stdin| read_payload(stdin, &mut payload)) {
        None => Some(TERMINAL.to_owned()),
        Some(Err(error)) if error.kind() == ErrorKind::TimedOut => Some(SILENCE.to_owned()),
        Some(read) => read.err().map(|error| format!("stdin cannot be read: {error}")),
    };
    let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    let env = std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value))).collect();
    let wire = parse_to_wire(&payload, &ParseOptions { caller: None, env });
    drop(payload);
    let event = event_of(&wire);
    let outputs = take_outputs(match &event {
        Ok(event) => event.reads_stderr,
        Err(_) => with_unpacked(&wire, |result| {
            result.field("error").field("event").field("readsStderr") == EngineValue::Bool(true)
        }),
    });
    let trace = std::env::var_os("HOOKONCE_TRACE").filter(|path| !path.is_empty()).map(Into::into);
    EXCHANGE.get_or_init(|| {
        Mutex::new(Exchange { wire, on_error, outputs, started, deadline: None, trace, exit_code: None })
    });
    let event = event.unwrap_or_else(|error| {
        let code = exchange().fail(&unread.unwrap_or(error.to_string()));
        if let Some(stdin) = stdin {
            drain(stdin);
        }
        std::process::exit(code)
    });
    // SAFETY: the handler is a plain function that lives as long as the program.
    unsafe { atexit(at_exit) };
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual_hook(panic);
        fail_and_exit(&format!("the hook {panic}"))
    }));
    event
}

/// An agent that cannot finish writing may count the hook as failed, and ignore its answer.
fn drain(mut stdin: TimedStdin) {
    stdin.patience = Duration::from_millis(200);
    let deadline = Instant::now() + Duration::from_secs(2);
    let mut piece = vec![0; 64 * 1024];
    while Instant::now() < deadline && matches!(stdin.read(&mut piece), Ok(1..)) {}
}

/// Reads the event if that is still to do, and sets the policy. Without a deadline, a guard gets what the agent allows.
fn guard(on_error: OnError, deadline: Option<Duration>) -> &'static HookEvent {
    let event = EVENT.get_or_init(|| begin(on_error.clone()));
    let allowed = event.deadline_ms.filter(|_| on_error != OnError::Approve);
    let deadline = deadline.or(allowed.map(|limit| Duration::from_millis(limit as u64)));
    let mut current = exchange();
    let was_set = std::mem::replace(&mut current.deadline, deadline) == deadline;
    current.on_error = on_error;
    let started = current.started;
    drop(current);
    if let (Some(limit), false) = (deadline, was_set) {
        if started.elapsed() >= limit {
            expire(limit);
        }
        std::thread::spawn(move || {
            std::thread::sleep(limit.saturating_sub(started.elapsed()));
            expire(limit);
        });
    }
    event
}

fn expire(limit: Duration) {
    let mut exchange = exchange();
    if exchange.deadline == Some(limit) {
        let code = exchange.fail(&format!("the hook did not answer within {} ms", limit.as_millis()));
        // SAFETY: ends the process. The handler still runs, so exit handlers could wait for it.
        unsafe { _exit(code) }
    }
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
    EVENT.get_or_init(|| begin(if answer == crate::approve() { OnError::Approve } else { OnError::Block }));
    let code = exchange().answer(answer);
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
