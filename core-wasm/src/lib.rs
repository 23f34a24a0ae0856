//! Everything that Offchip simulates. `docs/architecture.md` is the map.

pub mod protocol;
