//! The parts, and their settings.

use super::PROTECTION;
pub use super::access::{ACCESS, ALIAS_CHECK, DISCARD};
use super::counters::{MAJOR_BITS, SEALED_BYTES, WIDEST_NODE_MINOR};
use crate::memory::settings::HORUS_TABLE;
use crate::scenario::{Setting, SettingGroup, Settings, choices};

const HORUS_BACKGROUND: &str = "Horus, §II";
const MORPHABLE: &str = "Morphable Counters, §II and §III";
const AMNT: &str = "A Midsummer Night's Tree, §2";

choices! {
    pub enum Cipher {
        None = ("none", "None", "Memory holds plaintext, with no MAC or tree."),
        Counter = ("counter", "Counter mode", "XOR with a pad that AES makes from a counter."),
        Xts = ("xts", "XTS", "AES on the data itself, tweaked by its address. It has no counters, and so no tree."),
        Xex = ("xex", "XEX", "As XTS, but a tweak is the XOR of a secret constant for each bit of the address."),
    }
}

choices! {
    pub enum Packing {
        Split = ("split", "Split", "One 64-bit major counter, and a short minor for each."),
        Monolithic = ("monolithic", "Monolithic", "At most eight long counters, which never overflow."),
        Morphable = ("morphable", "Morphable", "Wide minors while few are in use, and then short ones over two bases."),
    }
}

choices! {
    pub enum MacPlace {
        Separate = ("separate", "Blocks of their own", "They need requests, and a cache."),
        Ecc = ("ecc", "In the ECC bits", "Each travels with its line, in an 8 B sideband."),
    }
}

choices! {
    pub enum TreeKind {
        None = ("none", "None", "Nothing on chip says what is fresh."),
        Hashes = ("hashes", "Hashes", "A node holds its children's hashes."),
        Counters = ("counters", "Counters", "A node counts its children's writes, and each child has a MAC under its count."),
    }
}

choices! {
    pub enum Update {
        Eager = ("eager", "Eager", "Every write updates its whole path and the root."),
        Lazy = ("lazy", "Lazy", "A parent is updated when its dirty child is evicted."),
    }
}

choices! {
    pub enum RootPlace {
        OnChip = ("on-chip", "On chip", "In a register, out of the attacker's reach."),
        InMemory = ("in-memory", "In memory", "Beside the tree, where it can be rolled back with it."),
    }
}

choices! {
    pub enum Verify {
        BeforeUse = ("before-use", "Before use", "The core waits for every check."),
        Speculative = ("speculative", "Speculative", "The core gets a line once it is decrypted, and the checks follow."),
    }
}

choices! {
    pub enum Persistence {
        None = ("none", "None", "Metadata reaches memory only when it is evicted."),
        Strict = ("strict", "Strict", "Each write takes its MAC, its counter and its whole path along."),
        Leaf = ("leaf", "Leaf", "Each write takes its MAC and counter along, and recovery rebuilds the tree."),
        Triad = ("triad", "Triad-NVM", "As leaf, with the lowest levels of the tree too."),
        Osiris = ("osiris", "Osiris", "A counter goes along every few writes, and recovery guesses the rest."),
        Anubis = ("anubis", "Anubis", "A table in memory shadows the metadata caches, and recovery mends only what it lists."),
    }
}

pub static CIPHER: Setting =
    Setting::new("memory.cipher", "Cipher", "counter", "How a line is encrypted.").of::<Cipher>();
pub static MULTI_KEY: Setting = Setting::new(
    "memory.multi_key",
    "Many keys",
    "false",
    "An address carries a KeyID, which picks its key.",
)
.when(is_tweaked);
pub static PAD_ADDRESS: Setting = Setting::new(
    "memory.pad.address",
    "Address in the pad",
    "true",
    "Without it, lines with equal counters share a pad.",
)
.when(has_counters);
pub static PAD_COUNTER: Setting = Setting::new(
    "memory.pad.counter",
    "Counter in the pad",
    "true",
    "Without it, every write of a line has the same pad.",
)
.when(has_counters);

