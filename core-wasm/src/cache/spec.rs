use crate::kernel::text::size;
use crate::protocol::{Choice, DataKind, Problem};
use crate::scenario::{Choices, Setting, Settings, choices};

choices! {
    pub enum Replacement {
        Lru = ("lru", "Least recently used", "The block unused for longest."),
        Fifo = ("fifo", "First in, first out", "The block that came first."),
        Random = ("random", "Random", "Any block, by a fixed sequence."),
    }
}

pub static REPLACEMENT: Setting = Setting::new(
    "cache.replacement",
    "Replacement",
    "lru",
    "Which block of a full set leaves, in every cache that has no policy of its own.",
)
.of::<Replacement>();

const COMMON: Choice =
    Choice { value: "common", label: "As the others", help: "As `cache.replacement` says." };

/// One cache's own policy.
pub const fn replacement_setting(key: &'static str, label: &'static str) -> Setting {
    Setting::new(key, label, COMMON.value, "Which block of a full set leaves this cache.")
        .choices(|| [COMMON].into_iter().chain(Replacement::ALL.iter().map(|own| own.1)).collect())
}

/// One of the machine's caches: its names and its settings.
pub struct CacheSpec {
    /// Its part on the stage.
    pub part: &'static str,
    pub label: &'static str,
    /// Its name inside a sentence.
    pub name: &'static str,
    pub data: DataKind,
    /// Its metrics take this key's prefix.
    pub size: &'static Setting,
    pub ways: &'static Setting,
    pub replacement: &'static Setting,
}

impl CacheSpec {
    pub(super) fn policy(&self, settings: &Settings) -> Replacement {
        let is_common = settings.choice(self.replacement) == COMMON.value;
        settings.pick(if is_common { &REPLACEMENT } else { self.replacement })
    }

    pub fn check(&self, settings: &Settings, block_bytes: usize) -> Result<(), Problem> {
        let (bytes, ways) = (settings.whole(self.size), settings.whole(self.ways));
        let set_bytes = ways * block_bytes as u64;
        if !settings.applies(self.size) || bytes.is_multiple_of(set_bytes) {
            return Ok(());
        }
        let cause = format!(
            "The {} cannot have {}: with `{}` = {ways} and {block_bytes} B blocks, a set takes {}, and sets come whole.",
            self.name,
            size(bytes),
            self.ways.key,
            size(set_bytes),
        );
        Err(self.size.refuse(cause, &size((bytes / set_bytes).max(1) * set_bytes)))
    }
}
