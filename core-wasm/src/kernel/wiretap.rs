use super::{Fingerprint, Time};
use memchr::memmem;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Where and when a text first crossed a bus.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub bus: &'static str,
    pub time: Time,
}

/// One encryption in counter mode.
#[derive(Clone)]
pub struct PadUse {
    pub seed: u128,
    pub plaintext: Rc<[u8]>,
    pub ciphertext: Rc<[u8]>,
}

/// A data line on the memory bus.
#[derive(Clone, PartialEq)]
pub struct Crossing {
    pub line: u64,
    pub is_write: bool,
    pub bytes: Rc<[u8]>,
}

#[derive(Clone, Default)]
struct Pads {
    /// By key and seed.
    first_uses: FxHashMap<(u64, u128), PadUse>,
    repeats: Vec<[PadUse; 2]>,
}

/// A probe on every off-chip bus. The script is known before it runs, so the probe watches for
/// the texts that `scan` will ask about instead of keeping all that crosses.
#[derive(Clone, Default)]
pub struct Wiretap {
    watched: Vec<(Rc<[u8]>, Option<Sighting>)>,
    /// Kept only if someone asks.
    pads: Option<Rc<Pads>>,
    /// Kept only while someone has put a list here.
    pub crossings: Option<Vec<Crossing>>,
}

impl Wiretap {
    pub fn watch(&mut self, text: &[u8]) {
        self.watched.push((text.into(), None));
    }

    /// Every engine that puts bytes on a bus calls this.
    #[inline(always)]
    pub fn carry(&mut self, bus: &'static str, time: Time, bytes: &[u8]) {
        if !self.watched.is_empty() {
            self.search(bus, time, bytes);
        }
    }

    #[inline(never)]
    fn search(&mut self, bus: &'static str, time: Time, bytes: &[u8]) {
        for (text, sighting) in &mut self.watched {
            if sighting.is_none() && memmem::find(bytes, text).is_some() {
                *sighting = Some(Sighting { bus, time });
            }
        }
    }

    #[inline(always)]
    pub fn log(&mut self, line: u64, is_write: bool, bytes: &[u8]) {
        if let Some(crossings) = &mut self.crossings {
            std::hint::cold_path();
            crossings.push(Crossing { line, is_write, bytes: bytes.into() });
        }
    }

    pub fn watch_pads(&mut self) {
        self.pads.get_or_insert_default();
    }

    #[inline(always)]
    pub fn watches_pads(&self) -> bool {
        self.pads.is_some()
    }

    pub fn note_pad(&mut self, key: u64, used: PadUse) {
        let Some(pads) = self.pads.as_mut().map(Rc::make_mut) else { return };
        match pads.first_uses.get(&(key, used.seed)) {
            Some(first) => pads.repeats.push([first.clone(), used]),
            None => drop(pads.first_uses.insert((key, used.seed), used)),
        }
    }

    /// Each use of a pad but its first, after that first.
    pub fn repeated_pads(&self) -> &[[PadUse; 2]] {
        self.pads.as_ref().map_or(&[], |pads| &pads.repeats)
    }

    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        self.watched.iter().for_each(|(_, sighting)| hasher.add(sighting.is_some()));
        hasher.add_set(self.pads.iter().flat_map(|pads| pads.first_uses.keys()));
        hasher.add(self.repeated_pads().is_empty());
    }

    pub fn sighting(&self, text: &[u8]) -> Option<Sighting> {
        self.watched.iter().find(|(watched, _)| **watched == *text)?.1
    }
}
