//! The inner loops of five memory-bound programs. Each walks the arrays that the real one would,
//! over data that is computed when it is wanted. The instruction counts are our estimates of
//! compiled code, and an access to the line just touched counts as one of them.

mod graph;
mod stencil;
mod tables;

pub use graph::{Bfs, PageRank};
pub use stencil::Stencil;
pub use tables::{Join, KeyValue};

use crate::memory::{LINE_BYTES, LineAddr};
use dyn_clone::DynClone;

/// The most accesses in one iteration.
pub const LONGEST: usize = 64;

/// An endless loop that computes its addresses. A clone goes on with the same accesses.
pub trait Program: DynClone {
    /// Adds the accesses of the loop's next iteration, of which there is at least one.
    fn iterate(&mut self, out: &mut Iteration);
}

dyn_clone::clone_trait_object!(Program);

#[derive(Clone, Copy)]
pub struct Touch {
    pub line: LineAddr,
    pub is_store: bool,
    /// The array that it is in.
    pub array: &'static str,
    /// The earlier load of its iteration that gives its address.
    pub needs: Option<Loaded>,
    /// How many other instructions follow it.
    pub then: u64,
}

/// A load, by its position in its iteration.
#[derive(Clone, Copy)]
pub struct Loaded(pub u8);

#[derive(Clone, Default)]
pub struct Iteration {
    pub touches: Vec<Touch>,
}

impl Iteration {
    fn touch(&mut self, (array, line): Element, is_store: bool, needs: Option<Loaded>) -> Loaded {
        match self.touches.last_mut() {
            Some(last) if last.line == line && last.is_store >= is_store => last.then += 1,
            _ => self.touches.push(Touch { line, is_store, array, needs, then: 0 }),
        }
        Loaded(self.touches.len() as u8 - 1)
    }

    fn load(&mut self, element: Element, needs: Option<Loaded>) -> Loaded {
        self.touch(element, false, needs)
    }

    fn store(&mut self, element: Element, needs: Option<Loaded>) {
        self.touch(element, true, needs);
    }

    fn compute(&mut self, instructions: u64) {
        self.touches.last_mut().into_iter().for_each(|last| last.then += instructions);
    }
}

/// An array's name, and a line of it.
type Element = (&'static str, LineAddr);

#[derive(Clone, Copy)]
struct Array {
    name: &'static str,
    start: u64,
    element_bytes: u64,
}

impl Array {
    fn at(self, index: u64) -> Element {
        self.byte(index, 0)
    }

    fn byte(self, index: u64, offset: u64) -> Element {
        (self.name, LineAddr::holding(self.start + index * self.element_bytes + offset))
    }
}

/// The least footprint that holds every program's arrays.
pub const LEAST_BYTES: u64 = 2048;

/// Arrays of one length, each from the start of a line, that fill `bytes`; and that length.
fn arrays<const N: usize>(bytes: u64, elements: [(&'static str, u64); N]) -> ([Array; N], u64) {
    let each: u64 = elements.iter().map(|element| element.1).sum();
    let (length, mut free) = ((bytes - N as u64 * LINE_BYTES) / each, 0);
    let arrays = elements.map(|(name, element_bytes)| {
        let start = free;
        free += (length * element_bytes).next_multiple_of(LINE_BYTES);
        Array { name, start, element_bytes }
    });
    (arrays, length)
}

/// A number that looks random, and is the same each time that it is asked for.
fn mixed(key: u64, number: u64) -> u64 {
    siphasher::sip::SipHasher13::new_with_keys(key, 0).hash(&number.to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::random::rng;

    #[test]
    fn every_program_stays_in_its_footprint_and_needs_only_earlier_loads() {
        for bytes in [LEAST_BYTES, 8192, 1 << 20] {
            let random = || rng(1, "test", 0);
            let programs: [Box<dyn Program>; 5] = [
                Box::new(Bfs::new(bytes, random())),
                Box::new(PageRank::new(bytes, random())),
                Box::new(Stencil::new(bytes, random())),
                Box::new(Join::new(bytes, random())),
                Box::new(KeyValue::new(bytes, random())),
            ];
            for mut program in programs {
                for _ in 0..3000 {
                    let mut out = Iteration::default();
                    program.iterate(&mut out);
                    assert!((1..=LONGEST).contains(&out.touches.len()));
                    for (position, touch) in out.touches.iter().enumerate() {
                        assert!(touch.line.0 < bytes / LINE_BYTES, "{}", touch.array);
                        assert!(touch.needs.is_none_or(|load| usize::from(load.0) < position));
                    }
                }
            }
        }
    }
}
