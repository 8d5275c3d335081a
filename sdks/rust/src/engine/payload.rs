//! Decoding a payload's bytes, with the limits and errors of src/hookonce/_sdk/payload.py.

use crate::values::json::{self, Problem, MAX_DEPTH, WHITESPACE};
use crate::values::ops;
use crate::values::value::Value;
use std::borrow::Cow;

pub const MAX_BYTES: usize = 64 * 1024 * 1024;
/// What `scan` gives when there is no use in reading on.
pub const SCAN_DONE: u32 = u32::MAX;
const PIECE: usize = 64 * 1024;
const START: i64 = PIECE as i64 / 4;

// The fields of `scan`'s state, from the lowest bit up.
const DEPTH: u32 = 0x1FF;
const IN_STRING: u32 = 1 << 9;
const ESCAPED: u32 = 1 << 10;
const UTF8: u32 = 1 << 11;
const UTF16_LE: u32 = 1 << 12;
const UTF16_BE: u32 = 1 << 13;
const HAS_BYTE: u32 = 1 << 14;
const BYTE_SHIFT: u32 = 16;

/// Follows a payload that comes in pieces, from state 0, until its first value is complete or cannot be.
pub fn scan(state: u32, piece: &[u8]) -> u32 {
    if state == SCAN_DONE {
        return state;
    }
    follow(state, piece).unwrap_or(SCAN_DONE)
}

enum End {
    /// After so many bytes.
    Closed(usize),
    TooDeep,
    NoObject,
}

fn follow(mut state: u32, piece: &[u8]) -> Result<u32, End> {
    let mut end = 0;
    loop {
        if state & (UTF8 | IN_STRING | ESCAPED) == UTF8 | IN_STRING {
            end += json::plain_length(&piece[end..]);
        }
        let Some(&byte) = piece.get(end) else { return Ok(state) };
        end += 1;
        if state & UTF8 != 0 {
            state = step(state, byte.into(), end)?;
        } else if state & HAS_BYTE == 0 {
            state |= HAS_BYTE | u32::from(byte) << BYTE_SHIFT;
        } else {
            let pair = [(state >> BYTE_SHIFT) as u8, byte];
            state &= HAS_BYTE - 1;
            if state & (UTF16_LE | UTF16_BE) == 0 {
                state |= encoding_of(&pair);
            }
            state = match state & (UTF16_LE | UTF16_BE) {
                UTF16_LE => step(state, u16::from_le_bytes(pair), end)?,
                UTF16_BE => step(state, u16::from_be_bytes(pair), end)?,
                _ => step(step(state, pair[0].into(), end)?, byte.into(), end)?,
            };
        }
    }
}

#[inline(always)]
fn step(state: u32, unit: u16, end: usize) -> Result<u32, End> {
    let letter = u8::try_from(unit).unwrap_or(0);
    if state & DEPTH == 0 {
        let is_mark = unit == 0xFEFF || (state & UTF8 != 0 && b"\xEF\xBB\xBF".contains(&letter));
        return match letter {
            b'{' => Ok(state + 1),
            _ if is_mark || WHITESPACE.as_bytes().contains(&letter) => Ok(state),
            _ => Err(End::NoObject),
        };
    }
    let was_escaped = state & ESCAPED != 0;
    let state = state & !ESCAPED;
    match letter {
        b'\\' if !was_escaped => Ok(state | ESCAPED),
        b'"' if !was_escaped => Ok(state ^ IN_STRING),
        _ if state & IN_STRING != 0 => Ok(state),
        b'{' | b'[' if (state & DEPTH) as usize == MAX_DEPTH => Err(End::TooDeep),
        b'{' | b'[' => Ok(state + 1),
        b'}' | b']' if state & DEPTH == 1 => Err(End::Closed(end)),
        b'}' | b']' => Ok(state - 1),
        _ => Ok(state),
    }
}

/// JSON starts with an ASCII character, so UTF-16 shows by its mark or by a zero byte.
fn encoding_of(bytes: &[u8]) -> u32 {
    match bytes {
        [0xFF, 0xFE, ..] | [_, 0, ..] => UTF16_LE,
        [0xFE, 0xFF, ..] | [0, ..] => UTF16_BE,
        _ => UTF8,
    }
}

/// `from_utf8_lossy` alone is many times slower on valid text.
pub fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let unit = match encoding_of(bytes) {
        UTF16_LE => u16::from_le_bytes,
        UTF16_BE => u16::from_be_bytes,
        _ => return utf8(bytes),
    };
    let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit));
    char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches(|letter| letter == '\u{feff}' || WHITESPACE.contains(letter))
}

fn first_characters(text: &Value, count: i64) -> Value {
    ops::slice(text, &Value::Null, &Value::Int(count))
}

/// The beginning of the text, from which the caller and the event may still be told.
pub fn start(bytes: &[u8]) -> Value {
    first_characters(&Value::from(trimmed(&text_of(&bytes[..bytes.len().min(PIECE)]))), START)
}

/// The payload, or an error's kind and message.
pub fn decode(bytes: &[u8]) -> Result<Value, (&'static str, String)> {
    let ending = follow(0, &bytes[..bytes.len().min(MAX_BYTES)]);
    let end = match ending {
        Err(End::Closed(end)) => end,
        Ok(_) if bytes.len() > MAX_BYTES => PIECE, // enough to name the fault
        _ => bytes.len().min(MAX_BYTES),
    };
    let decoded = text_of(&bytes[..end]);
    let text = trimmed(&decoded);
    let unreadable = |parts: &[&str]| Err(("ParseError", ["the input is ", &parts.concat()].concat()));
    match ending {
        _ if !text.is_empty() && !text.starts_with('{') => {
            let shown =
                json::write(&ops::rstrip(&first_characters(&start(bytes), 30), &Value::Literal("\u{fffd}")), true);
            unreadable(&["not a JSON object: it starts with ", &shown])
        }
        Err(End::TooDeep) => Err(("TooLarge", "the input is too deep: it is nested more than 256 levels".into())),
        Err(_) => json::first_value(text).or_else(|problem| match problem {
            Problem::TooManyValues => Err(("TooLarge", "the input is too large: it has over 1000000 values".into())),
            Problem::InvalidAt(offset) => {
                let line = text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
                unreadable(&["not valid JSON: see line ", &(line as i64).to_string()])
            }
        }),
        Ok(_) if bytes.len() > MAX_BYTES => Err(("TooLarge", "the input is too large: the limit is 64 MiB".into())),
        Ok(_) if text.is_empty() => unreadable(&["empty: a hook expects the agent's JSON on stdin"]),
        Ok(_) => unreadable(&["cut off: its JSON is still open after ", &(end as i64).to_string(), " bytes"]),
    }
}
