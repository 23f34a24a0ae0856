//! The settings of the drive, its buffer and its encryption.

use super::SECTOR_BYTES;
use crate::kernel::text::size;
use crate::protocol::{Choice, Problem, Promise};
use crate::scenario::units::SHARE;
use crate::scenario::{Setting, SettingGroup, Settings};

pub const FESSD_TABLE: &str = "FESSD, Table 1";
const FESSD_ANALYSIS: &str = "FESSD, §3.3";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encryption {
    None,
    PlainBuffer,
    EncryptedBuffer,
    Fessd,
}

const ENCRYPTIONS: [(Encryption, Choice); 4] = [
    (
        Encryption::None,
        Choice {
            value: "none",
            label: "No drive encryption",
            help: "The drive stores what it is given.",
        },
    ),
    (
        Encryption::PlainBuffer,
        Choice {
            value: "plain-buffer",
            label: "Plain buffer",
            help: "Encrypts on the way from the buffer to the medium: fast, but the buffer can be read.",
        },
    ),
    (
        Encryption::EncryptedBuffer,
        Choice {
            value: "encrypted-buffer",
            label: "Encrypted buffer",
            help: "Encrypts before the buffer: safe, but every write waits for AES.",
        },
    ),
    (
        Encryption::Fessd,
        Choice {
            value: "fessd",
            label: "FESSD",
            help: "A plain buffer in a memory that answers only while the host's access code matches.",
        },
    ),
];

impl Encryption {
    pub fn of(settings: &Settings) -> Self {
        let chosen = settings.choice(&ENCRYPTION);
        ENCRYPTIONS.iter().find(|known| known.1.value == chosen).map_or(Self::None, |known| known.0)
    }

    pub fn choice(self) -> Choice {
        ENCRYPTIONS[self as usize].1
    }

    pub fn promises(self) -> &'static [Promise] {
        match self {
            Self::None => &[],
            Self::PlainBuffer => &[Promise::MediaSecrecy],
            Self::EncryptedBuffer | Self::Fessd => &[Promise::MediaSecrecy, Promise::BufferSecrecy],
        }
    }

    /// Whether sectors are encrypted only as they leave the buffer.
    pub fn is_lazy(self) -> bool {
        matches!(self, Self::PlainBuffer | Self::Fessd)
    }
}

pub static MODEL: Setting =
    Setting::new("drive.model", "Drive model", "fixed", "What lies behind the drive's buffer.")
        .choices(|| {
            vec![
                Choice {
                    value: "fixed",
                    label: "Fixed latency",
                    help: "Every page takes the same time, and is overwritten in place.",
                },
                Choice {
                    value: "flash",
                    label: "Flash",
                    help: "Pages are written to a log, and blocks must be cleaned and erased.",
                },
            ]
        })
        .primary();
pub static ENCRYPTION: Setting = Setting::new(
    "drive.encryption",
    "Drive encryption",
    "none",
    "Where the drive itself encrypts, with a key that the host gives it.",
)
.choices(|| ENCRYPTIONS.map(|known| known.1).into())
.source("FESSD, §4.1")
.primary();
pub static SIZE: Setting = Setting::new(
    "drive.size",
    "Drive size",
    "512 GiB",
    "The sectors that the program can use. Metadata and spare flash come on top.",
)
.size(8 * SECTOR_BYTES, 16 << 40, SECTOR_BYTES);
pub static PAGE_SIZE: Setting = Setting::new(
    "drive.page.size",
    "Page size",
    "4 KiB",
    "The unit in which the medium is read and written, and the buffer flushed.",
)
.size(SECTOR_BYTES, 64 * SECTOR_BYTES, SECTOR_BYTES)
.source(FESSD_TABLE);
pub static FIXED_READ: Setting = Setting::new(
    "drive.fixed.read",
    "Read time",
    "10 µs",
    "The time to read a page or part of one.",
)
.time()
.when(is_fixed);
pub static FIXED_WRITE: Setting = Setting::new(
    "drive.fixed.write",
    "Write time",
    "10 µs",
    "The time to write a page or part of one.",
)
.time()
.when(is_fixed);
pub static FIXED_PARALLELISM: Setting = Setting::new(
    "drive.fixed.parallelism",
    "Parallelism",
    "8",
    "How many pages the medium works on at once.",
)
.count(1, 64)
.when(is_fixed);
pub static BUFFER_SIZE: Setting = Setting::new(
    "drive.buffer.size",
    "Write buffer size",
    "1 MiB",
    "Non-volatile memory in the drive's controller. With 0, every write waits for the medium.",
)
.size(0, 1 << 30, SECTOR_BYTES)
.source(FESSD_TABLE);
pub static BUFFER_READ: Setting =
    Setting::new("drive.buffer.read", "Buffer read time", "1870 ns", "For each sector.")
        .time()
        .source(FESSD_TABLE)
        .when(has_buffer);
