//! The operations of the core's subset, each with Python's meaning. Positions in text count characters.

use super::value::{fault, Dict, Each, Items, Value};
use std::rc::Rc;

fn number(count: usize) -> Value {
    Value::Int(count as i64)
}

fn whole(value: &Value) -> i64 {
    match value {
        Value::Int(number) => *number,
        Value::BigInt(text) if text.starts_with('-') => i64::MIN,
        Value::BigInt(_) => i64::MAX,
        _ => {
            fault();
            0
        }
    }
}

/// The subset has no negative index.
fn position(value: &Value, absent: usize) -> usize {
    if matches!(value, Value::Null) {
        return absent;
    }
    usize::try_from(whole(value)).unwrap_or_else(|_| {
        fault();
        0
    })
}

fn byte_offset(text: &Value, characters: usize) -> usize {
    let string = text.text();
    if text.is_ascii() || characters >= string.len() {
        return characters.min(string.len());
    }
    string.char_indices().nth(characters).map_or(string.len(), |(offset, _)| offset)
}

fn character_offset(text: &Value, bytes: Option<usize>) -> Value {
    match bytes {
        None => Value::Int(-1),
        Some(bytes) if text.is_ascii() => number(bytes),
        Some(bytes) => number(text.text()[..bytes].chars().count()),
    }
}

/// Most searches are for one character, where preparing the general search costs more than searching.
fn offset_of(text: &str, wanted: &str) -> Option<usize> {
    match wanted.as_bytes() {
        [byte] => text.find(char::from(*byte)),
        _ => text.find(wanted),
    }
}

/// A part of a text, which is not copied if it is all of it.
fn part_of(text: &Value, part: &str) -> Value {
    if part.len() == text.text().len() {
        text.clone()
    } else {
        Value::from(part)
    }
}

pub fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Int(number) => *number != 0,
        Value::BigInt(_) => true,
        Value::Number(text) => text.bytes().take_while(|byte| !b"eE".contains(byte)).any(|byte| byte > b'0'),
        other => other.size().unwrap_or_else(|| other.text().len()) > 0,
    }
}

pub fn is_str(value: &Value) -> bool {
    value.as_str().is_some()
}

pub fn is_bool(value: &Value) -> bool {
    matches!(value, Value::Bool(_))
}

pub fn is_int(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::BigInt(_) | Value::Bool(_))
}

pub fn is_list(value: &Value) -> bool {
    value.is_list()
}

pub fn is_dict(value: &Value) -> bool {
    value.is_dict()
}

pub fn equal(one: &Value, other: &Value) -> bool {
    one == other
}

/// `is`, which the core uses only for None and the booleans.
pub fn identical(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Bool(a), Value::Bool(b)) => a == b,
        pair => matches!(pair, (Value::Null, Value::Null)),
    }
}

pub fn order(one: &Value, other: &Value) -> i8 {
    whole(one).cmp(&whole(other)) as i8
}

pub fn is_in(item: &Value, container: &Value) -> bool {
    match container {
        list if list.is_list() => list.each().any(|own| own == *item),
        dict if dict.is_dict() => item.as_str().is_some_and(|key| dict.get(key).is_some()),
        text => offset_of(text.text(), item.text()).is_some(),
    }
}

pub fn is_among(item: &Value, options: &[&Value]) -> bool {
    options.contains(&item)
}

pub fn add(one: &Value, other: &Value) -> Value {
    match (one, other) {
        (Value::Int(a), Value::Int(b)) => a.checked_add(*b).map_or_else(fault, Value::Int),
        _ if one.is_list() && other.is_list() => Value::from(one.each().chain(other.each()).collect::<Vec<_>>()),
        _ => Value::from([one.text(), other.text()].concat()),
    }
}

pub fn subtract(one: &Value, other: &Value) -> Value {
    whole(one).checked_sub(whole(other)).map_or_else(fault, Value::Int)
}

pub fn index(container: &Value, key: &Value) -> Value {
    let found = match container {
        dict if dict.is_dict() => dict.get(key.text()),
        list if list.is_list() => list.member(position(key, usize::MAX)),
        _ => None,
    };
    found.unwrap_or_else(fault)
}

pub fn slice(whole: &Value, from: &Value, to: &Value) -> Value {
    let end = position(to, usize::MAX);
    let start = position(from, 0).min(end);
    match whole {
        list if list.is_list() => Value::from((start..end).map_while(|at| list.member(at)).collect::<Vec<_>>()),
        text => part_of(text, &text.text()[byte_offset(text, start)..byte_offset(text, end)]),
    }
}

pub fn list(items: &[&Value]) -> Value {
    Value::from(items.iter().map(|&item| item.clone()).collect::<Vec<_>>())
}

