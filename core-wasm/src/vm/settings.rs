//! The hypervisor's settings. All but the page size are also options of its commands.

use crate::kernel::text::size;
use crate::memory::protection::tme::settings::MOST_KEY_ID_BITS;
use crate::memory::{LINE_BYTES, PAGE_BYTES};
use crate::protocol::Problem;
use crate::scenario::{Setting, SettingGroup, Settings};

pub static PAGE_SIZE: Setting = Setting::new(
    "vm.page_size",
    "Page size",
    "4 KiB",
    "What the hypervisor maps under one KeyID. Real pages have 4 KiB; smaller ones can be drawn.",
)
.size(LINE_BYTES, PAGE_BYTES, LINE_BYTES);
pub static SIZE: Setting = Setting::new(
    "vm.size",
    "Memory to map",
    "page",
    "How much memory a new VM gets, and how much a `page` command acts on.",
)
.size(LINE_BYTES, 1 << 40, LINE_BYTES)
.or_word("page");
pub static KEY: Setting = Setting::new(
    "vm.key",
    "KeyID",
    "own",
    "The KeyID of a new VM or page. `own` gives each VM a new hardware key; 0 is plain TME, and shares a page with the host.",
)
.count(0, (1 << MOST_KEY_ID_BITS) - 1)
.or_word("own");
pub static FLUSH: Setting = Setting::new(
    "vm.flush",
    "Flush pages",
    "true",
    "A page leaves the caches before it changes hands, as Intel's rules demand.",
);
pub static ZERO: Setting = Setting::new(
    "vm.zero",
    "Zero pages",
    "true",
    "A page is filled with zeros, under its new KeyID, before a VM gets it.",
);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Virtual machines",
    manual: "tme#commands",
    settings: &[&PAGE_SIZE, &SIZE, &KEY, &FLUSH, &ZERO],
    check,
};

fn check(settings: &Settings) -> Result<(), Problem> {
    let bytes = settings.whole(&PAGE_SIZE);
    if bytes.is_power_of_two() {
        return Ok(());
    }
    Err(PAGE_SIZE.refuse("A page's size is a power of two.", &size(1 << bytes.ilog2())))
}

pub fn page_lines(settings: &Settings) -> u64 {
    settings.whole(&PAGE_SIZE) / LINE_BYTES
}
