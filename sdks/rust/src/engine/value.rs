//! The one dynamic type that the translated core works on: a JSON value, cheap to clone.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    /// An integer past 64 bits, as its text.
    BigInt(Rc<str>),
    /// Any other number, as its text. The core only passes these through.
    Number(Rc<str>),
    Literal(&'static str),
    Text(Rc<Text>),
    List(Rc<Vec<Value>>),
    Dict(Rc<Dict>),
}

pub struct Text {
    string: String,
    /// Python counts in characters. With this, that is counting bytes.
    is_ascii: bool,
}

/// Keeps the order of its keys, as Python's does.
#[derive(Clone, Default)]
pub struct Dict {
    pub entries: Vec<(Value, Value)>,
    /// Only for a large one: a scan of its entries for each key would be quadratic.
    positions: BTreeMap<Box<str>, usize>,
}

const SMALL_DICT: usize = 32;

thread_local! {
    static FAULT: Cell<bool> = const { Cell::new(false) };
}

/// Notes that Python would have raised, and gives a value to go on with.
#[cold]
pub fn fault() -> Value {
    FAULT.set(true);
    Value::Null
}

pub fn take_fault() -> bool {
    FAULT.replace(false)
}

impl Value {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Literal(text) => Some(text),
            Value::Text(text) => Some(&text.string),
            _ => None,
        }
    }

    pub fn text(&self) -> &str {
        self.as_str().unwrap_or_else(|| {
            fault();
            ""
        })
    }

    pub fn is_ascii(&self) -> bool {
        match self {
            Value::Text(text) => text.is_ascii,
            other => other.text().is_ascii(),
        }
    }

    /// Null if this is no dict, or lacks the key.
    pub fn field(&self, key: &str) -> Value {
        match self {
            Value::Dict(dict) => dict.get(key).cloned().unwrap_or(Value::Null),
            _ => Value::Null,
        }
    }
}

impl From<String> for Value {
    fn from(string: String) -> Self {
        let is_ascii = string.is_ascii();
        Value::Text(Rc::new(Text { string, is_ascii }))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::from(text.to_owned())
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Value::List(Rc::new(items))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::BigInt(a), Value::BigInt(b)) | (Value::Number(a), Value::Number(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Dict(a), Value::Dict(b)) => {
                a.entries.len() == b.entries.len()
                    && a.entries.iter().all(|(key, item)| b.get(key.text()) == Some(item))
            }
            (a, b) => a.as_str().is_some() && a.as_str() == b.as_str(),
        }
    }
}

impl Dict {
    fn position(&self, key: &str) -> Option<usize> {
        if self.entries.len() > SMALL_DICT {
            return self.positions.get(key).copied();
        }
        self.entries.iter().position(|(own, _)| own.text() == key)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|position| &self.entries[position].1)
    }

    pub fn insert(&mut self, key: Value, item: Value) {
        if let Some(position) = self.position(key.text()) {
            self.entries[position].1 = item;
            return;
        }
        self.entries.push((key, item));
        if self.entries.len() > SMALL_DICT {
            for position in self.positions.len()..self.entries.len() {
                self.positions.insert(self.entries[position].0.text().into(), position);
            }
        }
    }
}
