mod answers;
mod event;
mod hook;
mod streams;

pub use answers::*;
pub use event::*;
pub use hook::*;
