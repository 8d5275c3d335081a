//! The process of a .NET hook. Only the native library has these, and they are private to that SDK.

use crate::{bytes, process};
use std::time::Duration;

/// The length of the packed event. For unreadable input, which is then answered, -1 less the exit code.
#[no_mangle]
pub extern "C" fn hook_begin(blocks: i32) -> isize {
    process::begin(blocks != 0).map_or_else(|code| -1 - code as isize, |wire| wire.len() as isize)
}

/// Copies the packed event. `room` must have the length that `hook_begin` gave.
#[no_mangle]
pub unsafe extern "C" fn hook_event(room: *mut u8) {
    let wire = &process::exchange().wire;
    room.copy_from_nonoverlapping(wire.as_ptr(), wire.len());
}

/// A deadline of 0 is none.
#[no_mangle]
pub extern "C" fn hook_guard(blocks: i32, milliseconds: u64) {
    process::guard(blocks != 0, (milliseconds > 0).then(|| Duration::from_millis(milliseconds)));
}

#[no_mangle]
pub unsafe extern "C" fn hook_answer(request: *const u8, length: usize) -> i32 {
    process::exchange().answer(bytes(request, length))
}

#[no_mangle]
pub unsafe extern "C" fn hook_fail(cause: *const u8, length: usize) -> i32 {
    process::exchange().fail(&String::from_utf8_lossy(bytes(cause, length)))
}
