//! One plane's page-mapped log. It records only what differs from the `Start`.

use super::Geometry;
use super::start::Start;
use crate::kernel::Divisor;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Erased,
    /// It holds this logical page.
    Valid(u64),
    /// It held this logical page, if that is known.
    Stale(Option<u64>),
}

#[derive(Clone)]
struct Block {
    number: u32,
    valid: u32,
    /// Its place in `by_valid[valid]`, once it is full.
    position: Option<u32>,
    /// The logical page of each page programmed; nothing while the block is as it was at boot.
    owners: Option<Vec<u32>>,
}

#[derive(Clone)]
pub struct Plane {
    start: Rc<Start>,
    block_pages: Divisor,
    /// Logical to physical.
    moved: FxHashMap<u32, u32>,
    /// The blocks that have changed since boot, and each one's index there by its number.
    touched: Vec<Block>,
    indexes: FxHashMap<u32, u32>,
    /// For each touched block, a bit for every page that has been replaced by another.
    replaced: Vec<u64>,
    /// The indexes of the touched blocks that are full, by their number of valid pages.
    by_valid: Vec<Vec<u32>>,
    /// No block before this one is untouched.
    next_untouched: u64,
    never_used: Range<u64>,
    erased: VecDeque<u32>,
    /// The rest of the block at the head of the log.
    head: Range<u64>,
    head_index: usize,
}

impl Plane {
    pub fn new(geometry: &Geometry, start: Rc<Start>) -> Self {
        Self {
            block_pages: Divisor::new(geometry.block_pages),
            moved: FxHashMap::default(),
            touched: Vec::new(),
            indexes: FxHashMap::default(),
            replaced: Vec::new(),
            by_valid: Vec::new(),
            next_untouched: 0,
            never_used: start.used_blocks..geometry.blocks,
            erased: VecDeque::new(),
            head: 0..0,
            head_index: 0,
            start,
        }
    }

    #[inline]
    pub fn locate(&self, logical: u64) -> u64 {
        let moved = self.moved.get(&(logical as u32));
        moved.map_or_else(|| self.start.physical(logical), |&physical| physical.into())
    }

    fn index_of(&self, block: u64) -> Option<usize> {
        self.indexes.get(&(block as u32)).map(|&index| index as usize)
    }

    /// A touched block's words in `replaced`.
    fn words(&self, index: usize) -> Range<usize> {
        let each = self.block_pages.get().div_ceil(64) as usize;
        index * each..(index + 1) * each
    }

    /// A page's word in `replaced`, and its bit there.
    fn bit(&self, index: usize, physical: u64) -> (usize, u64) {
        let offset = self.block_pages.remainder(physical) as usize;
        (self.words(index).start + offset / 64, 1 << (offset % 64))
    }

    pub fn page(&self, physical: u64) -> Page {
        let block = self.block_pages.quotient(physical);
        let index = self.index_of(block);
        let owner = match index.and_then(|index| self.touched[index].owners.as_ref()) {
            Some(owners) => {
                let owner = owners.get(self.block_pages.remainder(physical) as usize);
                owner.map(|&owner| Some(owner.into()))
            }
            None => (block < self.start.used_blocks).then(|| self.start.logical(physical)),
        };
        let bit = index.map(|index| self.bit(index, physical));
        let is_replaced = bit.is_some_and(|(word, bit)| self.replaced[word] & bit != 0);
        match owner {
            None => Page::Erased,
            Some(Some(logical)) if !is_replaced => Page::Valid(logical),
            Some(logical) => Page::Stale(logical),
        }
    }

    pub fn is_rewritten(&self, physical: u64) -> bool {
        let index = self.index_of(self.block_pages.quotient(physical));
        index.is_some_and(|index| self.touched[index].owners.is_some())
    }

    pub fn free_blocks(&self) -> u64 {
        self.never_used.end - self.never_used.start + self.erased.len() as u64
    }

    pub fn erased_pages(&self) -> u64 {
        self.free_blocks() * self.block_pages.get() + self.head.end - self.head.start
    }

