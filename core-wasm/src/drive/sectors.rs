//! Sectors, and the pages that group them.

use crate::crypto::Xts;
use crate::kernel::Divisor;
use std::rc::Rc;

pub const SECTOR_BYTES: u64 = 512;
pub type Sector = [u8; SECTOR_BYTES as usize];
pub const ZERO_SECTOR: Sector = [0; SECTOR_BYTES as usize];

/// What a sector holds, as the host would read it, until it is first written.
pub trait DiskBoot {
    /// The same bytes on every call, at no simulated cost.
    fn sector(&self, lba: u64) -> Sector;
}

/// Bytes in the buffer or on the medium, with the LBA that a real drive keeps beside them.
/// A sector with none is untouched or, in `timing`, zeros.
#[derive(Clone)]
pub struct Kept {
    pub lba: u64,
    pub bytes: Rc<Sector>,
}

impl Kept {
    pub fn new(lba: u64, bytes: &Sector) -> Self {
        Self { lba, bytes: Rc::new(*bytes) }
    }

    pub fn encrypt(&mut self, cipher: Option<&Xts>) {
        if let Some(cipher) = cipher {
            cipher.encrypt(self.lba, Rc::<Sector>::make_mut(&mut self.bytes));
        }
    }

    pub fn decrypted(&self, cipher: Option<&Xts>) -> Sector {
        let mut bytes = *self.bytes;
        if let Some(cipher) = cipher {
            cipher.decrypt(self.lba, &mut bytes);
        }
        bytes
    }
}

/// Some sectors of one logical page: bit `n` of `mask` is the sector `first + n`.
#[derive(Clone, Copy)]
pub struct Piece {
    pub page: u64,
    pub first: u64,
    pub mask: u64,
}

impl Piece {
    pub fn count(self) -> u64 {
        self.mask.count_ones().into()
    }

    pub fn only(self, mask: u64) -> Self {
        Self { mask: self.mask & mask, ..self }
    }

    pub fn holds(self, lba: u64) -> bool {
        lba.checked_sub(self.first)
            .is_some_and(|offset| offset < 64 && self.mask >> offset & 1 == 1)
    }

    pub fn lowest(self) -> u64 {
        self.first + u64::from(self.mask.trailing_zeros())
    }

    pub fn lbas(self) -> impl Iterator<Item = u64> {
        let mut left = self;
        std::iter::from_fn(move || {
            let lba = (left.mask != 0).then(|| left.lowest())?;
            left.mask &= left.mask - 1;
            Some(lba)
        })
    }
}

/// How many sectors make a page: from 1 to 64.
#[derive(Clone, Copy)]
pub struct Paging(Divisor);

impl Paging {
    pub fn new(sectors: u64) -> Self {
        Self(Divisor::new(sectors.clamp(1, 64)))
    }

    pub fn sectors(self) -> u64 {
        self.0.get()
    }

    pub fn whole(self, page: u64) -> Piece {
        Piece { page, first: page * self.sectors(), mask: u64::MAX >> (64 - self.sectors()) }
    }

    pub fn single(self, lba: u64) -> Piece {
        self.whole(self.0.quotient(lba)).only(1 << self.0.remainder(lba))
    }

    /// A run of sectors, cut at the pages' edges.
    #[inline]
    pub fn pieces(self, lba: u64, count: u64) -> impl Iterator<Item = Piece> {
        let (mut page, mut offset, mut left) = (self.0.quotient(lba), self.0.remainder(lba), count);
        std::iter::from_fn(move || {
            let length = left.min(self.sectors() - offset);
            (length > 0).then(|| {
                let piece = self.whole(page).only(u64::MAX >> (64 - length) << offset);
                (page, offset, left) = (page + 1, 0, left - length);
                piece
            })
        })
    }
}
