//! What the firmware writes to the TME registers at boot.

use crate::crypto::TweakMode;
use crate::kernel::text;
use crate::memory::design::settings::is_tweaked;
use crate::memory::design::{self, Cipher};
use crate::memory::settings::SIZE;
use crate::memory::{LINE_BYTES, PAGE_BYTES};
use crate::protocol::Problem;
use crate::scenario::{Setting, SettingGroup, Settings, choices};
use std::ops::Range;

const SPECIFICATION: &str = "Intel Memory Encryption Technologies Specification";
pub const MOST_KEY_ID_BITS: u64 = 15;

choices! {
    enum KeySize {
        Bits128 = ("xts-128", "AES-XTS-128", "Two 128-bit keys."),
        Bits256 = ("xts-256", "AES-XTS-256", "Two 256-bit keys."),
    }
}

static CIPHER: Setting = Setting::new(
    "tme.cipher",
    "Cipher",
    "xts-128",
    "The cipher of every key. Both take `aes.latency`.",
)
.of::<KeySize>()
.source(SPECIFICATION)
.when(|settings| settings.pick::<Cipher>(&design::settings::CIPHER) == Cipher::Xts);
pub static KEY_ID_BITS: Setting = Setting::new(
    "tme.keyid_bits",
    "KeyID bits",
    "6",
    "How many top address bits name a key: 6 give KeyID 0 and 63 more.",
)
.count(1, MOST_KEY_ID_BITS)
.when(is_multi_key);
pub static BYPASS: Setting = Setting::new(
    "tme.bypass",
    "Bypass",
    "false",
    "Whatever would use the platform key stays plaintext; programmed keys still encrypt.",
)
.source(SPECIFICATION)
.when(is_tweaked);
pub static LOCK: Setting = Setting::new(
    "tme.lock",
    "Lock at boot",
    "true",
    "Refuses changes to the configuration after boot. Real hardware always does; false shows why.",
)
.source(SPECIFICATION)
.when(is_tweaked);
static EXCLUDE_BASE: Setting = Setting::new(
    "tme.exclude.base",
    "Excluded from",
    "0",
    "Where the exclusion range begins: a multiple of its size.",
)
.size(0, 1 << 40, PAGE_BYTES)
.source(SPECIFICATION)
.when(is_tweaked);
static EXCLUDE_SIZE: Setting = Setting::new(
    "tme.exclude.size",
    "Excluded size",
    "0",
    "How much memory KeyID 0 leaves as plaintext: nothing, or a power of two.",
)
.size(0, 1 << 40, PAGE_BYTES)
.source(SPECIFICATION)
.when(is_tweaked);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Total memory encryption",
    manual: "tme",
    settings: &[&CIPHER, &KEY_ID_BITS, &BYPASS, &LOCK, &EXCLUDE_BASE, &EXCLUDE_SIZE],
    check,
};

pub fn is_multi_key(settings: &Settings) -> bool {
    is_tweaked(settings) && settings.flag(&design::settings::MULTI_KEY)
}

/// Zero unless addresses carry a KeyID.
pub fn key_id_bits(settings: &Settings) -> u32 {
    if is_multi_key(settings) { settings.whole(&KEY_ID_BITS) as u32 } else { 0 }
}

pub fn cipher(settings: &Settings) -> TweakMode {
    match (settings.pick(&design::settings::CIPHER), settings.pick(&CIPHER)) {
        (Cipher::Xex, _) => TweakMode::Xex128,
        (_, KeySize::Bits128) => TweakMode::Xts128,
        (_, KeySize::Bits256) => TweakMode::Xts256,
    }
}

pub fn excluded_lines(settings: &Settings) -> Range<u64> {
    let first = settings.whole(&EXCLUDE_BASE) / LINE_BYTES;
    first..first + settings.whole(&EXCLUDE_SIZE) / LINE_BYTES
}

/// The hardware matches addresses against a base and a mask.
fn check(settings: &Settings) -> Result<(), Problem> {
    let (base, size) = (settings.whole(&EXCLUDE_BASE), settings.whole(&EXCLUDE_SIZE));
    if !is_tweaked(settings) || size == 0 {
        return Ok(());
    }
    if !size.is_power_of_two() {
        let cause = "The exclusion range is given by a mask, so its size is a power of two.";
        return Err(EXCLUDE_SIZE.refuse(cause, &text::size(1 << size.ilog2())));
    }
    if base % size != 0 {
        let cause = "The exclusion range must begin at a multiple of its size.";
        return Err(EXCLUDE_BASE.refuse(cause, &text::size(base - base % size)));
    }
    if base >= settings.whole(&SIZE) {
        return Err(EXCLUDE_BASE.refuse("The exclusion range lies beyond the end of memory.", "0"));
    }
    Ok(())
}
