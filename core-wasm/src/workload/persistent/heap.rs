use crate::kernel::SparseMap;
use crate::memory::LINE_BYTES;
use std::collections::VecDeque;

pub const WORD: u64 = 8;

#[derive(Clone, Copy)]
pub struct WordAccess {
    pub address: u64,
    pub store: Option<u64>,
}

/// The program's own idea of its memory. A structure runs on this, and its accesses are then
/// played on the machine one unit at a time, so that neither an attack nor a crash can derail it.
#[derive(Clone)]
pub struct Heap {
    lines: SparseMap<[u64; (LINE_BYTES / WORD) as usize]>,
    free: u64,
    pub value_bytes: u64,
    pub accesses: VecDeque<WordAccess>,
}

fn split(address: u64) -> (u64, usize) {
    (address / LINE_BYTES, (address % LINE_BYTES / WORD) as usize)
}

impl Heap {
    pub fn new(start: u64, value_bytes: u64) -> Self {
        Self { lines: SparseMap::default(), free: start, value_bytes, accesses: VecDeque::new() }
    }

    /// Zeroed, whole lines. Only the header can lie at 0, so 0 serves as the null pointer.
    pub fn allocate(&mut self, bytes: u64) -> u64 {
        let address = self.free;
        self.free += bytes.next_multiple_of(LINE_BYTES);
        address
    }

    pub fn load(&mut self, address: u64) -> u64 {
        self.accesses.push_back(WordAccess { address, store: None });
        let (line, word) = split(address);
        self.lines.get(line).map_or(0, |line| line[word])
    }

    pub fn store(&mut self, address: u64, value: u64) {
        self.accesses.push_back(WordAccess { address, store: Some(value) });
        let (line, word) = split(address);
        let mut words = self.lines.get(line).copied().unwrap_or_default();
        words[word] = value;
        self.lines.insert(line, words);
    }

    pub fn copy(&mut self, from: u64, to: u64) {
        let value = self.load(from);
        self.store(to, value);
    }

    /// The address of each word of a value.
    pub fn words(&self, value: u64) -> impl Iterator<Item = u64> + use<> {
        (value..value + self.value_bytes).step_by(WORD as usize)
    }

    pub fn write_value(&mut self, value: u64, content: u64) {
        self.words(value).for_each(|address| self.store(address, content ^ address));
    }
}
