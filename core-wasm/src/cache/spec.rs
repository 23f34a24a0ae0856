use crate::kernel::text::size;
use crate::protocol::{Choice, DataKind, Problem};
use crate::scenario::{Setting, Settings};

pub static REPLACEMENT: Setting = Setting::new(
    "cache.replacement",
    "Replacement",
    "lru",
    "Which block of a full set leaves, in every cache.",
)
.choices(|| {
    vec![
        Choice {
            value: "lru",
            label: "Least recently used",
            help: "The block unused for longest.",
        },
        Choice { value: "fifo", label: "First in, first out", help: "The block that came first." },
        Choice { value: "random", label: "Random", help: "Any block, by a fixed sequence." },
    ]
});

/// One of the machine's caches: its names and its two settings.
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
}

impl CacheSpec {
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
