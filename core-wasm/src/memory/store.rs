//! The bytes of main memory.

use super::{Block, Line, REGION_SLOTS, Region, WORDS_PER_LINE, ZERO_LINE};
use crate::crypto::Fidelity;
use crate::integrity::{set_word, word};
use crate::kernel::bytes::is_zero;
use crate::kernel::{Fingerprint, Journal, Kernel, Moment, SparseMap};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// What a block holds until it is first written.
pub trait BootImage {
    /// The same bytes on every call, at no simulated cost.
    fn line(&self, block: Block) -> Line;
}

struct Remembered(Rc<dyn BootImage>, RefCell<FxHashMap<Block, Line>>);

impl BootImage for Remembered {
    fn line(&self, block: Block) -> Line {
        *self.1.borrow_mut().entry(block).or_insert_with(|| self.0.line(block))
    }
}

/// All of memory at one time.
#[derive(Clone)]
pub struct Image {
    written: [SparseMap<Line>; REGION_SLOTS],
    regions: &'static [Region],
    /// None when every untouched block is zeros.
    boot: Option<Rc<dyn BootImage>>,
    /// Runs of blocks whose untouched bytes are not `boot`'s. The latest counts.
    covers: Vec<(Region, Range<u64>, Rc<dyn BootImage>)>,
}

impl Image {
    pub fn get(&self, block: Block) -> Line {
        self.written(block).copied().unwrap_or_else(|| self.untouched(block))
    }

    #[inline(always)]
    pub fn written(&self, block: Block) -> Option<&Line> {
        self.written[block.region.slot()].get(block.index)
    }

    fn source(&self, Block { region, index }: Block) -> Option<&Rc<dyn BootImage>> {
        let cover = self.covers.iter().rfind(|cover| cover.0 == region && cover.1.contains(&index));
        cover.map(|cover| &cover.2).or(self.boot.as_ref())
    }

    #[inline(never)]
    fn untouched(&self, block: Block) -> Line {
        if block.region != Region::MAC || self.covers.is_empty() {
            return self.source(block).map_or(ZERO_LINE, |source| source.line(block));
        }
        // A line's ECC bits come from whatever gave the line its bytes.
        let source = |at| self.source(Block::new(Region::DATA, block.index * WORDS_PER_LINE + at));
        let (mut words, mut made) = (ZERO_LINE, (None, ZERO_LINE));
        for (at, source) in (0..WORDS_PER_LINE).filter_map(|at| Some((at as usize, source(at)?))) {
            if made.0.is_none_or(|maker| !Rc::ptr_eq(maker, source)) {
                made = (Some(source), source.line(block));
            }
            set_word(&mut words, at, word(&made.1, at));
        }
        words
    }

    /// The lines of one region that have been written since boot, in order.
    pub fn written_in(&self, region: Region) -> Vec<u64> {
        self.written[region.slot()].sorted_keys()
    }

    /// Of the written blocks: two images of one boot are equal if this is.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Fingerprint::default();
        let regions = self.written.iter().enumerate();
        hasher.add_set(regions.flat_map(|(slot, lines)| {
            lines.entries().map(move |(index, bytes)| ((slot as u64) << 56 | index, bytes))
        }));
        hasher.finish()
    }

    /// The blocks written since boot, in order.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.regions.iter().flat_map(|&region| {
            let indexes = self.written[region.slot()].sorted_keys();
            indexes.into_iter().map(move |index| Block::new(region, index))
        })
    }
}

#[derive(Clone)]
pub struct Store {
    image: Image,
    fidelity: Fidelity,
    journal: Journal<Block, Option<Line>>,
    /// What the latest `replace` put aside, for the steps before it.
    replaced: Journal<(), Rc<Image>>,
}

impl Store {
    pub fn new(
        fidelity: Fidelity,
        regions: &'static [Region],
        boot: Option<Rc<dyn BootImage>>,
    ) -> Self {
        let boot = boot.filter(|_| fidelity == Fidelity::Real);
        let image = Image { written: Default::default(), regions, boot, covers: Vec::new() };
        Self { image, fidelity, journal: Journal::default(), replaced: Journal::default() }
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    pub fn get(&self, block: Block) -> Line {
        self.image.get(block)
    }

    /// `get` with no copy in between.
    #[inline(always)]
    pub fn read(&self, block: Block, into: &mut Line) {
        let image = &self.image;
        match image.written(block) {
            Some(bytes) => *into = *bytes,
            None if image.boot.is_none() && image.covers.is_empty() => *into = ZERO_LINE,
            None => *into = image.untouched(block),
        }
    }

    /// In `timing`, zeros are not kept: that leaves counters, rings and addresses.
    #[inline(always)]
    pub fn put(&mut self, k: &Kernel, block: Block, bytes: &Line) {
        let region = &mut self.image.written[block.region.slot()];
        self.journal.note(k, block, || region.get(block.index).copied());
        if self.fidelity == Fidelity::Timing && is_zero(bytes) {
            region.remove(block.index);
        } else {
            region.insert(block.index, *bytes);
        }
    }

    /// Changes every block at once. A unit that does this writes no single block.
    pub fn replace(&mut self, k: &Kernel, image: Image) {
        let old = std::mem::replace(&mut self.image, image);
        self.replaced.note(k, (), || Rc::new(old));
    }

    /// Forgets all that was written, and starts from this boot image.
    pub fn reset(&mut self, k: &Kernel, boot: Option<Rc<dyn BootImage>>) {
        self.replace(k, Self::new(self.fidelity, self.image.regions, boot).image);
    }

    /// Keeps what was written, over a new boot image.
    pub fn rebase(&mut self, k: &Kernel, boot: Option<Rc<dyn BootImage>>) {
        let blank = Self::new(self.fidelity, self.image.regions, boot).image;
        self.replace(k, Image { written: self.image.written.clone(), ..blank });
    }

    /// Keeps each untouched block once it is computed, for a caller that reads a few again and again.
    pub fn remember_untouched(&mut self) {
        let remembering = |boot| Rc::new(Remembered(boot, RefCell::default())) as Rc<dyn BootImage>;
        self.image.boot = self.image.boot.take().map(remembering);
    }

    /// Gives the untouched ones among these blocks other bytes. In `timing` data stays zeros.
    pub fn cover(
        &mut self,
        k: &Kernel,
        region: Region,
        blocks: Range<u64>,
        bytes: Rc<dyn BootImage>,
    ) {
        if self.fidelity == Fidelity::Real || region != Region::DATA {
            self.replaced.note(k, (), || Rc::new(self.image.clone()));
            self.image.covers.retain(|cover| (cover.0, &cover.1) != (region, &blocks));
            self.image.covers.push((region, blocks, bytes));
        }
    }

    /// A block's bytes at a step, and whether it had been written by then.
    pub fn at(&self, moment: Moment, block: Block) -> (Line, bool) {
        let image = self.replaced.before(moment, ()).map_or(&self.image, |image| image);
        let written = self.journal.before(moment, block).copied();
        let written = written.unwrap_or_else(|| image.written(block).copied());
        (written.unwrap_or_else(|| image.untouched(block)), written.is_some())
    }
}