pub static COUNTERS: Setting = Setting::new(
    "memory.counters.kind",
    "Counters",
    "split",
    "How a 64 B block holds its lines' counters.",
)
.of::<Packing>()
.source(HORUS_BACKGROUND)
.when(has_counters);
pub static PER_BLOCK: Setting = Setting::new(
    "memory.counters.per_block",
    "Lines to a counter block",
    "64",
    "How many lines share a major counter.",
)
.count(1, 512 - MAJOR_BITS as u64)
.source(HORUS_BACKGROUND)
.when(|settings| {
    has_counters(settings) && settings.pick::<Packing>(&COUNTERS) != Packing::Monolithic
});
pub static MINOR_BITS: Setting = Setting::new(
    "memory.counters.minor_bits",
    "Minor counter bits",
    "7",
    "An overflow re-encrypts all lines of the block.",
)
.count(1, 16)
.source(HORUS_BACKGROUND)
.when(is_split);

pub static MACS: Setting = Setting::new(
    "memory.mac.enabled",
    "MAC",
    "true",
    "Each line is stored with a keyed hash, which a read checks. Under XTS and XEX it lies in the ECC bits.",
)
.when(encrypts);
pub static MAC_BITS: Setting = Setting::new("memory.mac.bits", "MAC bits", "64", "A block holds more of a shorter MAC, in 1, 2, 4 or 8 bytes each. A guess passes once in 2^bits tries.")
    .count(1, 64)
    .when(has_macs);
pub static MAC_PLACE: Setting = Setting::new(
    "memory.mac.place",
    "Place of the MACs",
    "separate",
    "Where the lines' MACs are kept.",
)
.of::<MacPlace>()
.source("Synergy, §III")
.when(has_counted_macs);
pub static MAC_ADDRESS: Setting = Setting::new(
    "memory.mac.address",
    "Address in the MAC",
    "true",
    "Without it, a line is valid at any address.",
)
.when(has_macs);
pub static MAC_COUNTER: Setting = Setting::new(
    "memory.mac.counter",
    "Counter in the MAC",
    "true",
    "Without it, an old line is valid under a new counter.",
)
.when(has_counted_macs);
pub static PARITY: Setting = Setting::new("memory.parity", "Parity", "false", "A parity word for each line. If a MAC fails, each chip's word is rebuilt in turn until it passes.")
    .source("Synergy, §III")
    .when(has_counted_macs);

pub static TREE: Setting =
    Setting::new("memory.tree.kind", "Tree", "hashes", "What ties the counters to a root.")
        .of::<TreeKind>()
        .when(has_counters);
pub static UPDATE: Setting = Setting::new(
    "memory.tree.update",
    "Tree update",
    "eager",
    "When a change reaches the nodes above it.",
)
.of::<Update>()
.source(HORUS_BACKGROUND)
.primary()
.when(has_tree);
pub static ARITY: Setting = Setting::new(
    "memory.tree.arity",
    "Tree arity",
    "8",
    "A node's children. More than eight hashes take several lines, but counters always fit in one.",
)
.count(2, 128)
.source(HORUS_TABLE)
.when(has_tree);
pub static UPPER_ARITY: Setting = Setting::new(
    "memory.tree.upper_arity",
    "Arity above level 1",
    "same",
    "Higher nodes are written more often, so VAULT gives them fewer and longer counters.",
)
.count(2, 128)
.or_word("same")
.source(MORPHABLE)
.when(has_counter_tree);
pub static NODES: Setting = Setting::new(
    "memory.tree.counters",
    "Counters in a node",
    "split",
    "How a node holds its children's counters.",
)
.of::<Packing>()
.source(MORPHABLE)
.when(has_counter_tree);
pub static NODE_MINOR_BITS: Setting = Setting::new(
    "memory.tree.minor_bits",
    "Minor bits in a node",
    "fill",
    "An overflow gives every child a new MAC. `fill` uses the node's room.",
)
.count(1, WIDEST_NODE_MINOR)
.or_word("fill")
.when(|settings| has_counter_tree(settings) && settings.pick::<Packing>(&NODES) == Packing::Split);
pub static OVER_DATA: Setting = Setting::new(
    "memory.tree.over_data",
    "Tree over the data",
    "false",
    "The MAC blocks are leaves too, as in a plain Merkle tree.",
)
.when(has_tree);
pub static ROOT: Setting =
    Setting::new("memory.tree.root", "Root", "on-chip", "Where the tree's root is kept.")
        .of::<RootPlace>()
        .when(has_tree);
