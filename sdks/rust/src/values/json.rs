//! JSON text to values and back, as src/hookonce/_json_text.py does it: numbers keep their text, a lone
//! surrogate becomes U+FFFD, and a repeated key keeps its first place and its last value.

use super::value::{Dict, Value};

pub const MAX_DEPTH: usize = 256;
/// Room for a payload at the limit of depth inside an event inside a result.
pub const WIRE_DEPTH: usize = MAX_DEPTH + 16;
/// Counted as the commas and opening brackets outside strings.
pub const MAX_VALUES: usize = 1_000_000;
pub const WHITESPACE: &str = " \t\r\n";
const MOST_INT_DIGITS: usize = 4300;
const ESCAPED: &[u8] = b"\"\\\x08\x0c\n\r\t/";
const ESCAPES: &[u8] = b"\"\\bfnrt/";

#[allow(non_snake_case)]
pub fn SPACE() -> Value {
    Value::Literal(WHITESPACE)
}

/// A dialect's table, which is text in Python, is a value here already.
pub fn from_table(table: &Value) -> Value {
    table.clone()
}

pub fn from_json(text: &Value) -> Value {
    Reader::new(text.text(), MAX_VALUES).whole(MAX_DEPTH).unwrap_or(Value::Null)
}

pub fn to_json(value: &Value) -> Value {
    Value::from(write(value, true))
}

/// For text of our own, which may have any number of values.
pub fn whole_value(text: &str, depth: usize) -> Option<Value> {
    Reader::new(text, usize::MAX).whole(depth)
}

pub enum Problem {
    InvalidAt(usize),
    TooManyValues,
}

/// The value that starts the text.
pub fn first_value(text: &str) -> Result<Value, Problem> {
    let mut reader = Reader::new(text, MAX_VALUES);
    reader.value(MAX_DEPTH).ok_or(match reader.room {
        None => Problem::TooManyValues,
        Some(_) => Problem::InvalidAt(reader.at.min(text.len())),
    })
}

/// How many bytes come before the first quote or backslash. Most of a large payload passes here, 8 at a time.
pub fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let mut length = 0;
    while let Some(eight) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(*eight);
        let (quotes, backslashes) = (word ^ (ONES * b'"' as u64), word ^ (ONES * b'\\' as u64));
        // Subtracting 1 sets the high bit of the first byte that is zero.
        let found = (quotes.wrapping_sub(ONES) & !quotes | backslashes.wrapping_sub(ONES) & !backslashes) & (ONES << 7);
        if found != 0 {
            return length + found.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + bytes[length..].iter().take_while(|&&byte| byte != b'"' && byte != b'\\').count()
}

