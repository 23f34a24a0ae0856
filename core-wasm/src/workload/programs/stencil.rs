//! A 27-point Jacobi stencil over a cube of doubles.

use super::{Array, Iteration, Program, arrays};
use crate::kernel::random::Random;
use crate::memory::LINE_BYTES;

const POINTS_IN_LINE: u64 = LINE_BYTES / 8;
/// 27 loads, as many sums, a store and the loop.
const INSTRUCTIONS_A_POINT: u64 = 58;

#[derive(Clone)]
pub struct Stencil {
    /// The grid that is read, and the one that is written.
    grids: [Array; 2],
    side: u64,
    point: u64,
}

impl Stencil {
    pub fn new(bytes: u64, _: Random) -> Self {
        let (grids, points) = arrays(bytes, [("grid", 8); 2]);
        let side = (1..).take_while(|side: &u64| side.pow(3) <= points).last().unwrap_or(1);
        Self { grids, side, point: 0 }
    }
}

impl Program for Stencil {
    /// One line of points. The cube wraps round at its faces.
    fn iterate(&mut self, out: &mut Iteration) {
        let (side, points) = (self.side, self.side.pow(3));
        let corner = self.point + points - side * side - side;
        for (plane, row) in (0..3).flat_map(|plane| (0..3).map(move |row| (plane, row))) {
            out.load(self.grids[0].at((corner + (plane * side + row) * side) % points), None);
        }
        out.store(self.grids[1].at(self.point), None);
        out.compute(POINTS_IN_LINE * INSTRUCTIONS_A_POINT - 10);
        self.point += POINTS_IN_LINE;
        if self.point >= points {
            self.point = 0;
            self.grids.swap(0, 1);
        }
    }
}