    /// Starts a new block if the log's is full, and says whether it did.
    #[inline]
    pub fn open_if_full(&mut self) -> bool {
        if !self.head.is_empty() {
            return false;
        }
        let block = self.never_used.next().or_else(|| self.erased.pop_front().map(u64::from));
        let Some(block) = block else { unreachable!("cleaning keeps a block free") };
        self.head_index = self.empty(block, Vec::with_capacity(self.block_pages.get() as usize));
        self.head = block * self.block_pages.get()..(block + 1) * self.block_pages.get();
        true
    }

    /// The page that `append` will use.
    pub fn next_page(&self) -> u64 {
        self.head.start
    }

    /// Moves a logical page from `old` to the head of the log, which must have room.
    #[inline]
    pub fn append(&mut self, logical: u64, old: u64) {
        let physical = self.head.start;
        self.head.start += 1;
        self.moved.insert(logical as u32, physical as u32);
        let block = &mut self.touched[self.head_index];
        block.valid += 1;
        block.owners.get_or_insert_default().push(logical as u32);
        if self.head.is_empty() {
            self.file(self.head_index);
        }
        self.invalidate(old);
    }

    fn invalidate(&mut self, physical: u64) {
        let index = self.touch(self.block_pages.quotient(physical));
        let (word, bit) = self.bit(index, physical);
        self.replaced[word] |= bit;
        let block = &self.touched[index];
        let is_full = block.owners.is_none() || block.position.is_some();
        self.unfile(index);
        self.touched[index].valid -= 1;
        if is_full {
            self.file(index);
        }
    }

    /// A block's index among the touched ones.
    fn touch(&mut self, block: u64) -> usize {
        let add = || {
            let valid = if block < self.start.used_blocks { self.start.valid(block) } else { 0 };
            let (number, valid) = (block as u32, valid as u32);
            self.touched.push(Block { number, valid, position: None, owners: None });
            self.touched.len() as u32 - 1
        };
        let index = *self.indexes.entry(block as u32).or_insert_with(add) as usize;
        self.replaced.resize(self.words(self.touched.len()).start, 0);
        index
    }

    /// Leaves a block with no page programmed, and gives its index.
    fn empty(&mut self, block: u64, owners: Vec<u32>) -> usize {
        let index = self.touch(block);
        self.unfile(index);
        let words = self.words(index);
        self.replaced[words].fill(0);
        (self.touched[index].valid, self.touched[index].owners) = (0, Some(owners));
        index
    }

    /// Lists a full block under its number of valid pages.
    fn file(&mut self, index: usize) {
        if self.by_valid.is_empty() {
            self.by_valid.resize(self.block_pages.get() as usize + 1, Vec::new());
        }
        let block = &mut self.touched[index];
        let equals = &mut self.by_valid[block.valid as usize];
        block.position = Some(equals.len() as u32);
        equals.push(index as u32);
    }

    fn unfile(&mut self, index: usize) {
        let block = &mut self.touched[index];
        let Some(position) = block.position.take() else { return };
        let equals = &mut self.by_valid[block.valid as usize];
        equals.swap_remove(position as usize);
        if let Some(&other) = equals.get(position as usize) {
            self.touched[other as usize].position = Some(position);
        }
    }

    /// Greedy: the full block with the fewest valid pages, and how many it has.
    pub fn victim(&mut self) -> Option<(u64, u64)> {
        while self.indexes.contains_key(&(self.next_untouched as u32)) {
            self.next_untouched += 1;
        }
        let block = self.next_untouched;
        let untouched = (block < self.start.used_blocks).then(|| (self.start.valid(block), block));
        let mut filed = self.by_valid.iter().zip(0..);
        let number = |index: &u32| u64::from(self.touched[*index as usize].number);
        let touched = filed.find_map(|(equals, valid)| Some((valid, number(equals.first()?))));
        untouched.into_iter().chain(touched).min().map(|(valid, block)| (block, valid))
    }

    /// The block has no valid page left.
    pub fn erase(&mut self, block: u64) {
        self.empty(block, Vec::new());
        self.erased.push_back(block as u32);
    }
}
