//! D-Shield's keys, and where its metadata lies on the drive.

use crate::crypto::{Authenticator, Keys, PadCipher, PadDomain, PadSeed};
use crate::drive::{DiskBoot, ZERO_SECTOR};
use crate::integrity::{Node, Tree, TreeShape, set_word, word};
use crate::kernel::Kernel;
use crate::nvme::{SECTOR_BYTES, Sector};
use crate::scenario::Settings;
use crate::storage::settings::{ARITY, PER_BLOCK};
use std::fmt;
use std::rc::Rc;

const EPOCH_SHIFT: u32 = 40;

/// A sector's counter: how often it has been written, beneath the epoch of its last write.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counter(pub u64);

impl Counter {
    /// A write that is abandoned has still shown its ciphertext. The epoch then moves on, so that
    /// the next write cannot repeat its pad.
    pub fn next(self, epoch: u64) -> Self {
        Self(self.0.max(epoch << EPOCH_SHIFT).wrapping_add(1))
    }
}

impl fmt::Display for Counter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 >> EPOCH_SHIFT {
            0 => write!(out, "{}", self.0),
            epoch => write!(out, "{epoch}:{}", self.0 % (1 << EPOCH_SHIFT)),
        }
    }
}

/// A sector's entry in its CMAC block.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seal {
    pub counter: Counter,
    pub mac: u64,
}

impl Seal {
    pub const BYTES: usize = 16;

    pub fn read(block: &[u8], position: usize) -> Self {
        Self { counter: Counter(word(block, 2 * position)), mac: word(block, 2 * position + 1) }
    }

    pub fn write(self, block: &mut [u8], position: usize) {
        set_word(block, 2 * position, self.counter.0);
        set_word(block, 2 * position + 1, self.mac);
    }
}

/// The CMAC blocks are the tree's leaves. They follow the program's sectors, and the nodes them.
pub struct Sealer {
    pub(super) cipher: PadCipher,
    pub(super) authenticator: Authenticator,
    pub tree: Tree,
    pub sectors: u64,
    pub per_block: u64,
}

pub(super) fn seed(lba: u64, counter: Counter) -> PadSeed {
    PadSeed { domain: PadDomain::Storage, index: lba, major: counter.0, minor: 0 }
}

impl Sealer {
    pub fn new(settings: &Settings, keys: &Keys, sectors: u64) -> Self {
        let per_block = settings.whole(&PER_BLOCK);
        let shape = Rc::new(TreeShape::new(sectors.div_ceil(per_block), settings.whole(&ARITY)));
        let hasher = Authenticator::new(keys, "storage tree");
        Self {
            cipher: PadCipher::new(keys, "storage"),
            authenticator: Authenticator::new(keys, "storage MAC"),
            tree: Tree::new(shape, hasher, SECTOR_BYTES, SECTOR_BYTES),
            sectors,
            per_block,
        }
    }

    pub fn shape(&self) -> &TreeShape {
        &self.tree.shape
    }

    pub fn reserved_sectors(&self) -> u64 {
        self.shape().width(0) + self.shape().nodes()
    }

    /// A sector's CMAC block, and its position there.
    pub fn block_of(&self, lba: u64) -> (Node, usize) {
        (Node::leaf(lba / self.per_block), (lba % self.per_block) as usize)
    }

    /// The sector that holds a block, which is also the block's tag in its cache.
    pub fn home(&self, block: Node) -> u64 {
        match block.level {
            0 => self.sectors + block.index,
            _ => self.sectors + self.shape().width(0) + self.shape().number(block),
        }
    }

    /// The block that a sector holds, unless it holds the program's data.
    pub fn block_at(&self, sector: u64) -> Option<Node> {
        let index = sector.checked_sub(self.sectors).filter(|&n| n < self.reserved_sectors())?;
        let number = index.checked_sub(self.shape().width(0));
        Some(number.map_or(Node::leaf(index), |number| self.shape().numbered(number)))
    }

    pub fn encrypt(&self, k: &mut Kernel, lba: u64, counter: Counter, bytes: &mut Sector) -> Seal {
        self.cipher.encrypt(k, seed(lba, counter), bytes);
        Seal { counter, mac: self.authenticator.mac(seed(lba, counter), bytes) }
    }

    pub fn decrypt(&self, lba: u64, counter: Counter, bytes: &mut Sector) {
        self.cipher.apply(seed(lba, counter), bytes);
    }

    /// The MAC of a ciphertext, and the one that it should have. A sector that was never written
    /// has no stored MAC, and must be the blank one.
    pub fn macs(&self, lba: u64, seal: Seal, ciphertext: &Sector) -> (u64, u64) {
        let mac = |bytes: &Sector| self.authenticator.mac(seed(lba, seal.counter), bytes);
        (mac(ciphertext), if seal.counter.0 == 0 { mac(&self.sector(lba)) } else { seal.mac })
    }
}

impl DiskBoot for Sealer {
    fn sector(&self, lba: u64) -> Sector {
        let mut bytes = ZERO_SECTOR;
        match self.block_at(lba) {
            Some(block) => bytes.copy_from_slice(self.tree.boot_block(block.level)),
            None => self.decrypt(lba, Counter::default(), &mut bytes),
        }
        bytes
    }
}
