//! Counter mode, its MACs and its trees, as operations.

mod line;
mod tree;

pub use line::LineWork;
pub use tree::TreeWork;

/// How many of a block's values are shown together.
const MOST_SHOWN: usize = 8;
