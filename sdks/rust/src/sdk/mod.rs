mod answers;
mod ending;
mod event;
mod hook;

pub use answers::*;
pub use event::*;
pub use hook::*;
