//! The events of the metadata caches and the tree.

use super::{Advance, Meta};
use crate::cache::{Cache, Slot};
use crate::kernel::Draft;
use crate::kernel::text::{capitalised, digest_pair, short_digest};
use crate::memory::parts::{CONTROLLER, HASH, ROOT};
use crate::memory::{Block, Layout};
use crate::protocol::{DataKind, Operand, Place};
use std::fmt;

/// The block that an event is about.
pub struct Subject<'a> {
    pub layout: &'a Layout,
    pub block: Block,
    pub meta: Meta,
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.layout.describe(self.block))
    }
}

impl Subject<'_> {
    fn name(&self) -> String {
        self.layout.name(self.block)
    }

    fn place(&self) -> Place {
        self.layout.place(self.block)
    }

    fn data(&self) -> DataKind {
        self.block.region.info().data
    }

    fn event(&self, at: Place, data: DataKind, caption: String) -> Draft {
        Draft::new(at, data, capitalised(&caption)).block(self.place()).label(self.name())
    }

    pub fn hit(&self, cache: &Cache, slot: Slot, for_check: bool) -> Draft {
        let why = if for_check {
            "what is on chip is trusted, so the check can end here"
        } else {
            "a hit, which saves a memory read"
        };
        let caption = format!("{self} is in the {}: {why}.", cache.spec.name);
        self.event(cache.place(slot), self.data(), caption).label("hit")
    }

    pub fn miss(&self, cache: &Cache, for_check: bool) -> Draft {
        let need = match self.meta {
            Meta::Counter(_) => "the pad needs",
            Meta::Mac(_) => "the line's MAC is in",
            Meta::Node(_) if for_check => "the check needs",
            Meta::Node(_) => "the update belongs in",
        };
        let caption =
            format!("{need} {self}, which is not in the {} and must be fetched.", cache.spec.name);
        self.event(Place::part(cache.spec.part), self.data(), caption).label("miss")
    }

    pub fn filled(&self, cache: &Cache, slot: Slot, checked: bool) -> Draft {
        let how = if checked {
            "has passed its check, so it is trusted and kept"
        } else {
            "is kept for next time"
        };
        let caption = format!("{self} {how} in the {}.", cache.spec.name);
        self.event(cache.place(slot), self.data(), caption).from(CONTROLLER)
    }

    pub fn recalled(&self, cache: &Cache, slot: Slot) -> Draft {
        let caption = format!(
            "{self} was just evicted but has not left the chip, so it returns to the {}.",
            cache.spec.name
        );
        self.event(cache.place(slot), self.data(), caption).from(CONTROLLER)
    }

    pub fn evicted(&self, cache: &Cache, slot: Slot, dirty: bool, why: &str) -> Draft {
        let fate = if dirty {
            "dirty, so it must be written back"
        } else {
            "clean, so it is just dropped"
        };
        let caption = format!("{self} leaves the {} {why}; it is {fate}.", cache.spec.name);
        if dirty {
            self.event(CONTROLLER, self.data(), caption).from(cache.place(slot))
        } else {
            self.event(cache.place(slot), self.data(), caption)
        }
    }

    /// `parent` is None for the top node, and `trusted` is where the parent lies if on chip.
    pub fn checked(
        &self,
        parent: Option<Self>,
        trusted: Option<&Place>,
        computed: u64,
        expected: u64,
    ) -> Draft {
        let (ours, theirs) = digest_pair(computed, expected);
        let holder = parent.as_ref().map_or("the root".into(), Subject::name);
        let caption = match (computed == expected, &parent, trusted) {
            (true, _, Some(_)) => format!(
                "{self} hashes to {ours}, as {holder} on chip says: all below it is genuine and fresh."
            ),
            (true, None, None) => format!(
                "the top node hashes to {ours}, as the root says; but that root came from memory too, and nothing checks it."
            ),
            (false, None, None) => {
                format!("the top node hashes to {ours}, but the root in memory is {theirs}.")
            }
            (true, _, None) => format!(
                "{self} hashes to {ours}, as {holder} says; but {holder} came from memory too, so it is checked next."
            ),
            (false, None, _) => format!(
                "the top node hashes to {ours}, but the root, which never left the chip, is {theirs}: memory is not as the chip left it."
            ),
            (false, Some(_), _) => format!(
                "{self} hashes to {ours}, but its parent {holder} says {theirs}: one of them is not as the chip left it."
            ),
        };
        let subject = format!("{} against {holder}", capitalised(&self.to_string()));
        self.event(trusted.cloned().unwrap_or(HASH), DataKind::Tree, caption)
            .from(if trusted.is_some() { HASH } else { CONTROLLER })
            .label(ours)
            .check(subject, computed, expected)
    }

    pub fn detached(&self, hash: u64) -> Draft {
        let hash = short_digest(hash);
        let caption = format!(
            "a parent that failed its check cannot take the new hash of {self}, so {hash} stays on chip, beside the root."
        );
        self.event(ROOT, DataKind::Tree, caption).from(HASH).label(hash)
    }

    pub fn checked_detached(&self, computed: u64, expected: u64) -> Draft {
        let (ours, theirs) = digest_pair(computed, expected);
        let caption = if computed == expected {
            format!("{self} hashes to {ours}, as the hash kept for it on chip says.")
        } else {
            format!("{self} hashes to {ours}, but the hash kept for it on chip is {theirs}.")
        };
        let subject = format!("{} against its hash on chip", capitalised(&self.to_string()));
        self.event(ROOT, DataKind::Tree, caption)
            .from(HASH)
            .label(ours)
            .check(subject, computed, expected)
    }

    pub fn hashed_into(&self, parent: Self, slot: Place, hash: u64, lazy: bool) -> Draft {
        let hash = short_digest(hash);
        let caption = if lazy {
            format!(
                "only now that {self} leaves the chip does its hash, {hash}, go into {}: a lazy update.",
                parent.name()
            )
        } else {
            format!(
                "{self} has changed, so its new hash, {hash}, goes into its parent {}.",
                parent.name()
            )
        };
        parent.event(slot, DataKind::Tree, caption).from(HASH).label(hash)
    }

    pub fn hashed_into_root(&self, hash: u64, is_on_chip: bool) -> Draft {
        let hash = short_digest(hash);
        let (at, fate) = match is_on_chip {
            true => (ROOT, "into the root register, where no attacker can reach it"),
            false => {
                (CONTROLLER, "to the root in memory, where an attacker can put an old one back")
            }
        };
        self.event(at, DataKind::Tree, format!("The top node's new hash, {hash}, goes {fate}."))
            .from(HASH)
            .label(hash)
    }

    /// `above` is its counter in a counter tree.
    pub fn seal_checked(&self, above: &Operand, computed: u64, expected: u64) -> Draft {
        let ((ours, theirs), counter) =
            (digest_pair(computed, expected), above.text.as_deref().unwrap_or(""));
        let caption = match computed == expected {
            true => format!(
                "under its {}, {counter}, {self} has the MAC {ours} that it came with.",
                above.name
            ),
            false => format!(
                "under its {}, {counter}, {self} would have the MAC {ours}, but it came with {theirs}: it is forged or out of date.",
                above.name
            ),
        };
        let subject = format!("{} against its own MAC", capitalised(&self.to_string()));
        self.event(HASH, DataKind::Tree, caption)
            .from(CONTROLLER)
            .label(ours)
            .check(subject, computed, expected)
    }

    pub fn sealed(&self, above: &Operand, mac: u64) -> Draft {
        let (mac, counter) = (short_digest(mac), above.text.as_deref().unwrap_or(""));
        let caption = format!(
            "{self} has changed, so its {} goes up to {counter}, and it gets the MAC {mac} under that.",
            above.name
        );
        let holder = above.home.as_ref().filter(|home| self.layout.block_at(&home.place).is_none());
        self.event(holder.map_or(CONTROLLER, |home| home.place.clone()), DataKind::Tree, caption)
            .from(HASH)
            .label(format!("counter {counter}"))
    }

    pub fn overflowed(&self, slot: Place, advance: &Advance, children: usize) -> Draft {
        let caption = format!(
            "a counter in {self} has no room beyond {}, so all that share it move on to {}, and {children} children need new MACs.",
            advance.before, advance.after
        );
        self.event(slot, DataKind::Tree, caption).label("overflow")
    }

    pub fn prefetched(&self) -> Draft {
        self.event(
            CONTROLLER,
            self.data(),
            format!("nobody has asked for {self} yet, but it comes next, so it is prefetched."),
        )
    }

    pub fn shadowed(&self, slot: Place, is_whole: bool) -> Draft {
        let what = if is_whole { "a copy of it" } else { "its name" };
        let caption = format!(
            "{self} is now ahead of memory, so {what} goes to this slot's entry in the shadow table."
        );
        self.event(slot, self.data(), caption).label("shadow")
    }

    pub fn reloaded(&self, cache: &Cache, slot: Slot) -> Draft {
        let caption = format!(
            "{self} goes back into the {}, dirty, as it was before the cut.",
            cache.spec.name
        );
        self.event(cache.place(slot), self.data(), caption)
    }
}
