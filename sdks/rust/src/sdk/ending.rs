//! Sees that a process which ends without an answer gets `on_error`.

use crate::process::{exchange, exit_at_once};
use std::sync::OnceLock;
use std::time::Duration;

/// How long the program may go on after a panic. It may be waiting for the thread that has died.
const UNWINDING: Duration = Duration::from_secs(2);

static FIRST_PANIC: OnceLock<String> = OnceLock::new();

extern "C" {
    fn atexit(handler: extern "C" fn()) -> i32;
}

/// Call it once, after the event is read.
pub fn watch() {
    // SAFETY: the handler is a plain function that lives as long as the program.
    unsafe { atexit(at_exit) };
    #[cfg(unix)]
    abort::watch();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual_hook(panic);
        after_panic(format!("the hook {panic}"));
    }));
}

/// On any thread, and whether or not it was caught.
pub fn first_panic() -> Option<&'static str> {
    FIRST_PANIC.get().map(String::as_str)
}

/// It returns where it can, so that destructors run.
fn after_panic(cause: String) {
    if cfg!(panic = "abort") {
        fail_at_once(&cause);
    }
    if FIRST_PANIC.set(cause).is_ok() {
        let _ = std::thread::Builder::new().spawn(|| {
            std::thread::sleep(UNWINDING);
            fail_at_once("the hook panicked")
        });
    }
}

fn fail_at_once(cause: &str) -> ! {
    exit_at_once(exchange().fail(first_panic().unwrap_or(cause)))
}

/// An exit handler cannot see the status, so any end without an answer counts as a failure.
extern "C" fn at_exit() {
    let is_answered = exchange().exit_code.is_some();
    if !is_answered {
        fail_at_once("the hook exited with no answer")
    }
}

/// An abort is how Rust ends at a stack overflow, with no memory left, and at a panic that cannot unwind.
#[cfg(unix)]
mod abort {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::OnceLock;
    use std::thread::{self, Thread};
    use std::time::Duration;

    const SIGABRT: i32 = 6;
    const SIG_DFL: usize = 0;
    /// The aborting thread may hold a lock that the answer needs.
    const PATIENCE: Duration = Duration::from_secs(2);

    static HAS_ABORTED: AtomicBool = AtomicBool::new(false);
    /// A signal's handler has next to no stack, and may not allocate.
    static ANSWERING: OnceLock<Thread> = OnceLock::new();

    extern "C" {
        fn signal(number: i32, handler: usize) -> usize;
    }

    pub fn watch() {
        let Ok(answering) = thread::Builder::new().spawn(answer_once_aborted) else { return };
        ANSWERING.get_or_init(|| answering.thread().clone());
        // SAFETY: the handler is a plain function, and one that the program had is put back.
        unsafe {
            let earlier = signal(SIGABRT, at_abort as extern "C" fn(i32) as usize);
            if earlier != SIG_DFL {
                signal(SIGABRT, earlier);
            }
        }
    }

    fn answer_once_aborted() {
        while !HAS_ABORTED.load(Ordering::SeqCst) {
            thread::park();
        }
        super::fail_at_once("the hook aborted")
    }

    /// If it returns, the abort goes on.
    extern "C" fn at_abort(_: i32) {
        HAS_ABORTED.store(true, Ordering::SeqCst);
        if let Some(answering) = ANSWERING.get() {
            answering.unpark();
            thread::sleep(PATIENCE);
        }
    }
}
