mod answers;
mod event;
mod exchange;
mod hook;
mod streams;
mod trace;

pub use answers::*;
pub use event::*;
pub use hook::*;
