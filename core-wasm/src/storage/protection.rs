//! The values of `storage.protection`. One works in the host's software, as a `Mapper`, or in the
//! chip's hardware, as a gate on the link.

use super::host::{Host, Job};
use super::shield::Shield;
use super::{crypt, integrity, shield};
use crate::crypto::Keys;
use crate::drive::{DiskBoot, Provision};
use crate::kernel::{Kernel, Time};
use crate::memory::{Borrower, Layout};
use crate::nvme::{Bus, HostMap, Opcode, SECTOR_BYTES, Transfer};
use crate::protocol::{Choice, Promise};
use crate::scenario::{Setting, SettingGroup, Settings};
use dyn_clone::DynClone;
use std::any::Any;
use std::rc::Rc;

static SCHEMES: &[&Scheme] = &[
    &NONE,
    &crypt::DM_CRYPT,
    &integrity::DM_INTEGRITY,
    &shield::D_SHIELD,
    &shield::D_SHIELD_HYB,
    &shield::D_SHIELD_PRO,
];

pub static PROTECTION: Setting = Setting::new(
    "storage.protection",
    "Storage",
    "none",
    "How the host protects sectors before they cross the link to the drive.",
)
.choices(|| SCHEMES.iter().map(|scheme| scheme.choice).collect())
.source("D-Shield slides")
.primary();

static NONE: Scheme = Scheme {
    choice: Choice { value: "none", label: "Unprotected", help: "The drive is sent plaintext." },
    promises: &[],
    features: Features::NONE,
    settings: None,
    build: |_| Parts::in_software(Linear),
};

pub struct Scheme {
    pub choice: Choice,
    pub features: Features,
    /// Tests and the security matrix hold the scheme to these.
    pub promises: &'static [Promise],
    /// The scheme's own settings, if no other group has them.
    pub settings: Option<&'static SettingGroup>,
    pub(super) build: fn(&mut Site<'_>) -> Parts,
}

/// What a scheme is built from.
pub struct Site<'a> {
    pub settings: &'a Settings,
    pub keys: &'a Keys,
    pub layout: &'a mut Layout,
    pub map: HostMap,
    /// The program's sectors, and the most in one job.
    pub sectors: u64,
    pub longest: u64,
}

/// What a scheme adds to the host, the chip and the drive.
pub struct Parts {
    pub mapper: Box<dyn Mapper>,
    pub shield: Option<Shield>,
    pub borrower: Option<Box<dyn Borrower>>,
    pub provision: Provision,
}

impl Parts {
    pub fn in_software(mapper: impl Mapper) -> Self {
        let provision = Provision::default();
        Self { mapper: Box::new(mapper), shield: None, borrower: None, provision }
    }

    /// The drive holds ciphertext, which starts as `boot`, and has more sectors for metadata.
    pub fn encrypting(self, boot: Rc<dyn DiskBoot>, reserved_sectors: u64) -> Self {
        Self {
            provision: Provision { reserved_sectors, boot: Some(boot), host_encrypts: true },
            ..self
        }
    }
}

#[derive(Clone, Copy)]
pub struct Features {
    /// The cores encrypt.
    pub software: bool,
    /// The cores also keep a tag for each sector.
    pub tags: bool,
    /// An engine on chip intercepts the DMA.
    pub shield: bool,
    pub hybrid: bool,
    pub memory_cache: bool,
}

impl Features {
    pub const NONE: Self =
        Self { software: false, tags: false, shield: false, hybrid: false, memory_cache: false };
}

pub fn chosen(settings: &Settings) -> &'static Scheme {
    let name = settings.choice(&PROTECTION);
    SCHEMES.iter().find(|scheme| scheme.choice.value == name).unwrap_or(&SCHEMES[0])
}

pub fn setting_groups() -> impl Iterator<Item = &'static SettingGroup> {
    SCHEMES.iter().filter_map(|scheme| scheme.settings)
}

/// What a job does next.
pub enum Move {
    /// Send this command, and ask again when it is complete.
    Issue(Transfer),
    At(Time),
    /// The mapper will name the job in `Host::woken`.
    Wait,
    /// The buffer holds the plaintext of a read, or the drive holds a write.
    Done(Time),
    Failed(Time),
}

/// The layer between a request and the driver, as a device-mapper target is in Linux.
pub trait Mapper: DynClone + Any {
    /// Counts its progress in `job.stage`, from 0.
    fn advance(&mut self, bus: &mut Bus<'_>, host: &mut Host, job: &mut Job) -> Move;

    /// The job is over, however far it came.
    fn release(&mut self, _k: &Kernel, _host: &mut Host, _job: &Job) {}

    /// The bytes at the start of each buffer that the mapper keeps for itself.
    fn headroom(&self) -> u64 {
        0
    }

    /// How many sectors from `lba` on can go in one job.
    fn longest_run(&self, _lba: u64) -> u64 {
        u64::MAX
    }

    /// Drops all that it caches, and what it knows of the jobs.
    fn forget(&mut self, _k: &Kernel) {}

    fn reset_metrics(&mut self, _k: &Kernel) {}

    /// Mends what a power cut or a reset left half written.
    fn repair(&mut self, bus: &mut Bus<'_>) -> Time {
        bus.k.now
    }
}

dyn_clone::clone_trait_object!(Mapper);

/// Hands each job to the driver as it is.
#[derive(Clone)]
pub struct Linear;

impl Mapper for Linear {
    fn advance(&mut self, bus: &mut Bus<'_>, _: &mut Host, job: &mut Job) -> Move {
        job.stage += 1;
        if job.stage == 1 { Move::Issue(job.transfer()) } else { Move::Done(bus.k.now) }
    }
}

impl Job {
    /// The job as one command.
    pub fn transfer(&self) -> Transfer {
        Transfer { opcode: self.opcode, lba: self.lba, sectors: self.sectors, offset: 0 }
    }

    pub fn is_write(&self) -> bool {
        self.opcode == Opcode::Write
    }

    pub fn bytes(&self) -> usize {
        self.sectors as usize * SECTOR_BYTES
    }
}
