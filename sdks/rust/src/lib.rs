#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

#[macro_use]
mod open_enum;
mod engine;
mod process;
mod sdk;
mod values;
#[rustfmt::skip]
mod generated {
    pub mod core;
    pub mod tables;
    pub mod types;
}

pub use {generated::types::*, sdk::*, serde_json::json};
