//! Everything that Offchip simulates. `docs/architecture.md` is the map.

pub mod attacker;
pub mod cache;
pub mod catalog;
pub mod commands;
pub mod cpu;
pub mod crypto;
pub mod drain;
pub mod drive;
pub mod inspect;
pub mod integrity;
pub mod kernel;
pub mod machine;
pub mod memory;
pub mod nvme;
pub mod observer;
pub mod picture;
pub mod protocol;
pub mod scenario;
pub mod setting_groups;
pub mod simulation;
pub mod storage;
pub mod trace;
pub mod vm;
mod wasm;
pub mod workload;
pub mod world;
