//! Reading the arrays of codegen/rust_tables.py in place.

pub use super::nodes::Node;
use super::nodes::{MEMBERS, NODES, TEXT};

pub fn node(index: u16) -> Node {
    NODES[usize::from(index)]
}

pub fn text(start: u16, end: u16) -> &'static str {
    &TEXT[start.into()..end.into()]
}

pub fn members(start: u16, end: u16) -> &'static [u16] {
    &MEMBERS[start.into()..end.into()]
}

/// The index of a key's item, among a dict's members.
pub fn lookup(mut members: &[u16], key: &str) -> Option<u16> {
    while let [own, item, rest @ ..] = members {
        if let Node::Text(start, end) = node(*own) {
            if usize::from(end - start) == key.len() && TEXT.as_bytes()[start.into()..end.into()] == *key.as_bytes() {
                return Some(*item);
            }
        }
        members = rest;
    }
    None
}
