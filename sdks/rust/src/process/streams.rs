//! The hook process's stdin and stdout: reading without hanging, and keeping stdout for the answer alone.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

/// Stdin, where a read that takes too long is given up. Read it with a buffer of 64 KiB.
pub struct TimedStdin {
    pub patience: Duration,
}

impl Read for TimedStdin {
    #[cfg(unix)]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[repr(C)]
        struct Watched {
            descriptor: i32,
            events: i16,
            happened: i16,
        }
        extern "C" {
            fn poll(watched: *mut Watched, count: usize, milliseconds: i32) -> i32;
        }
        const POLLIN: i16 = 1;
        let mut stdin = Watched { descriptor: 0, events: POLLIN, happened: 0 };
        // SAFETY: it is given one entry, and told so.
        match unsafe { poll(&mut stdin, 1, self.patience.as_millis() as i32) } {
            0 => Err(ErrorKind::TimedOut.into()),
            1 => io::stdin().read(buffer),
            _ => Err(io::Error::last_os_error()),
        }
    }

    #[cfg(not(unix))]
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        let (sender, done) = std::sync::mpsc::channel();
        let mut piece = vec![0; buffer.len()];
        std::thread::spawn(move || sender.send(io::stdin().read(&mut piece).map(|size| (piece, size))));
        let (piece, size) = done.recv_timeout(self.patience).map_err(|_| ErrorKind::TimedOut)??;
        buffer.write(&piece[..size])
    }
}

/// The real stdout and stderr, and where stray output goes.
pub struct Outputs {
    pub stdout: Box<dyn Write + Send>,
    pub stderr: Box<dyn Write + Send>,
    pub aside: Box<dyn Write + Send>,
}

/// From here on, all else that writes to stdout goes to stderr, or nowhere if the agent reads that.
#[cfg(unix)]
pub fn take_outputs(agent_reads_stderr: bool) -> Outputs {
    use std::fs::File;
    use std::io::IsTerminal;
    use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
    extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let keep = |descriptor: BorrowedFd| -> Box<dyn Write + Send> {
        descriptor.try_clone_to_owned().map_or(Box::new(io::sink()), |kept| Box::new(File::from(kept)))
    };
    let (stdout, stderr) = (keep(io::stdout().as_fd()), keep(io::stderr().as_fd()));
    if agent_reads_stderr && !io::stderr().is_terminal() {
        if let Ok(nowhere) = File::options().write(true).open("/dev/null") {
            // SAFETY: dup2 touches no memory, and descriptor 2 stays open.
            unsafe { dup2(nowhere.as_raw_fd(), 2) };
        }
    }
    // SAFETY: as above.
    unsafe { dup2(2, 1) };
    // Not `io::stderr()` itself, whose lock a handler may hold when its deadline passes.
    Outputs { stdout, stderr, aside: keep(io::stderr().as_fd()) }
}

#[cfg(not(unix))]
pub fn take_outputs(_agent_reads_stderr: bool) -> Outputs {
    Outputs { stdout: Box::new(io::stdout()), stderr: Box::new(io::stderr()), aside: Box::new(io::stderr()) }
}

/// Errors are dropped: if nobody is listening, the exit code still stands.
pub fn write_whole(output: &mut dyn Write, text: &str) {
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        match output.write(rest) {
            Ok(size) if size > 0 => rest = &rest[size..],
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                std::thread::sleep(Duration::from_millis(1))
            }
            _ => break,
        }
    }
    let _ = output.flush();
}
