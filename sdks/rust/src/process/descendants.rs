//! Ending the processes that a hook started. While one holds the hook's stderr open, an agent may go on waiting.

use std::{fs, process};

const SIGKILL: i32 = 9;

extern "C" {
    fn close(descriptor: i32) -> i32;
    fn kill(process: i32, signal: i32) -> i32;
}

/// For the last moment before exiting.
pub fn end_descendants() {
    // The handler still runs, and its next child must inherit neither.
    // SAFETY: the standard library takes a closed stdout or stderr for a sink.
    unsafe { (close(1), close(2)) };
    let mut others = parents().unwrap_or_default();
    let mut waiting = vec![process::id() as i32];
    while let Some(ancestor) = waiting.pop() {
        others.retain(|&(process, parent)| {
            if parent == ancestor {
                // SAFETY: it touches no memory.
                unsafe { kill(process, SIGKILL) };
                waiting.push(process);
            }
            parent != ancestor
        });
    }
}

/// Each process, and its parent.
fn parents() -> Option<Vec<(i32, i32)>> {
    if cfg!(target_os = "linux") {
        let processes = fs::read_dir("/proc").ok()?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        return Some(processes.filter_map(|process| Some((process, parent_of(process)?))).collect());
    }
    let listing = process::Command::new("/bin/ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output().ok()?.stdout;
    let numbers: Vec<i32> = String::from_utf8_lossy(&listing).split_whitespace().flat_map(str::parse).collect();
    Some(numbers.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect())
}

fn parent_of(process: i32) -> Option<i32> {
    let status = fs::read(format!("/proc/{process}/stat")).ok()?;
    String::from_utf8_lossy(&status).rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
}
