//! How much flash there is, and which plane serves a logical page.

use super::settings::{BLOCK_PAGES, CLEAN_BELOW, PACKAGES, PLANES, RESERVED};
use crate::scenario::Settings;

/// Planes are numbered across the packages: plane `n` lies in package `n % packages`.
#[derive(Clone, Copy)]
pub struct Geometry {
    pub packages: u64,
    /// In the whole drive.
    pub planes: u64,
    /// In a plane, as are the counts of blocks below.
    pub blocks: u64,
    pub block_pages: u64,
    /// How many blocks the logical pages would fill.
    pub data_blocks: u64,
    /// Cleaning keeps this many free.
    pub least_free: u64,
}

impl Geometry {
    pub fn new(settings: &Settings, logical_pages: u64) -> Self {
        let packages = settings.whole(&PACKAGES);
        let planes = packages * settings.whole(&PLANES);
        let block_pages = settings.whole(&BLOCK_PAGES);
        let plane_pages = logical_pages.div_ceil(planes);
        let data_blocks = plane_pages.div_ceil(block_pages);
        let wanted = plane_pages as f64 / block_pages as f64 / (1.0 - settings.quantity(&RESERVED));
        let wanted = (wanted - 1e-6).ceil() as u64;
        let least_free = ((wanted as f64 * settings.quantity(&CLEAN_BELOW)) as u64).max(1);
        // One block more than these, and the emptiest full block always has a stale page.
        let blocks = wanted.max(data_blocks + least_free + 1);
        Self { packages, planes, blocks, block_pages, data_blocks, least_free }
    }

    /// Physical pages in a plane.
    pub fn plane_pages(&self) -> u64 {
        self.blocks * self.block_pages
    }

    pub fn pages(&self) -> u64 {
        self.planes * self.plane_pages()
    }

    pub fn package_of(&self, plane: u64) -> u64 {
        plane % self.packages
    }
}
