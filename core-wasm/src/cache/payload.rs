use super::Slot;
use crate::kernel::bytes::{copy, is_zero};

const CHUNK_SLOTS: usize = 64;
static ZEROS: [u8; 512] = [0; 512];

/// A cache's bytes. A chunk exists only once it holds something other than zeros, so a cache
/// costs only its tags in `timing`.
#[derive(Clone)]
pub(super) struct Payload {
    pub block_bytes: usize,
    chunk_bytes: usize,
    chunks: Vec<Option<Box<[u8]>>>,
}

impl Payload {
    pub fn new(slots: usize, block_bytes: usize) -> Self {
        Self {
            block_bytes,
            chunk_bytes: slots.min(CHUNK_SLOTS) * block_bytes,
            chunks: vec![None; slots.div_ceil(CHUNK_SLOTS)],
        }
    }

    pub fn zeros(&self) -> &'static [u8] {
        &ZEROS[..self.block_bytes]
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> &[u8] {
        match &self.chunks[slot / CHUNK_SLOTS] {
            Some(chunk) => &chunk[slot % CHUNK_SLOTS * self.block_bytes..][..self.block_bytes],
            None => self.zeros(),
        }
    }

    pub fn copy(&self, slot: Slot) -> Option<Box<[u8]>> {
        self.chunks[slot / CHUNK_SLOTS].as_ref().map(|_| self.get(slot).into())
    }

    #[inline(always)]
    pub fn write(&mut self, slot: Slot, offset: usize, bytes: &[u8]) {
        let chunk = match &mut self.chunks[slot / CHUNK_SLOTS] {
            Some(chunk) => chunk,
            None if is_zero(bytes) => return,
            none => new_chunk(none, self.chunk_bytes),
        };
        copy(&mut chunk[slot % CHUNK_SLOTS * self.block_bytes + offset..][..bytes.len()], bytes);
    }
}

#[cold]
#[inline(never)]
fn new_chunk(place: &mut Option<Box<[u8]>>, bytes: usize) -> &mut Box<[u8]> {
    place.insert(vec![0; bytes].into())
}
