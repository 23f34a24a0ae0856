//! The core's behaviour, through scenarios. One binary, so that it links once.
#![allow(clippy::unwrap_used)]

mod attacks;
mod bad_input;
mod battery;
mod caches;
mod cloud;
mod cores;
mod counter_trees;
mod counters;
mod drains;
mod dram;
mod drive;
mod finder;
mod hostile;
mod limits;
mod matrix;
mod parts;
mod persistence;
mod power_loss;
mod power_numbers;
mod privilege;
mod programs;
mod rollback;
mod skipped;
mod stepping;
mod storage;
mod summing_up;
mod support;
mod timing;
mod tme;
mod tree;
mod vault;
mod vms;
mod whole_machine;