/// How many bytes come before the quote that ends a string.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    loop {
        length += plain_length(bytes.get(length..)?);
        if *bytes.get(length)? == b'"' {
            return Some(length);
        }
        length += 2;
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// For how many more values. None once there were too many.
    room: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, room: usize) -> Self {
        Reader { text, at: 0, room: Some(room) }
    }

    fn whole(mut self, depth: usize) -> Option<Value> {
        let value = self.value(depth)?;
        self.peek().is_none().then_some(value)
    }

    fn count_value(&mut self) -> Option<usize> {
        self.room = self.room?.checked_sub(1);
        self.room
    }

    fn rest(&self) -> &[u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// The next byte that is no whitespace.
    fn peek(&mut self) -> Option<u8> {
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).count();
        self.rest().first().copied()
    }

    fn take(&mut self, word: &str) -> bool {
        let is_there = self.rest().starts_with(word.as_bytes());
        self.at += if is_there { word.len() } else { 0 };
        is_there
    }

    fn take_mark(&mut self, mark: u8) -> bool {
        let is_there = self.peek() == Some(mark);
        self.at += usize::from(is_there);
        is_there
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        match self.peek()? {
            b'"' => self.string(),
            b'[' => {
                let mut items = Vec::new();
                self.members(b']', &mut |reader| reader.value(depth - 1).map(|item| items.push(item)), depth)?;
                Some(Value::from(items))
            }
            b'{' => {
                let mut dict = Dict::default();
                let mut member = |reader: &mut Self| {
                    let key = reader.string()?;
                    reader.take_mark(b':').then_some(())?;
                    reader.value(depth - 1).map(|item| dict.insert(key, item))
                };
                self.members(b'}', &mut member, depth)?;
                Some(Value::from(dict))
            }
            _ if self.take("null") => Some(Value::Null),
            _ if self.take("true") => Some(Value::Bool(true)),
            _ if self.take("false") => Some(Value::Bool(false)),
            _ => match ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| self.take(word)) {
                Some(word) => Some(Value::Literal(word)),
                None => self.number(),
            },
        }
    }

    fn members(&mut self, close: u8, member: &mut dyn FnMut(&mut Self) -> Option<()>, depth: usize) -> Option<()> {
        depth.checked_sub(1)?;
        self.count_value()?;
        self.at += 1;
        if self.take_mark(close) {
            return Some(());
        }
        loop {
            member(self)?;
            if !self.take_mark(b',') {
                return self.take_mark(close).then_some(());
            }
            self.count_value()?;
        }
    }

    fn digits(&mut self) -> Option<()> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        (count > 0).then_some(())
    }

    fn number(&mut self) -> Option<Value> {
        let start = self.at;
        self.take("-");
        if !self.take("0") {
            self.digits()?;
        }
        let whole_end = self.at;
        if self.take(".") {
            self.digits()?;
        }
        if self.take("e") || self.take("E") {
            let _ = self.take("+") || self.take("-");
            self.digits()?;
        }
        let text = &self.text[start..self.at];
        if self.at > whole_end || text == "-0" || text.len() > MOST_INT_DIGITS {
            return Some(Value::Number(text.into()));
        }
        Some(text.parse().map_or_else(|_| Value::BigInt(text.into()), Value::Int))
    }

    fn string(&mut self) -> Option<Value> {
        self.take_mark(b'"').then_some(())?;
        let end = self.at + quoted_length(self.rest())?;
        let mut string = String::with_capacity(end - self.at);
        loop {
            let plain = plain_length(self.rest());
            string.push_str(&self.text[self.at..self.at + plain]);
            self.at += plain;
            if self.at >= end {
                self.at += 1;
                return Some(Value::from(string));
            }
            string.push(self.escape()?);
        }
    }

    fn escape(&mut self) -> Option<char> {
        let kind = *self.rest().get(1)?;
        if let Some(which) = ESCAPES.iter().position(|&letter| letter == kind) {
            self.at += 2;
            return Some(char::from(ESCAPED[which]));
        }
        let unit = self.unit()?;
        let after = self.at;
        if let (0xD800..=0xDBFF, Some(low @ 0xDC00..=0xDFFF)) = (unit, self.unit()) {
            return char::from_u32(0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
        }
        self.at = after;
        Some(char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn unit(&mut self) -> Option<u32> {
        let digits = self.rest().strip_prefix(b"\\u")?.get(..4)?;
        let unit = digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)?))?;
        self.at += 6;
        Some(unit)
    }
}

pub fn write(value: &Value, is_ascii: bool) -> String {
    let mut out = String::new();
    write_value(value, is_ascii, &mut out);
    out
}

fn write_value(value: &Value, is_ascii: bool, out: &mut String) {
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Int(number) => out.push_str(&number.to_string()),
        Value::BigInt(text) | Value::Number(text) => out.push_str(text),
        Value::List(_) | Value::TableList(_) => {
            out.push('[');
            for (position, item) in value.each().enumerate() {
                out.push_str(if position > 0 { "," } else { "" });
                write_value(&item, is_ascii, out);
            }
            out.push(']');
        }
        Value::Dict(_) | Value::TableDict(_) => {
            out.push('{');
            for (position, (key, item)) in value.items().enumerate() {
                out.push_str(if position > 0 { "," } else { "" });
                write_string(key.text(), is_ascii, out);
                out.push(':');
                write_value(&item, is_ascii, out);
            }
            out.push('}');
        }
        text => write_string(text.text(), is_ascii, out),
    }
}

fn write_string(mut text: &str, is_ascii: bool, out: &mut String) {
    out.push('"');
    loop {
        let needs_escape = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\' || (is_ascii && byte > b'~');
        let (plain, rest) = text.split_at(text.bytes().position(needs_escape).unwrap_or(text.len()));
        out.push_str(plain);
        let Some(letter) = rest.chars().next() else { break };
        if let Some(which) = ESCAPED.iter().position(|&byte| char::from(byte) == letter) {
            out.extend(['\\', char::from(ESCAPES[which])]);
        } else {
            for unit in letter.encode_utf16(&mut [0; 2]) {
                out.push_str("\\u");
                out.extend(
                    [12, 8, 4, 0].iter().filter_map(|shift| char::from_digit(u32::from(*unit >> shift & 15), 16)),
                );
            }
        }
        text = &rest[letter.len_utf8()..];
    }
    out.push('"');
}
