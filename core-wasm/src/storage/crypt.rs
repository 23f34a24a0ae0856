//! dm-crypt: AES-XTS on the cores, with the sector's number as the tweak.

use super::captions;
use super::host::{Host, Job, Shift};
use super::protection::{Features, Mapper, Move, Parts, Scheme};
use super::settings::{CRYPT_HANDOFF, CRYPT_RATE};
use crate::crypto::{Keys, TweakMode, Xts, XtsUnit};
use crate::drive::DiskBoot;
use crate::drive::parts::sector;
use crate::kernel::Time;
use crate::nvme::{Bus, SECTOR_BYTES, Sector};
use crate::protocol::{Choice, EventKind, Home, Operand, Operation, OperationKind, Promise};
use crate::scenario::Settings;
use std::rc::Rc;

pub static DM_CRYPT: Scheme = Scheme {
    choice: Choice {
        value: "dm-crypt",
        label: "dm-crypt",
        help: "The cores encrypt each sector with AES-XTS; nothing is checked.",
    },
    promises: &[Promise::Secrecy],
    features: Features { software: true, ..Features::NONE },
    settings: None,
    build: |site| {
        let crypt = Crypt::new(site.settings, site.keys);
        Parts::in_software(crypt.clone()).encrypting(Rc::new(crypt), 0)
    },
};

#[derive(Clone)]
pub struct Crypt {
    xts: Xts,
    byte_ps: f64,
    handoff: Time,
    /// Where on the drive a sector lies.
    pub place: fn(u64) -> u64,
}

/// One pass of a core over a job's buffer.
pub struct Pass {
    pub core: usize,
    /// Where the data begins in the buffer.
    pub first: u64,
    /// Time for other work on the same bytes.
    pub extra: Time,
}

impl Crypt {
    pub fn new(settings: &Settings, keys: &Keys) -> Self {
        Self {
            xts: Xts::new(keys, "dm-crypt", TweakMode::Xts256),
            byte_ps: 1e12 / settings.quantity(&CRYPT_RATE),
            handoff: settings.time(&CRYPT_HANDOFF),
            place: |lba| lba,
        }
    }

    /// Adds the hand-offs of a layer beneath.
    pub fn with_handoff(self, more: Time) -> Self {
        Self { handoff: self.handoff + more, ..self }
    }

    /// Encrypts a write or decrypts a read, in place. `accept` sees the ciphertext, and can refuse
    /// it. The cipher's work overlaps the loads and stores that feed it.
    pub fn pass(
        &self,
        bus: &mut Bus<'_>,
        host: &mut Host,
        job: &Job,
        Pass { core, first, extra }: Pass,
        accept: impl FnOnce(&mut Bus<'_>, &[u8]) -> bool,
    ) -> Result<Time, Time> {
        let (now, buffer, mut bytes) = (bus.k.now, (job.slot, first), vec![0; job.bytes()]);
        let loaded = bus.load_buffer(now, buffer, &mut bytes)?;
        let handoff = if job.is_first { self.handoff } else { Time::ZERO };
        let cipher = Time((bytes.len() as f64 * self.byte_ps) as u64);
        let each_sector = |bytes: &mut [u8], apply: fn(&Xts, u64, &mut [u8])| {
            let sectors = bytes.chunks_mut(SECTOR_BYTES).zip(job.lba..);
            sectors.for_each(|(sector, lba)| apply(&self.xts, lba, sector));
        };
        if job.is_write() {
            each_sector(&mut bytes, Xts::encrypt);
        }
        if !accept(bus, &bytes) {
            let until = loaded.max(now + extra) + handoff;
            return Err(host
                .work(bus.k, core, Shift { until, slot: job.slot, is_cipher: true })
                .end);
        }
        if !job.is_write() {
            each_sector(&mut bytes, Xts::decrypt);
        }
        let until = bus.store_buffer(loaded, buffer, &bytes)?.max(now + cipher + extra) + handoff;
        let span = host.work(bus.k, core, Shift { until, slot: job.slot, is_cipher: true });
        let beneath = bus.beneath();
        bus.k.emit(EventKind::Cipher, || {
            let draft = captions::ciphered(job, core, &bytes, span, handoff, beneath);
            draft.computes(format!("sector {}", job.lba), self.explain(job, &bytes[..SECTOR_BYTES]))
        });
        Ok(until)
    }

    /// The pass that gave `result`, for a job's first sector.
    fn explain(&self, job: &Job, result: &[u8]) -> Vec<Operation> {
        let (name, mut plain) = (format!("sector {}", job.lba), Operand::plaintext(result));
        let kind = if job.is_write() {
            self.xts.decrypt(job.lba, &mut plain.bytes);
            OperationKind::XtsEncrypt
        } else {
            OperationKind::XtsDecrypt
        };
        let home = Some(Home::new(sector((self.place)(job.lba)), &name, 0));
        self.xts.explain(
            kind,
            XtsUnit { tweak: job.lba, name, key: "disk key".into(), home },
            plain,
        )
    }
}

impl DiskBoot for Crypt {
    fn sector(&self, lba: u64) -> Sector {
        let mut sector = [0; SECTOR_BYTES];
        self.xts.encrypt(lba, &mut sector);
        sector
    }
}

impl Mapper for Crypt {
    fn advance(&mut self, bus: &mut Bus<'_>, host: &mut Host, job: &mut Job) -> Move {
        let next = match (job.stage, job.is_write()) {
            (0, true) | (1, false) => {
                let core = match host.idle_core(bus.k.now) {
                    Ok(core) => core,
                    Err(free) => return Move::At(free),
                };
                let pass = Pass { core, first: 0, extra: Time::ZERO };
                self.pass(bus, host, job, pass, |_, _| true).map_or_else(Move::Failed, Move::At)
            }
            (0 | 1, _) => Move::Issue(job.transfer()),
            _ => Move::Done(bus.k.now),
        };
        job.stage += 1;
        next
    }
}
