//! The exports that BINDINGS.md describes. Every pointer must come from `alloc`, or be readable for its length.
#![allow(clippy::missing_safety_doc)]

// By path and not as a dependency, whose absolute path cargo would hash into the module.
#[path = "../../rust/src/engine/mod.rs"]
pub mod engine;
#[cfg(not(target_family = "wasm"))]
mod hook;
#[cfg(not(target_family = "wasm"))]
#[path = "../../rust/src/process/mod.rs"]
mod process;
#[path = "../../rust/src/values/mod.rs"]
mod values;
#[rustfmt::skip]
#[path = "../../rust/src/generated"]
mod generated {
    pub mod core;
    pub mod tables;
}

use std::alloc::Layout;

#[no_mangle]
pub extern "C" fn abi_version() -> u32 {
    1
}

fn layout(length: usize) -> Option<Layout> {
    Layout::array::<u8>(length.max(1)).ok()
}

/// Null if there is no room.
#[no_mangle]
pub extern "C" fn alloc(length: usize) -> *mut u8 {
    // SAFETY: the size is not zero.
    layout(length).map_or(std::ptr::null_mut(), |layout| unsafe { std::alloc::alloc(layout) })
}

#[no_mangle]
pub unsafe extern "C" fn dealloc(pointer: *mut u8, length: usize) {
    if let (false, Some(layout)) = (pointer.is_null(), layout(length)) {
        std::alloc::dealloc(pointer, layout);
    }
}

#[no_mangle]
pub unsafe extern "C" fn parse(
    payload: *const u8,
    payload_length: usize,
    options: *const u8,
    length: usize,
) -> *mut u8 {
    behind_length(engine::parse(bytes(payload, payload_length), bytes(options, length)))
}

#[no_mangle]
pub unsafe extern "C" fn serialize(
    event: *const u8,
    event_length: usize,
    request: *const u8,
    length: usize,
) -> *mut u8 {
    behind_length(engine::serialize(bytes(event, event_length), bytes(request, length)))
}

#[no_mangle]
pub unsafe extern "C" fn scan(state: u32, piece: *const u8, length: usize) -> u32 {
    engine::scan(state, bytes(piece, length))
}

unsafe fn bytes<'a>(pointer: *const u8, length: usize) -> &'a [u8] {
    if length == 0 {
        return &[];
    }
    std::slice::from_raw_parts(pointer, length)
}

fn behind_length(mut result: Vec<u8>) -> *mut u8 {
    let length = result.len() as u32;
    result.reserve_exact(4);
    result.extend_from_slice(&[0; 4]);
    result.copy_within(..length as usize, 4);
    result[..4].copy_from_slice(&length.to_le_bytes());
    Box::into_raw(result.into_boxed_slice()).cast()
}
