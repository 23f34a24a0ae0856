use super::Time;
use memchr::memmem;
use std::rc::Rc;

/// Where and when a text first crossed a bus.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub bus: &'static str,
    pub time: Time,
}

/// A probe on every off-chip bus. The script is known before it runs, so the probe watches for
/// the texts that `scan` will ask about instead of keeping all that crosses.
#[derive(Clone, Default)]
pub struct Wiretap {
    watched: Vec<(Rc<[u8]>, Option<Sighting>)>,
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

    pub fn sighting(&self, text: &[u8]) -> Option<Sighting> {
        self.watched.iter().find(|(watched, _)| **watched == *text)?.1
    }
}
