//! The hook process's stdin and stdout: reading without hanging, and keeping stdout for the answer alone.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{sync_channel, Receiver};
use std::time::Duration;

/// Stdin, on a thread of its own so that a read can be given up.
pub struct TimedStdin {
    pieces: Receiver<io::Result<Vec<u8>>>,
    pub patience: Duration,
}

impl TimedStdin {
    pub fn new(patience: Duration) -> Self {
        let (sender, pieces) = sync_channel(1);
        std::thread::spawn(move || loop {
            let mut piece = vec![0; 64 * 1024];
            let read = io::stdin().read(&mut piece);
            if matches!(&read, Err(error) if error.kind() == ErrorKind::WouldBlock) {
                std::thread::sleep(Duration::from_millis(1));
            } else if matches!(read, Ok(0)) || sender.send(read.map(|size| piece[..size].to_vec())).is_err() {
                return;
            }
        });
        Self { pieces, patience }
    }
}

impl Read for TimedStdin {
    /// What does not fit of a piece of up to 64 KiB is dropped.
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        match self.pieces.recv_timeout(self.patience) {
            Ok(piece) => buffer.write(&piece?),
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => Err(ErrorKind::TimedOut.into()),
            Err(_) => Ok(0),
        }
    }
}

/// The real stdout and stderr.
pub type Outputs = [Box<dyn Write + Send>; 2];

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
    let outputs = [keep(io::stdout().as_fd()), keep(io::stderr().as_fd())];
    if agent_reads_stderr && !io::stderr().is_terminal() {
        if let Ok(nowhere) = File::options().write(true).open("/dev/null") {
            // SAFETY: dup2 touches no memory, and descriptor 2 stays open.
            unsafe { dup2(nowhere.as_raw_fd(), 2) };
        }
    }
    // SAFETY: as above.
    unsafe { dup2(2, 1) };
    outputs
}

#[cfg(not(unix))]
pub fn take_outputs(_agent_reads_stderr: bool) -> Outputs {
    [Box::new(io::stdout()), Box::new(io::stderr())]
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