/// A null key stands for `**`.
pub fn dict(pairs: &[(&Value, &Value)]) -> Value {
    let mut built = Dict::default();
    for &(key, item) in pairs {
        match key {
            Value::Null => item.items().for_each(|(key, item)| built.insert(key, item)),
            _ => built.insert(key.clone(), item.clone()),
        }
    }
    Value::from(built)
}

pub fn format(parts: &[&Value]) -> Value {
    parts.iter().fold(Value::Literal(""), |text, part| add(&text, &str_of(part)))
}

pub fn each(container: &Value) -> Each {
    container.each()
}

pub fn items(container: &Value) -> Items {
    container.items()
}

pub fn len_of(value: &Value) -> Value {
    value.size().map_or_else(|| character_offset(value, Some(value.text().len())), number)
}

pub fn range_of(end: &Value) -> Value {
    Value::from((0..whole(end)).map(Value::Int).collect::<Vec<_>>())
}

pub fn max_of(numbers: &Value) -> Value {
    numbers.each().map(|each| whole(&each)).max().map_or_else(fault, Value::Int)
}

pub fn str_of(value: &Value) -> Value {
    match value {
        Value::Int(number) => Value::from(number.to_string()),
        Value::BigInt(text) => Value::from(&**text),
        text => part_of(text, text.text()),
    }
}

pub fn int_of(value: &Value) -> Value {
    match value {
        Value::Int(_) | Value::BigInt(_) => value.clone(),
        text => text.text().parse().map_or_else(|_| fault(), Value::Int),
    }
}

pub fn list_of(container: &Value) -> Value {
    Value::from(container.each().collect::<Vec<_>>())
}

pub fn get(container: &Value, key: &Value, default: &Value) -> Value {
    if !container.is_dict() {
        return fault();
    }
    key.as_str().and_then(|key| container.get(key)).unwrap_or_else(|| default.clone())
}

pub fn set(container: &mut Value, key: Value, item: Value) {
    match container {
        Value::Dict(dict) => Rc::make_mut(dict).insert(key, item),
        _ => drop(fault()),
    }
}

pub fn append(container: &mut Value, item: Value) {
    match container {
        Value::List(items) => Rc::make_mut(items).push(item),
        _ => drop(fault()),
    }
}

pub fn extend(container: &mut Value, more: Value) {
    more.each().for_each(|item| append(container, item));
}

pub fn pop(container: &mut Value) {
    if !matches!(container, Value::List(items) if !items.is_empty()) {
        fault();
    } else if let Value::List(items) = container {
        Rc::make_mut(items).pop();
    }
}

pub fn startswith(text: &Value, start: &Value) -> Value {
    Value::Bool(text.text().starts_with(start.text()))
}

pub fn endswith(text: &Value, end: &Value) -> Value {
    Value::Bool(text.text().ends_with(end.text()))
}

pub fn find(text: &Value, wanted: &Value, from: &Value) -> Value {
    let start = byte_offset(text, position(from, 0));
    character_offset(text, offset_of(&text.text()[start..], wanted.text()).map(|offset| start + offset))
}

pub fn rfind(text: &Value, wanted: &Value) -> Value {
    character_offset(text, text.text().rfind(wanted.text()))
}

pub fn count(text: &Value, wanted: &Value) -> Value {
    number(text.text().matches(wanted.text()).count())
}

pub fn replace(text: &Value, old: &Value, new: &Value) -> Value {
    match offset_of(text.text(), old.text()) {
        None => text.clone(),
        Some(_) => Value::from(text.text().replace(old.text(), new.text())),
    }
}

pub fn join(separator: &Value, parts: &Value) -> Value {
    if let (Some(1), Some(only)) = (parts.size(), parts.member(0)) {
        return part_of(&only, only.text());
    }
    let mut joined = String::with_capacity(parts.each().map(|part| part.text().len() + separator.text().len()).sum());
    for (position, part) in parts.each().enumerate() {
        joined.push_str(if position > 0 { separator.text() } else { "" });
        joined.push_str(part.text());
    }
    Value::from(joined)
}

pub fn split(text: &Value, separator: &Value) -> Value {
    let (mut rest, separator) = (text.text(), separator.text());
    if separator.is_empty() {
        return fault();
    }
    let mut parts = Vec::new();
    while let Some(offset) = offset_of(rest, separator) {
        parts.push(Value::from(&rest[..offset]));
        rest = &rest[offset + separator.len()..];
    }
    parts.push(part_of(text, rest));
    Value::from(parts)
}

pub fn strip(text: &Value, letters: &Value) -> Value {
    part_of(text, text.text().trim_matches(|letter| letters.text().contains(letter)))
}

pub fn lstrip(text: &Value, letters: &Value) -> Value {
    part_of(text, text.text().trim_start_matches(|letter| letters.text().contains(letter)))
}

pub fn rstrip(text: &Value, letters: &Value) -> Value {
    part_of(text, text.text().trim_end_matches(|letter| letters.text().contains(letter)))
}
