//! The blocks that the events on screen concern.

use super::Scene;
use crate::memory::{Block, LineAddr, Region};

/// The latest first.
pub fn concerned_blocks(scene: &Scene<'_>) -> impl Iterator<Item = Block> {
    scene.events.iter().rev().filter_map(|event| scene.layout().block_at(event.block.as_ref()?))
}

/// The data line that the events last concerned.
pub fn line_in_use(scene: &Scene<'_>) -> Option<LineAddr> {
    concerned_blocks(scene)
        .find(|block| block.region == Region::DATA)
        .map(|block| LineAddr(block.index))
}
