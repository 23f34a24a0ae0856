//! One plane's page-mapped log. It records only what differs from the `Start`.

use super::Geometry;
use super::start::Start;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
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
    valid: u32,
    /// Its place in `by_valid[valid]`, once it is full.
    position: Option<u32>,
    /// The logical page of each page programmed; nothing while the block is as it was at boot.
    owners: Option<Vec<u32>>,
}

#[derive(Clone)]
pub struct Plane {
    start: Rc<Start>,
    block_pages: u64,
    /// Logical to physical.
    moved: FxHashMap<u32, u32>,
    touched: FxHashMap<u32, Block>,
    /// The touched blocks that are full, by their number of valid pages.
    by_valid: Vec<Vec<u32>>,
    /// No block before this one is untouched.
    next_untouched: u64,
    never_used: std::ops::Range<u64>,
    erased: VecDeque<u32>,
    /// The rest of the block at the head of the log.
    head: std::ops::Range<u64>,
}

impl Plane {
    pub fn new(geometry: &Geometry, start: Rc<Start>) -> Self {
        Self {
            block_pages: geometry.block_pages,
            moved: FxHashMap::default(),
            touched: FxHashMap::default(),
            by_valid: Vec::new(),
            next_untouched: 0,
            never_used: start.used_blocks..geometry.blocks,
            erased: VecDeque::new(),
            head: 0..0,
            start,
        }
    }

    #[inline]
    pub fn locate(&self, logical: u64) -> u64 {
        let moved = self.moved.get(&(logical as u32));
        moved.map_or_else(|| self.start.physical(logical), |&physical| physical.into())
    }

    pub fn page(&self, physical: u64) -> Page {
        let (block, offset) = (physical / self.block_pages, physical % self.block_pages);
        let owner = match self.touched.get(&(block as u32)).and_then(|block| block.owners.as_ref())
        {
            Some(owners) => owners.get(offset as usize).map(|&owner| Some(owner.into())),
            None => (block < self.start.used_blocks).then(|| self.start.logical(physical)),
        };
        match owner {
            None => Page::Erased,
            Some(Some(logical)) if self.locate(logical) == physical => Page::Valid(logical),
            Some(logical) => Page::Stale(logical),
        }
    }

    pub fn is_rewritten(&self, physical: u64) -> bool {
        let block = self.touched.get(&((physical / self.block_pages) as u32));
        block.is_some_and(|block| block.owners.is_some())
    }

    pub fn free_blocks(&self) -> u64 {
        self.never_used.end - self.never_used.start + self.erased.len() as u64
    }

    pub fn erased_pages(&self) -> u64 {
        self.free_blocks() * self.block_pages + self.head.end - self.head.start
    }

    /// Starts a new block if the log's is full, and says whether it did.
    #[inline]
    pub fn open_if_full(&mut self) -> bool {
        if !self.head.is_empty() {
            return false;
        }
        let block = self.never_used.next().or_else(|| self.erased.pop_front().map(u64::from));
        let Some(block) = block else { unreachable!("cleaning keeps a block free") };
        let owners = Some(Vec::with_capacity(self.block_pages as usize));
        self.touched.insert(block as u32, Block { valid: 0, position: None, owners });
        self.head = block * self.block_pages..(block + 1) * self.block_pages;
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
        let number = (physical / self.block_pages) as u32;
        if let Some(block) = self.touched.get_mut(&number) {
            block.valid += 1;
            block.owners.get_or_insert_default().push(logical as u32);
        }
        if self.head.is_empty() {
            self.file(number, 0);
        }
        self.invalidate((old / self.block_pages) as u32);
    }

    fn invalidate(&mut self, number: u32) {
        let block = self.touch(number);
        if block.owners.is_some() && block.position.is_none() {
            block.valid -= 1;
        } else {
            self.unfile(number);
            self.file(number, 1);
        }
    }

    fn touch(&mut self, number: u32) -> &mut Block {
        self.touched.entry(number).or_insert_with(|| Block {
            valid: self.start.valid(number.into()) as u32,
            position: None,
            owners: None,
        })
    }

    /// Lists a full block under its number of valid pages, less those just `lost`.
    fn file(&mut self, number: u32, lost: u32) {
        self.by_valid.resize(self.block_pages as usize + 1, Vec::new());
        if let Some(block) = self.touched.get_mut(&number) {
            block.valid -= lost;
            let equals = &mut self.by_valid[block.valid as usize];
            block.position = Some(equals.len() as u32);
            equals.push(number);
        }
    }

    fn unfile(&mut self, number: u32) {
        let block = self.touch(number);
        let (valid, Some(position)) = (block.valid, block.position.take()) else { return };
        let equals = &mut self.by_valid[valid as usize];
        equals.swap_remove(position as usize);
        if let Some(other) =
            equals.get(position as usize).and_then(|other| self.touched.get_mut(other))
        {
            other.position = Some(position);
        }
    }

    /// Greedy: the full block with the fewest valid pages, and how many it has.
    pub fn victim(&mut self) -> Option<(u64, u64)> {
        while self.touched.contains_key(&(self.next_untouched as u32)) {
            self.next_untouched += 1;
        }
        let block = self.next_untouched;
        let untouched = (block < self.start.used_blocks).then(|| (self.start.valid(block), block));
        let mut filed = self.by_valid.iter().zip(0..);
        let touched = filed.find_map(|(equals, valid)| Some((valid, u64::from(*equals.first()?))));
        untouched.into_iter().chain(touched).min().map(|(valid, block)| (block, valid))
    }

    /// The block has no valid page left.
    pub fn erase(&mut self, block: u64) {
        let number = block as u32;
        self.unfile(number);
        self.touched.insert(number, Block { valid: 0, position: None, owners: Some(Vec::new()) });
        self.erased.push_back(number);
    }
}
