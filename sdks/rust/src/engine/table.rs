//! Reading the arrays of codegen/rust_tables.py in place.

use super::json;
use super::value::Value;
use crate::generated::tables::{MEMBERS, NODES, TEXT};

/// The numbers are a range of `TEXT` or of `MEMBERS`. A dict's members are its keys and items in turn.
#[allow(dead_code)] // the data need not have every kind
#[derive(Clone, Copy)]
pub enum Node {
    Null,
    Bool(bool),
    Number(u16, u16),
    Text(u16, u16),
    List(u16, u16),
    Dict(u16, u16),
}

pub fn value(index: u16) -> Value {
    match NODES[usize::from(index)] {
        Node::Null => Value::Null,
        Node::Bool(flag) => Value::Bool(flag),
        Node::Number(start, end) => json::whole_value(&TEXT[start.into()..end.into()], 0).unwrap_or(Value::Null),
        Node::Text(start, end) => Value::Literal(&TEXT[start.into()..end.into()]),
        Node::List(start, end) => Value::TableList(&MEMBERS[start.into()..end.into()]),
        Node::Dict(start, end) => Value::TableDict(&MEMBERS[start.into()..end.into()]),
    }
}

pub fn lookup(mut members: &[u16], key: &str) -> Option<Value> {
    while let [own, item, rest @ ..] = members {
        if let Node::Text(start, end) = NODES[usize::from(*own)] {
            if usize::from(end - start) == key.len() && TEXT.as_bytes()[start.into()..end.into()] == *key.as_bytes() {
                return Some(value(*item));
            }
        }
        members = rest;
    }
    None
}
