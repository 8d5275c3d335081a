//! What the translated core works on: one dynamic value type, its operations, and its two forms as bytes.

pub(crate) mod json;
#[rustfmt::skip]
#[path = "../generated/nodes.rs"]
mod nodes;
pub(crate) mod ops;
pub(crate) mod packed;
mod table;
pub(crate) mod value;
