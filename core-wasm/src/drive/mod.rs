//! The drive: a write buffer, an AES engine and a medium. It knows nothing of the host's storage
//! protection. `docs/drive.md` describes the model.
//!
//! A request is served at once and gives its completion time, from the resources that it booked.
//! Only the buffer's background flush needs actions of its own: see [`Drive::take_wake`].

mod buffer;
mod captions;
mod cells;
mod explain;
mod firmware;
mod fixed;
pub mod flash;
mod flush;
mod gate;
pub mod history;
mod media;
mod raw;
mod requests;
mod sectors;
pub mod settings;
mod stats;
mod tournament;

pub use buffer::{Held, Picture, WriteBuffer};
pub use firmware::Dump;
pub use gate::Gate;
pub use media::Media;
pub use raw::DiskImage;
pub use sectors::{DiskBoot, SECTOR_BYTES, Sector, ZERO_SECTOR};
pub use settings::Encryption;
pub use stats::Stats;

use crate::crypto::{Fidelity, Keys, Xts};
use crate::kernel::{Journal, Kernel, Resource, Time, Tracked};
use crate::protocol::{DataKind, EventKind};
use crate::scenario::Settings;
use sectors::Paging;
use settings::{AES_LATENCY, AES_PIPELINED, LOCK_ON_DISCONNECT, PAGE_SIZE, SIZE};
use std::rc::Rc;

/// The drive's parts on the stage.
pub mod parts {
    use crate::protocol::Place;

    pub const DRIVE: Place = Place::part("drive");
    /// Where the link ends: data from the host arrives here, and data for it sets out from here.
    pub const PORT: Place = Place::part("drive-port");
    pub const AES: Place = Place::part("drive-aes");
    pub const BUFFER: Place = Place::part("drive-buffer");
    pub const GATE: Place = Place::part("drive-gate");
    pub const MEDIA: Place = Place::part("drive-media");
    pub const THIEF: Place = Place::part("drive-thief");

    /// A sector, wherever in the drive it lies.
    pub const fn sector(lba: u64) -> Place {
        Place::at("sector", lba)
    }

    pub const fn buffered(lba: u64) -> Place {
        Place::at("drive-buffer", lba)
    }

    pub const fn flash_page(physical: u64) -> Place {
        Place::at("flash-page", physical)
    }

    pub const fn flash_block(block: u64) -> Place {
        Place::at("flash-block", block)
    }
}

/// What the storage protection asks of the drive before it is built.
#[derive(Clone, Default)]
pub struct Provision {
    /// Sectors above the program's, from `Drive::program_sectors` on.
    pub reserved_sectors: u64,
    /// What untouched sectors hold. Without it, and in `timing`, they hold zeros.
    pub boot: Option<Rc<dyn DiskBoot>>,
    /// Only for the colours on screen: whether the host sends ciphertext.
    pub host_encrypts: bool,
}

/// An AES-XTS-128 key.
pub type DriveKey = [u8; 32];

#[derive(Clone)]
pub struct Drive {
    pub encryption: Encryption,
    pub buffer: WriteBuffer,
    pub media: Media,
    /// The access-control memory's circuit, under `fessd`.
    pub gate: Tracked<Option<Gate>>,
    pub stats: Tracked<Stats>,
    /// Whether the drive holds what the host gives it at boot: the key and the access code.
    pub unlocked: Tracked<bool>,
    program_sectors: u64,
    sectors: u64,
    host_encrypts: bool,
    paging: Paging,
    fidelity: Fidelity,
    boot: Option<Rc<dyn DiskBoot>>,
    host_key: Option<DriveKey>,
    host_code: u128,
    cipher: Option<Xts>,
    aes: Resource,
    aes_time: Time,
    aes_pipelined: bool,
    locks_on_disconnect: bool,
    /// When the controller can take in the next write.
    intake: Time,
    alarm_clock: flush::AlarmClock,
    journal: Journal<u64, Sector>,
}

impl Drive {
    pub fn new(settings: &Settings, keys: &Keys, provision: Provision) -> Self {
        let encryption = Encryption::of(settings);
        let program_sectors = settings.whole(&SIZE) / SECTOR_BYTES;
        let sectors = program_sectors + provision.reserved_sectors;
        let paging = Paging::new(settings.whole(&PAGE_SIZE) / SECTOR_BYTES);
        let media = Media::new(settings, paging, sectors);
        let host_key = keys.derive("drive key").filter(|_| encryption != Encryption::None);
        let host_code = keys.derive("drive access code").map_or(1, u128::from_le_bytes);
        let gate = (encryption == Encryption::Fessd).then(|| Gate::new(settings, host_code));
        Self {
            encryption,
            buffer: WriteBuffer::new(settings, paging, media.lanes()),
            media,
            gate: Tracked::new(gate),
            stats: Tracked::default(),
            unlocked: Tracked::new(true),
            program_sectors,
            sectors,
            host_encrypts: provision.host_encrypts,
            paging,
            fidelity: keys.fidelity,
            boot: provision.boot.filter(|_| keys.fidelity == Fidelity::Real),
            host_key,
            host_code,
            cipher: host_key.and_then(|key: DriveKey| Xts::with_key(keys.fidelity, &key)),
            aes: Resource::new("Drive AES"),
            aes_time: settings.time(&AES_LATENCY),
            aes_pipelined: settings.flag(&AES_PIPELINED),
            locks_on_disconnect: settings.flag(&LOCK_ON_DISCONNECT),
            intake: Time::ZERO,
            alarm_clock: flush::AlarmClock::default(),
            journal: Journal::default(),
        }
    }

    /// The program may use the LBAs below this.
    pub fn program_sectors(&self) -> u64 {
        self.program_sectors
    }

    /// The program's sectors and the reserved ones.
    pub fn sectors(&self) -> u64 {
        self.sectors
    }

    /// The colour of a sector as the host sends it. The reserved ones hold metadata.
    pub fn host_kind(&self, lba: u64) -> DataKind {
        match (lba < self.program_sectors, self.host_encrypts) {
            (false, _) => DataKind::Mac,
            (true, true) => DataKind::Ciphertext,
            (true, false) => DataKind::Plaintext,
        }
    }

    pub fn sectors_per_page(&self) -> u64 {
        self.paging.sectors()
    }

    /// Stops all work and clears the volatile registers. The buffer is non-volatile, so every
    /// write survives. The host's next command boots the drive again.
    pub fn lose_power(&mut self, k: &Kernel) {
        self.buffer.lose_power(k);
        self.media.cancel_all();
        self.aes.cancel_all();
        self.intake = Time::ZERO;
        self.alarm_clock = flush::AlarmClock::default();
        self.lock(k);
    }

    fn lock(&mut self, k: &Kernel) {
        self.unlocked.set(k, false);
        if let Some(gate) = self.gate.edit(k) {
            gate.clear();
        }
    }

    /// The owner's host sends the key and the access code, if the drive has lost them.
    #[inline]
    pub fn unlock(&mut self, k: &mut Kernel) {
        if *self.unlocked {
            return;
        }
        self.unlocked.set(k, true);
        if let Some(gate) = self.gate.edit(k) {
            gate.offer(self.host_code);
        }
        if self.encryption != Encryption::None {
            k.emit(EventKind::Update, || captions::unlocked(self.encryption));
        }
        self.alarm_clock.ask(self.buffer.next_work(k.now));
    }

    pub fn reset_metrics(&mut self, k: &Kernel) {
        self.stats.set(k, Stats::default());
        self.media.reset_metrics(k);
        self.buffer.port_time.set(k, Time::ZERO);
    }
}