pub static VERIFY: Setting = Setting::new(
    "memory.verify",
    "Checks",
    "before-use",
    "Whether the core waits for a line's checks.",
)
.of::<Verify>()
.when(|settings| has_counted_macs(settings) || has_tree(settings));

pub static PERSISTENCE: Setting = Setting::new(
    "memory.persistence",
    "Persistence",
    "none",
    "How metadata outlasts a power cut, if no battery saves the caches.",
)
.of::<Persistence>()
.source(AMNT)
.when(|settings| has_counters(settings) && !settings.flag(&WRITE_THROUGH));
pub static TRIAD_LEVELS: Setting = Setting::new(
    "memory.triad.levels",
    "Levels persisted",
    "2",
    "How many levels of nodes go to memory with each write.",
)
.count(1, 40)
.when(|settings| persists(settings, Persistence::Triad));
pub static STOP_LOSS: Setting = Setting::new(
    "memory.osiris.stop_loss",
    "Stop-loss",
    "4",
    "A counter block goes to memory when one of its counters reaches a multiple of this.",
)
.count(1, 64)
.when(guesses_counters);
pub static WRITE_THROUGH: Setting = Setting::new(
    "memory.metadata.write_through",
    "Write metadata through",
    "false",
    "Makes persistence strict, whatever `memory.persistence` says.",
)
.when(has_counters);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Memory protection",
    manual: "memory",
    settings: &[
        &PROTECTION,
        &CIPHER,
        &MULTI_KEY,
        &PAD_ADDRESS,
        &PAD_COUNTER,
        &COUNTERS,
        &PER_BLOCK,
        &MINOR_BITS,
        &MACS,
        &MAC_BITS,
        &MAC_PLACE,
        &MAC_ADDRESS,
        &MAC_COUNTER,
        &PARITY,
        &TREE,
        &UPDATE,
        &ARITY,
        &UPPER_ARITY,
        &NODES,
        &NODE_MINOR_BITS,
        &OVER_DATA,
        &ROOT,
        &VERIFY,
        &PERSISTENCE,
        &TRIAD_LEVELS,
        &STOP_LOSS,
        &WRITE_THROUGH,
        &ACCESS,
        &DISCARD,
        &ALIAS_CHECK,
    ],
    check: super::check::check,
};

pub fn has_counters(settings: &Settings) -> bool {
    settings.pick::<Cipher>(&CIPHER) == Cipher::Counter
}

pub fn is_split(settings: &Settings) -> bool {
    has_counters(settings) && settings.pick::<Packing>(&COUNTERS) == Packing::Split
}

pub fn is_tweaked(settings: &Settings) -> bool {
    matches!(settings.pick(&CIPHER), Cipher::Xts | Cipher::Xex)
}

fn encrypts(settings: &Settings) -> bool {
    settings.pick::<Cipher>(&CIPHER) != Cipher::None
}

pub(super) fn has_macs(settings: &Settings) -> bool {
    encrypts(settings) && settings.flag(&MACS)
}

fn has_counted_macs(settings: &Settings) -> bool {
    has_counters(settings) && settings.flag(&MACS)
}

pub fn has_mac_blocks(settings: &Settings) -> bool {
    has_counted_macs(settings) && settings.pick::<MacPlace>(&MAC_PLACE) == MacPlace::Separate
}

pub fn has_tree(settings: &Settings) -> bool {
    has_counters(settings) && settings.pick::<TreeKind>(&TREE) != TreeKind::None
}

pub(super) fn has_counter_tree(settings: &Settings) -> bool {
    has_counters(settings) && settings.pick::<TreeKind>(&TREE) == TreeKind::Counters
}

fn persists(settings: &Settings, how: Persistence) -> bool {
    settings.applies(&PERSISTENCE) && settings.pick::<Persistence>(&PERSISTENCE) == how
}

/// Anubis mends the counters under a tree of hashes as Osiris does.
pub fn guesses_counters(settings: &Settings) -> bool {
    persists(settings, Persistence::Osiris)
        || persists(settings, Persistence::Anubis) && !has_counter_tree(settings)
}

/// The bits that a block has for minor counters, beside its major and any MAC of its own.
pub(super) fn minor_room(settings: &Settings) -> u64 {
    ((if has_counter_tree(settings) { SEALED_BYTES * 8 } else { 512 }) - MAJOR_BITS) as u64
}
