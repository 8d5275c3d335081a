//! The one dynamic type that the translated core works on: a JSON value, cheap to clone.

use super::table::{self, Node};
use std::borrow::Cow;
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
    /// A list or a dict of the tables, as the indexes of its members.
    TableList(&'static [u16]),
    TableDict(&'static [u16]),
}

pub struct Text {
    string: Cow<'static, str>,
    /// Python counts in characters. With this, that is counting bytes.
    is_ascii: bool,
}

/// Keeps the order of its keys, as Python's does.
#[derive(Clone, Default)]
pub struct Dict {
    entries: Vec<(Value, Value)>,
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
    pub fn of_node(index: u16) -> Value {
        match table::node(index) {
            Node::Null => Value::Null,
            Node::Bool(flag) => Value::Bool(flag),
            Node::Int(start, end) => table::text(start, end).parse().map_or(Value::Null, Value::Int),
            Node::Text(start, end) => Value::Literal(table::text(start, end)),
            Node::List(start, end) => Value::TableList(table::members(start, end)),
            Node::Dict(start, end) => Value::TableDict(table::members(start, end)),
        }
    }

    pub fn borrowed(text: &'static str) -> Value {
        Value::Text(Rc::new(Text { string: Cow::Borrowed(text), is_ascii: text.is_ascii() }))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Value::List(_) | Value::TableList(_))
    }

    pub fn is_dict(&self) -> bool {
        matches!(self, Value::Dict(_) | Value::TableDict(_))
    }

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

    /// The number of members of a list or a dict.
    pub fn size(&self) -> Option<usize> {
        match self {
            Value::List(items) => Some(items.len()),
            Value::Dict(dict) => Some(dict.entries.len()),
            Value::TableList(members) => Some(members.len()),
            Value::TableDict(members) => Some(members.len() / 2),
            _ => None,
        }
    }

    /// A list's item, or a dict's key.
    pub fn member(&self, position: usize) -> Option<Value> {
        match self {
            Value::List(items) => items.get(position).cloned(),
            Value::Dict(dict) => dict.entries.get(position).map(|(key, _)| key.clone()),
            Value::TableList(members) => members.get(position).copied().map(Value::of_node),
            Value::TableDict(members) => members.get(position * 2).copied().map(Value::of_node),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        match self {
            Value::Dict(dict) => dict.position(key).map(|position| dict.entries[position].1.clone()),
            Value::TableDict(members) => table::lookup(members, key).map(Value::of_node),
            _ => None,
        }
    }

    /// Null if this is no dict, or lacks the key.
    pub fn field(&self, key: &str) -> Value {
        self.get(key).unwrap_or(Value::Null)
    }

    pub fn each(&self) -> Each {
        Each { source: self.clone(), position: 0 }
    }

    pub fn items(&self) -> Items {
        Items(self.each())
    }
}

/// What Python's `for` gives: a list's items, a dict's keys or a text's characters.
pub struct Each {
    source: Value,
    position: usize,
}

impl Iterator for Each {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        if self.source.size().is_some() {
            self.position += 1;
            return self.source.member(self.position - 1);
        }
        let letter = self.source.text()[self.position..].chars().next()?;
        self.position += letter.len_utf8();
        Some(Value::from(String::from(letter)))
    }
}

/// A dict's keys, each with its item.
pub struct Items(Each);

impl Iterator for Items {
    type Item = (Value, Value);

    fn next(&mut self) -> Option<(Value, Value)> {
        let position = self.0.position;
        let item = match &self.0.source {
            Value::Dict(dict) => dict.entries.get(position)?.1.clone(),
            Value::TableDict(members) => Value::of_node(*members.get(position * 2 + 1)?),
            _ => {
                fault();
                return None;
            }
        };
        Some((self.0.next()?, item))
    }
}

impl From<Dict> for Value {
    fn from(dict: Dict) -> Self {
        Value::Dict(Rc::new(dict))
    }
}

impl From<String> for Value {
    fn from(string: String) -> Self {
        let is_ascii = string.is_ascii();
        Value::Text(Rc::new(Text { string: Cow::Owned(string), is_ascii }))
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
            (Value::Literal(_) | Value::Text(_), _) => self.as_str() == other.as_str(),
            _ if self.size() != other.size() => false,
            _ if self.is_list() => other.is_list() && self.each().eq(other.each()),
            _ => {
                self.is_dict() && other.is_dict() && self.items().all(|(key, item)| other.get(key.text()) == Some(item))
            }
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
