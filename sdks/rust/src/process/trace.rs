//! The file that HOOKONCE_TRACE names.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// One write, so that the lines of hooks that run at once do not mix.
pub fn append(path: &Path, line: &str) -> io::Result<()> {
    let mut options = File::options();
    options.append(true).create(true);
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        // Without it, a pipe that nobody reads would hold the hook.
        const O_NONBLOCK: i32 = if cfg!(any(target_os = "linux", target_os = "android")) { 0x800 } else { 0x4 };
        options.mode(0o600).custom_flags(O_NONBLOCK);
    }
    if options.open(path)?.write(line.as_bytes())? < line.len() {
        return Err(io::Error::other("there is no room for the whole line"));
    }
    Ok(())
}
