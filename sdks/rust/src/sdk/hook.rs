//! `read`, `respond` and `run`: one event in, and exactly one answer out, however the process ends.

use super::event::{decoded, event_of, parse_to_wire, read_payload, serialize};
use super::streams::{take_outputs, write_whole, Outputs, TimedStdin};
use crate::engine::value::Value as EngineValue;
use crate::{render, Answer, HookEvent, OnError, ParseOptions, Response};
use serde_json::json;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

const TERMINAL: &str = r#"stdin is a terminal, and a hook expects an agent's JSON there. To try it: echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK"#;
const SILENCE: &str = "the input is empty or cut off: stdin is open, and nothing came for 4 seconds";

struct Exchange {
    wire: String,
    on_error: OnError,
    outputs: Outputs,
    exit_code: Option<i32>,
}

static EVENT: OnceLock<HookEvent> = OnceLock::new();
static EXCHANGE: OnceLock<Mutex<Exchange>> = OnceLock::new();

extern "C" {
    fn atexit(handler: extern "C" fn()) -> i32;
    fn _exit(code: i32) -> !;
}

impl Exchange {
    /// The first answer stands: a second would void both.
    fn send(&mut self, response: &Response) -> i32 {
        *self.exit_code.get_or_insert_with(|| {
            write_whole(&mut self.outputs[0], &response.stdout);
            write_whole(&mut self.outputs[1], &response.stderr);
            for warning in response.warnings.iter().filter(|warning| !response.stderr.contains(*warning)) {
                write_whole(&mut io::stderr(), &format!("hookonce: {warning}\n"));
            }
            response.exit_code as i32
        })
    }

    fn fail(&mut self, cause: &str) -> i32 {
        // Anything but a clear "approve" keeps a guard shut.
        let on_error = if self.on_error == OnError::Approve { "approve" } else { "block" };
        match serialize(&self.wire, &json!({ "failure": { "onError": on_error, "cause": cause } })) {
            Ok(response) => self.send(&response),
            Err(error) => {
                write_whole(&mut self.outputs[1], &format!("hookonce: {error}\n"));
                *self.exit_code.get_or_insert(if on_error == "block" { 2 } else { 0 })
            }
        }
    }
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
    let mut payload = Vec::new();
    let mut stdin = (!io::stdin().is_terminal()).then(|| TimedStdin::new(Duration::from_secs(4)));
    let unread = match stdin.as_mut().map(|stdin| read_payload(stdin, &mut payload)) {
        None => Some(TERMINAL.to_owned()),
        Some(Err(error)) if error.kind() == ErrorKind::TimedOut => Some(SILENCE.to_owned()),
        Some(read) => read.err().map(|error| format!("stdin cannot be read: {error}")),
    };
    let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    let env = std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value))).collect();
    let wire = parse_to_wire(&payload, &ParseOptions { caller: None, env });
    let event = event_of(&wire);
    let outputs = take_outputs(match &event {
        Ok(event) => event.reads_stderr,
        Err(_) => decoded(&wire).field("error").field("event").field("readsStderr") == EngineValue::Bool(true),
    });
    EXCHANGE.get_or_init(|| Mutex::new(Exchange { wire, on_error, outputs, exit_code: None }));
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
    while Instant::now() < deadline && matches!(stdin.read(&mut [0]), Ok(1)) {}
}

/// Reads the agent's event from stdin. Call it first, and end with [`respond`].
///
/// `on_error` says what happens if the input cannot be read, or the hook then panics, exits without
/// an answer or gives a wrong one. [`OnError::Block`] refuses at the two gates.
pub fn read(on_error: OnError) -> &'static HookEvent {
    EVENT.get_or_init(|| begin(on_error))
}

/// Writes the answer in the agent's own form, and exits with its code.
pub fn respond(answer: Answer) -> ! {
    let on_error = if answer == crate::approve() { OnError::Approve } else { OnError::Block };
    match render(read(on_error), &answer) {
        Ok(response) => {
            let code = exchange().send(&response);
            std::process::exit(code)
        }
        Err(error) => fail_and_exit(&format!("wrong answer: {error}")),
    }
}

/// Reads the event, gives it to `handler`, and responds with what that returns. `on_error` covers an `Err` too.
pub fn run(on_error: OnError, handler: impl FnOnce(&HookEvent) -> Result<Answer, Box<dyn std::error::Error>>) -> ! {
    match handler(read(on_error)) {
        Ok(answer) => respond(answer),
        Err(error) => fail_and_exit(&format!("the hook failed: {error}")),
    }
}
