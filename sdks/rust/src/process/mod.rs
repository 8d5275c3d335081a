//! A hook's process: one event in, and exactly one answer out. The Rust SDK stands on it, and so does .NET's,
//! where each method of its own must be compiled at every start.

// Windows keeps a dead parent's id and gives it out again, so a listing there could name a stranger.
#[cfg(unix)]
mod descendants;
mod exchange;
mod streams;
mod trace;

use crate::engine::{self, MAX_BYTES, SCAN_DONE};
use crate::values::json;
use crate::values::value::{Dict, Value};
use exchange::{terms_of, Exchange};
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use streams::TimedStdin;

const PIECE: usize = 64 * 1024;
const LARGE: usize = 4 * PIECE;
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
    let (payload, unread) = read_stdin();
    let is_watched = blocks && payload.len() > LARGE;
    if is_watched {
        watch_parsing(parsed(&payload[..PIECE]), started);
    }
    let wire = parsed(&payload);
    drop(payload);
    let terms = terms_of(&wire);
    EXCHANGE.get_or_init(|| Mutex::new(Exchange::new(wire.clone(), &terms, blocks, started)));
    if let Some(problem) = terms.problem {
        let code = exchange().fail(&unread.unwrap_or(problem));
        drain_stdin();
        return Err(code);
    }
    if is_watched {
        guard(blocks, None); // the SDK has yet to convert the event
    }
    Ok(wire)
}

/// Parsing a large input can outlast the agent. What its first piece tells then has to give the deadline.
fn watch_parsing(stand_in: Arc<Vec<u8>>, started: Instant) {
    let terms = terms_of(&stand_in);
    let Some(limit) = terms.allowed else { return };
    at_deadline(started, limit, move || {
        EXCHANGE.get_or_init(|| exit_at_once(Exchange::new(stand_in, &terms, true, started).expire(limit)));
    });
}

fn at_deadline(started: Instant, limit: Duration, act: impl FnOnce() + Send + 'static) {
    // With no thread to be had, the hook can still answer in time.
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(limit.saturating_sub(started.elapsed()));
        act();
    });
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
        at_deadline(started, limit, move || {
            let mut current = exchange();
            if current.deadline == Some(limit) {
                // The handler still runs, so an exit handler could wait for it.
                exit_at_once(current.expire(limit));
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
fn read_stdin() -> (Vec<u8>, Option<String>) {
    let mut payload = Vec::new();
    let stdin = (!io::stdin().is_terminal()).then_some(TimedStdin { patience: Duration::from_secs(4) });
    let unread = match stdin.map(|stdin| read_payload(stdin, &mut payload)) {
        None => Some(TERMINAL.to_owned()),
        Some(Err(error)) if error.kind() == ErrorKind::TimedOut => Some(SILENCE.to_owned()),
        Some(read) => read.err().map(|error| format!("stdin cannot be read: {error}")),
    };
    (payload, unread)
}

fn parsed(payload: &[u8]) -> Arc<Vec<u8>> {
    let mut env = Dict::default();
    for (name, value) in std::env::vars_os() {
        env.insert(Value::from(&*name.to_string_lossy()), Value::from(&*value.to_string_lossy()));
    }
    let options = [r#"{"packed":true,"env":"#, &json::write(&Value::from(env), false), "}"].concat();
    Arc::new(engine::parse(payload, options.as_bytes()))
}

/// An agent that cannot finish writing may count the hook as failed, and ignore its answer.
fn drain_stdin() {
    let mut stdin = TimedStdin { patience: Duration::from_millis(200) };
    let deadline = Instant::now() + Duration::from_secs(2);
    let mut piece = vec![0; PIECE];
    while !io::stdin().is_terminal() && Instant::now() < deadline && matches!(stdin.read(&mut piece), Ok(1..)) {}
}
