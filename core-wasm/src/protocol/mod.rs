//! The plain data that crosses to TypeScript. `npm run types` generates its declarations.

mod assignment;
mod catalog;
mod cloud;
mod drive;
mod event;
mod inspection;
mod matrix;
mod paper;
mod power;
mod problem;
mod report;
mod requests;
mod scenario;
mod security;
mod storage;
mod study;
mod view;

pub use assignment::*;
pub use catalog::*;
pub use cloud::*;
pub use drive::*;
pub use event::*;
pub use inspection::*;
pub use matrix::*;
pub use paper::*;
pub use power::*;
pub use problem::*;
pub use report::*;
pub use requests::*;
pub use scenario::*;
pub use security::*;
pub use storage::*;
pub use study::*;
pub use view::*;
