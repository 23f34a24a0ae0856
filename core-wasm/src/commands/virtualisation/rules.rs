use super::ops::Op;
use crate::memory::design::Access;
use crate::memory::protection::tme::KeyMode;
use crate::scenario::Settings;
use crate::vm::settings::{FLUSH, ZERO};
use crate::vm::{Mapping, Sharing};

/// Which of the rules for a page that changes hands are kept.
#[derive(Clone, Copy)]
pub struct Rules {
    flush: bool,
    zero: bool,
    pub access: Access,
}

impl Rules {
    /// A hypervisor that is not trusted is not trusted to keep them either.
    pub fn new(settings: &Settings) -> Self {
        let access = super::access(settings);
        Self {
            flush: settings.flag(&FLUSH) || access.is_confidential(),
            zero: settings.flag(&ZERO),
            access,
        }
    }

    fn flushing(self, mapping: &Mapping) -> Option<Op> {
        self.flush.then(|| Op::Flush(mapping.physical_lines()))
    }

    pub fn giving(self, mapping: Mapping) -> impl Iterator<Item = Op> {
        let has_owners = self.access.has_owners();
        let is_assigned = has_owners && mapping.sharing == Sharing::Private;
        [
            has_owners.then(|| Op::Reclaim(mapping.physical_lines())),
            self.flushing(&mapping),
            (self.zero || is_assigned).then(|| Op::Zero(mapping.clone())),
            Some(Op::Map(mapping.clone())),
            is_assigned.then_some(Op::Assign(mapping)),
        ]
        .into_iter()
        .flatten()
    }

    pub fn unmapping(self, mapping: Mapping) -> impl Iterator<Item = Op> {
        let releasing = self.access.has_owners().then(|| Op::Release(mapping.clone()));
        [Op::Unmap(mapping)].into_iter().chain(releasing)
    }

    pub fn taking(self, mapping: Mapping) -> impl Iterator<Item = Op> {
        let flushing = self.flushing(&mapping);
        self.unmapping(mapping).chain(flushing)
    }

    /// A private KeyID's lines leave the caches with its key, or its next VM would find them.
    pub fn retiring(self, key_id: u16) -> impl Iterator<Item = Op> {
        let flushing = self.access.is_confidential().then_some(Op::FlushKey(key_id));
        flushing.into_iter().chain([Op::Program(key_id, KeyMode::Platform)])
    }
}
