//! A hook's process: one event in, and exactly one answer out. The Rust SDK stands on it, and so does .NET's,
//! where each method of its own must be compiled at every start.

mod exchange;
mod streams;
mod trace;

use crate::engine::packed::with_unpacked;
use crate::engine::value::{Dict, Value};
use crate::engine::{self, json, MAX_BYTES, SCAN_DONE};
use exchange::Exchange;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use streams::{take_outputs, TimedStdin};

const PIECE: usize = 64 * 1024;
const TERMINAL: &str = r#"stdin is a terminal, and a hook expects an agent's JSON there. To try it: echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | HOOK"#;
const SILENCE: &str = "the input is empty or cut off: stdin is open, and nothing came for 4 seconds";

static EXCHANGE: OnceLock<Mutex<Exchange>> = OnceLock::new();

extern "C" {
    fn _exit(code: i32) -> !;
}

/// Ends the process without its exit handlers.
pub fn exit_at_once(code: i32) -> ! {
    // SAFETY: it takes any number, and does not return.
    unsafe { _exit(code) }
}

/// Only after [`begin`].
pub fn exchange() -> MutexGuard<'static, Exchange> {
    EXCHANGE.get().expect("the event is read first").lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads stdin and takes over stdout. Gives the packed result of `parse`, or for unreadable input, which it has
/// answered, the exit code. Call it once.
pub fn begin(blocks: bool) -> Result<Arc<Vec<u8>>, i32> {
    let started = Instant::now();
    let (wire, unread) = parse_stdin();
    let (reads_stderr, allowed, problem) = with_unpacked(&wire, |result| {
        let event = result.get("ok").unwrap_or_else(|| result.field("error").field("event"));
        let allowed = match event.field("deadlineMs") {
            Value::Int(limit) => Some(Duration::from_millis(limit as u64)),
            _ => None,
        };
        let problem = result.field("error").field("message").as_str().map(str::to_owned);
        (event.field("readsStderr") == Value::Bool(true), allowed, problem)
    });
    let outputs = take_outputs(reads_stderr);
    let trace = std::env::var_os("HOOKONCE_TRACE").filter(|path| !path.is_empty()).map(Into::into);
    let begun =
        Exchange { wire: wire.clone(), blocks, outputs, started, allowed, deadline: None, trace, exit_code: None };
    EXCHANGE.get_or_init(|| Mutex::new(begun));
    let Some(problem) = problem else { return Ok(wire) };
    let code = exchange().fail(&unread.unwrap_or(problem));
    drain_stdin();
    Err(code)
}

/// Sets the policy. Without a deadline, a guard gets what the agent allows.
pub fn guard(blocks: bool, deadline: Option<Duration>) {
    let mut current = exchange();
    let deadline = deadline.or(current.allowed.filter(|_| blocks));
    let was_set = std::mem::replace(&mut current.deadline, deadline) == deadline;
    current.blocks = blocks;
    let started = current.started;
    drop(current);
    if let (Some(limit), false) = (deadline, was_set) {
        // With no thread to be had, the hook can still answer in time.
        let _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(limit.saturating_sub(started.elapsed()));
            let mut current = exchange();
            if current.deadline == Some(limit) {
                // The handler still runs, so an exit handler could wait for it.
                exit_at_once(current.fail(&format!("the hook did not answer within {} ms", limit.as_millis())));
            }
        });
    }
}

/// Reads to the end of the first JSON value: some agents leave the pipe open after it.
pub fn read_payload(mut reader: impl Read, payload: &mut Vec<u8>) -> io::Result<()> {
    let mut piece = vec![0; PIECE];
    let mut state = 0;
    while state != SCAN_DONE && payload.len() <= MAX_BYTES {
        match reader.read(&mut piece) {
            Ok(0) => break,
            Ok(size) => {
                state = engine::scan(state, &piece[..size]);
                payload.extend_from_slice(&piece[..size]);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// With why reading stopped early, if it did.
fn parse_stdin() -> (Arc<Vec<u8>>, Option<String>) {
    let mut payload = Vec::new();
    let stdin = (!io::stdin().is_terminal()).then_some(TimedStdin { patience: Duration::from_secs(4) });
    let unread = match stdin.map(|stdin| read_payload(stdin, &mut payload)) {
        None => Some(TERMINAL.to_owned()),
        Some(Err(error)) if error.kind() == ErrorKind::TimedOut => Some(SILENCE.to_owned()),
        Some(read) => read.err().map(|error| format!("stdin cannot be read: {error}")),
    };
    let mut env = Dict::default();
    for (name, value) in std::env::vars_os() {
        env.insert(Value::from(&*name.to_string_lossy()), Value::from(&*value.to_string_lossy()));
    }
    let options = [r#"{"packed":true,"env":"#, &json::write(&Value::from(env), false), "}"].concat();
    (Arc::new(engine::parse(&payload, options.as_bytes())), unread)
}

/// An agent that cannot finish writing may count the hook as failed, and ignore its answer.
fn drain_stdin() {
    let mut stdin = TimedStdin { patience: Duration::from_millis(200) };
    let deadline = Instant::now() + Duration::from_secs(2);
    let mut piece = vec![0; PIECE];
    while !io::stdin().is_terminal() && Instant::now() < deadline && matches!(stdin.read(&mut piece), Ok(1..)) {}
}
