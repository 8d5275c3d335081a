//! The packed form of BINDINGS.md. A host reads it with no JSON parser, and a long text is in it only once,
//! though an event has a tool's output three times.

use super::json::{self, WIRE_DEPTH};
use super::value::{Dict, Value};
use std::collections::BTreeMap;

/// A tag, and the length of the body.
const HEAD: usize = 5;
const SHORTEST_SHARED: usize = 32;

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.first() == Some(&b'o')
}

pub fn pack(value: &Value) -> Vec<u8> {
    // Measured first: a buffer that doubles would hold a large payload twice. The caller may add a length.
    let mut measurer = Packer::default();
    measurer.value(value);
    let mut packer = Packer { bytes: Some(Vec::with_capacity(measurer.size + 4)), ..Packer::default() };
    packer.value(value);
    packer.bytes.unwrap_or_default()
}

#[derive(Default)]
struct Packer {
    bytes: Option<Vec<u8>>,
    size: usize,
    /// Where each long text is, by its address.
    offsets: BTreeMap<usize, usize>,
}

impl Packer {
    fn value(&mut self, value: &Value) {
        let start = self.size;
        self.put(&[0; HEAD]);
        let tag = self.body(value, start);
        if let Some(bytes) = &mut self.bytes {
            bytes[start] = tag;
            bytes[start + 1..start + HEAD].copy_from_slice(&((self.size - start - HEAD) as u32).to_le_bytes());
        }
    }

    fn body(&mut self, value: &Value, start: usize) -> u8 {
        match value {
            Value::Null => b'n',
            Value::Bool(true) => b't',
            Value::Bool(false) => b'f',
            Value::Int(_) | Value::BigInt(_) | Value::Number(_) => {
                self.put(json::write(value, false).as_bytes());
                b'd'
            }
            Value::List(_) | Value::TableList(_) => {
                value.each().for_each(|item| self.value(&item));
                b'a'
            }
            Value::Dict(_) | Value::TableDict(_) => {
                for (key, item) in value.items() {
                    self.value(&key);
                    self.value(&item);
                }
                b'o'
            }
            Value::Literal(_) | Value::Text(_) => {
                let text = value.text();
                let is_shared = matches!(value, Value::Text(_)) && text.len() >= SHORTEST_SHARED;
                let first =
                    if is_shared { *self.offsets.entry(text.as_ptr() as usize).or_insert(start) } else { start };
                if first == start {
                    self.put(text.as_bytes());
                    return b's';
                }
                self.put(&(first as u32).to_le_bytes());
                b'r'
            }
        }
    }

    fn put(&mut self, more: &[u8]) {
        self.size += more.len();
        if let Some(bytes) = &mut self.bytes {
            bytes.extend_from_slice(more);
        }
    }
}

/// Lends `work` the value, which is null if the bytes are malformed. Its texts point into `bytes`.
/// A value is not `Send`, so those bounds keep it from leaving.
pub fn with_unpacked<T: Send>(bytes: &[u8], work: impl FnOnce(Value) -> T + Send) -> T {
    // SAFETY: only values hold on to these bytes, and none outlives this call.
    let lent: &'static [u8] = unsafe { std::slice::from_raw_parts(bytes.as_ptr(), bytes.len()) };
    let mut unpacker = Unpacker { bytes: lent, at: 0, texts: Vec::new() };
    work(unpacker.value(WIRE_DEPTH).unwrap_or(Value::Null))
}

struct Unpacker {
    bytes: &'static [u8],
    at: usize,
    /// The long ones, by their offsets.
    texts: Vec<(usize, Value)>,
}

fn number(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(bytes.try_into().ok()?) as usize)
}

impl Unpacker {
    fn value(&mut self, depth: usize) -> Option<Value> {
        let start = self.at;
        let (head, rest) = self.bytes.get(start..)?.split_at_checked(HEAD)?;
        let body = rest.get(..number(&head[1..])?)?;
        let end = start + HEAD + body.len();
        self.at += HEAD;
        let value = match head[0] {
            b'n' => Value::Null,
            b't' | b'f' => Value::Bool(head[0] == b't'),
            b'd' => json::whole_value(std::str::from_utf8(body).ok()?, 0)?,
            b's' => {
                let text = Value::borrowed(std::str::from_utf8(body).ok()?);
                if body.len() >= SHORTEST_SHARED {
                    self.texts.push((start, text.clone()));
                }
                text
            }
            b'r' => self.texts[self.texts.binary_search_by_key(&number(body)?, |text| text.0).ok()?].1.clone(),
            b'a' => {
                let mut items = Vec::new();
                while self.at < end {
                    items.push(self.value(depth.checked_sub(1)?)?);
                }
                Value::from(items)
            }
            b'o' => {
                let mut dict = Dict::default();
                while self.at < end {
                    let key = self.value(0).filter(|key| key.as_str().is_some())?;
                    dict.insert(key, self.value(depth.checked_sub(1)?)?);
                }
                Value::from(dict)
            }
            _ => return None,
        };
        (self.at <= end).then_some(())?;
        self.at = end;
        Some(value)
    }
}
