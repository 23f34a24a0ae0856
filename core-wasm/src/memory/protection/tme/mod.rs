//! Encryption with no counters: Intel's TME with one key, and TME-MK, SEV and TDX with a key for each
//! KeyID. Each line is tweaked by its address. Only a sideband, if there is one, can be checked.

mod captions;
mod keys;
pub mod settings;
mod sideband;

pub use keys::{Exemption, KeyMode, KeyTable};
pub use sideband::{OWNER_BYTE, Sideband};

use super::Fetched;
use crate::crypto::{Keys, TweakMode, Xts};
use crate::kernel::{Kernel, Time, Tracked};
use crate::memory::design::Design;
use crate::memory::parts::{AES, CONTROLLER};
use crate::memory::{BootImage, Line, LineAddr, Port, ZERO_LINE};
use crate::protocol::{DataKind, EventKind, Place};
use crate::scenario::Settings;
use keys::Zeros;
use std::rc::Rc;

pub const KEY_TABLE: Place = Place::part("keys");

pub fn key_place(key_id: u16) -> Place {
    Place::at("keys", key_id.into())
}

/// The table as the firmware leaves it.
fn activate(settings: &Settings, keys: &Keys) -> Rc<KeyTable> {
    Rc::new(KeyTable {
        platform: Xts::new(keys, "tme platform key", settings::cipher(settings)),
        programmed: Default::default(),
        bypass: settings.flag(&settings::BYPASS),
        excluded: settings::excluded_lines(settings),
        mode: settings::cipher(settings),
        sideband: Sideband::new(&Design::of(settings), keys),
    })
}

#[derive(Clone)]
pub struct Tme {
    pub cipher: TweakMode,
    /// Zero under plain TME.
    pub key_id_bits: u32,
    pub locked: bool,
    pub table: Tracked<Rc<KeyTable>>,
    settings: Settings,
    keys: Keys,
    keys_made: u64,
}

impl Tme {
    pub(super) fn new(settings: &Settings, keys: &Keys) -> Self {
        Self {
            cipher: settings::cipher(settings),
            key_id_bits: settings::key_id_bits(settings),
            locked: settings.flag(&settings::LOCK),
            table: Tracked::new(activate(settings, keys)),
            settings: settings.clone(),
            keys: *keys,
            keys_made: 0,
        }
    }

    pub fn last_key_id(&self) -> u16 {
        (1u16 << self.key_id_bits) - 1
    }

    /// PCONFIG. It changes neither caches nor memory. `given` is a software key, padded with zeros.
    pub fn program(&mut self, k: &mut Kernel, key_id: u16, mode: KeyMode, given: &[u8]) {
        let key = match mode {
            KeyMode::Software => {
                let mut key = given.to_vec();
                key.resize(self.cipher.key_bytes(), 0);
                Xts::with_key(self.keys.fidelity, &key)
            }
            KeyMode::Hardware => {
                self.keys_made += 1;
                Some(Xts::new(&self.keys, &format!("tme key {}", self.keys_made), self.cipher))
            }
            KeyMode::Unencrypted | KeyMode::Platform => None,
        };
        let programmed = &mut Rc::make_mut(self.table.edit(k)).programmed;
        match mode {
            KeyMode::Platform => programmed.remove(&key_id),
            _ => programmed.insert(key_id, (mode, key)),
        };
        k.emit(EventKind::Update, || captions::programmed(key_id, mode));
    }

    /// A write to the activation register, which the lock refuses.
    pub fn set_bypass(&mut self, k: &mut Kernel, bypass: bool) {
        if !self.locked {
            Rc::make_mut(self.table.edit(k)).bypass = bypass;
        }
        k.emit(EventKind::Update, || captions::reconfigured(self.locked, bypass));
    }

    /// What memory holds once it is filled with zeros under this KeyID.
    pub fn zeros(&self, key_id: u16) -> Rc<dyn BootImage> {
        Rc::new(Zeros { table: Rc::clone(&self.table), key_id })
    }

    /// Looks up the line's key, and says whether there is one.
    fn pick_key(&self, k: &mut Kernel, line: LineAddr) -> bool {
        let exemption = self.table.key_for(line).err();
        if let Some(exemption) = exemption {
            k.emit(EventKind::Transfer, || captions::exempt(line, exemption));
        } else if self.key_id_bits > 0 {
            k.emit(EventKind::Transfer, || captions::picked(line, self.table.mode(line.key_id())));
        }
        exemption.is_none()
    }

    pub(super) fn read(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
    ) -> Fetched {
        let encrypted = self.pick_key(k, line);
        let data = if encrypted { DataKind::Ciphertext } else { DataKind::Plaintext };
        let (stored, arrived) = port.device.read(k, at, line.block(), data, CONTROLLER);
        let sealing =
            self.table.sideband.as_ref().map(|sideband| sideband.on(&self.table, line, &stored));
        let mut ready =
            match sealing.map_or(Ok(Some(arrived)), |sealing| sealing.check(k, port, arrived)) {
                Ok(Some(checked)) => checked,
                Ok(None) => return Fetched { bytes: Ok(ZERO_LINE), ready: arrived },
                Err(failure) => {
                    port.poison.mark(k, line, "spoils");
                    return failure.into();
                }
            };
        let bytes = self.table.decrypted(line, stored);
        if encrypted {
            // Unlike a counter's pad, XTS needs the data before it can begin.
            let span = port.units.aes(k, arrived);
            k.emit(EventKind::Cipher, || {
                captions::decrypted(&self.table, &port.device, line, &bytes).busy(span)
            });
            ready = ready.max(span.end);
        }
        Fetched { bytes: Ok(bytes), ready }
    }

    pub(super) fn write(
        &self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        plain: &Line,
    ) -> Time {
        let (bytes, mut ready) = (self.table.encrypted(line, *plain), at);
        let (mut data, mut from) = (DataKind::Plaintext, CONTROLLER);
        if self.pick_key(k, line) {
            let span = port.units.aes(k, at);
            k.emit(EventKind::Cipher, || {
                captions::encrypted(&self.table, &port.device, line, plain, &bytes).busy(span)
            });
            (ready, data, from) = (span.end, DataKind::Ciphertext, AES);
        }
        let Some(sideband) = &self.table.sideband else {
            return port.device.write(k, ready, line.block(), &bytes, data, from);
        };
        let (word, sealed) = sideband.on(&self.table, line, &bytes).seal(k, port, ready);
        let queued = port.device.write(k, sealed, line.block(), &bytes, data, from);
        port.device.attach_sideband(k, word);
        queued
    }

    pub(super) fn rekey(&mut self, k: &Kernel, keys: &Keys) {
        self.keys = *keys;
        self.table.set(k, activate(&self.settings, keys));
    }
}