pub static BUFFER_WRITE: Setting =
    Setting::new("drive.buffer.write", "Buffer write time", "3240 ns", "For each sector.")
        .time()
        .source(FESSD_TABLE)
        .when(has_buffer);
pub static BUFFER_FLUSH_ABOVE: Setting = Setting::new(
    "drive.buffer.flush_above",
    "Flush above",
    "50%",
    "The oldest pages leave in the background while more than this share of the buffer waits.",
)
.quantity(SHARE, "0%", "100%")
.when(has_buffer);
pub static AES_LATENCY: Setting = Setting::new(
    "drive.aes.latency",
    "Drive AES time",
    "1720 ns",
    "The time that the drive's one engine takes to encrypt or decrypt a sector.",
)
.time()
.source(FESSD_TABLE)
.when(encrypts);
pub static AES_PIPELINED: Setting = Setting::new(
    "drive.aes.pipelined",
    "Pipeline AES and buffer",
    "false",
    "Whether the next page is encrypted while the last is still entering the buffer.",
)
.when(|settings| Encryption::of(settings) == Encryption::EncryptedBuffer);
pub static LOCK_ON_DISCONNECT: Setting = Setting::new(
    "drive.lock_on_disconnect",
    "Lock on disconnect",
    "false",
    "Whether the drive forgets its key and access code when its data cable is pulled.",
)
.source(FESSD_ANALYSIS)
.when(encrypts);
pub static ACM_REDUNDANT: Setting = Setting::new(
    "drive.acm.redundant",
    "Redundant matching register",
    "false",
    "Whether the access-control memory has two comparators and registers, which must agree.",
)
.source(FESSD_ANALYSIS)
.when(has_gate);
pub static ACM_WORD: Setting = Setting::new(
    "drive.acm.word",
    "Buffer word",
    "16 B",
    "How much the access-control memory gives out in one clock cycle.",
)
.size(1, SECTOR_BYTES, 1)
.when(has_gate);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Drive",
    manual: "drive",
    settings: &[
        &MODEL,
        &ENCRYPTION,
        &SIZE,
        &PAGE_SIZE,
        &FIXED_READ,
        &FIXED_WRITE,
        &FIXED_PARALLELISM,
        &BUFFER_SIZE,
        &BUFFER_READ,
        &BUFFER_WRITE,
        &BUFFER_FLUSH_ABOVE,
        &AES_LATENCY,
        &AES_PIPELINED,
        &LOCK_ON_DISCONNECT,
        &ACM_REDUNDANT,
        &ACM_WORD,
    ],
    check,
};

fn check(settings: &Settings) -> Result<(), Problem> {
    let page = settings.whole(&PAGE_SIZE);
    if has_buffer(settings) && settings.whole(&BUFFER_SIZE) < page {
        let cause = format!("The write buffer cannot hold one page of {}.", size(page));
        return Err(BUFFER_SIZE.refuse(cause, &size(page)));
    }
    Ok(())
}

pub fn is_fixed(settings: &Settings) -> bool {
    settings.choice(&MODEL) == "fixed"
}

fn has_buffer(settings: &Settings) -> bool {
    settings.whole(&BUFFER_SIZE) > 0
}

fn encrypts(settings: &Settings) -> bool {
    Encryption::of(settings) != Encryption::None
}

pub fn has_gate(settings: &Settings) -> bool {
    Encryption::of(settings) == Encryption::Fessd
}
