//! A thief who has the drive, and can run any firmware on it. All that they learn comes through
//! the drive's `firmware` interface.

use crate::drive::parts::{AES, BUFFER, DRIVE, GATE, MEDIA, PORT, THIEF, buffered, sector};
use crate::drive::{Drive, DriveKey, Dump, Encryption, Gate};
use crate::kernel::text::{counted, glimpse};
use crate::kernel::{Draft, Kernel, Tracked};
use crate::protocol::{DataKind, EventKind, Outcome, Place};
use memchr::memmem;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Firmware,
    HotPlug,
    Fault,
    Guess(u128),
}

/// What the latest theft has gained so far. It is kept only for the screen.
#[derive(Clone, Copy, Default)]
pub struct Gains {
    /// How many requests the drive had served. The next one ends the theft.
    pub requests: Option<u64>,
    pub key: bool,
    pub unlocked_drive: bool,
}

struct Thief<'a> {
    gains: &'a mut Tracked<Gains>,
    k: &'a mut Kernel,
    drive: &'a mut Drive,
    text: &'a [u8],
    key: Option<DriveKey>,
}

/// `is_running` says whether the owner's computer has power.
pub fn rob(
    k: &mut Kernel,
    drive: &mut Drive,
    gains: &mut Tracked<Gains>,
    method: Method,
    is_running: bool,
    text: &[u8],
) -> (Outcome, Draft) {
    gains.set(k, Gains { requests: Some(drive.stats.total()), ..Gains::default() });
    let mut thief = Thief { gains, k, drive, text, key: None };
    let leak = thief.search(method, is_running);
    let hidden = || {
        let why = match thief.drive.encryption {
            _ if thief.key.is_some() => "even with the drive's key",
            Encryption::None => "though every byte of the drive can be read",
            Encryption::Fessd => "in what the gates let out, nor in the medium's ciphertext",
            _ => "in the drive's ciphertext",
        };
        attack(THIEF, format!("The thief does not find {} {why}.", glimpse(text)))
    };
    leak.map_or_else(|| (Outcome::Hidden, hidden()), |leak| (Outcome::Leaked, leak))
}

fn attack(at: Place, caption: impl Into<String>) -> Draft {
    Draft::new(at, DataKind::Attack, caption)
}

/// A word of the buffer, and which of a text's bytes it holds.
struct Word {
    lba: u64,
    bytes: Vec<u8>,
    text: Range<usize>,
}

/// The first word with most of a text, if that lies in the buffer. It may run on into the next LBA.
fn best_word(cells: &Dump, text: &[u8], size: usize) -> Option<Word> {
    let first = cells.find(text)?;
    let sectors = cells.sectors.iter().filter(|held| (first..=first + 1).contains(&held.0));
    let start = memmem::find(&sectors.clone().flat_map(|held| held.1).collect::<Vec<_>>(), text)?;
    let words = sectors.flat_map(|(lba, bytes)| bytes.chunks(size).map(|word| (*lba, word)));
    let within = |offset: usize| offset.saturating_sub(start).min(text.len());
    let words = words.scan(0, |end, (lba, bytes)| {
        *end += bytes.len();
        Some(Word { lba, bytes: bytes.into(), text: within(*end - bytes.len())..within(*end) })
    });
    words.min_by_key(|word| text.len() - word.text.len())
}

impl Thief<'_> {
    fn captions(&mut self, from: Place, at: Place, label: &str, caption: impl Into<String>) {
        self.gains.edit(self.k).key = self.key.is_some();
        self.k.emit(EventKind::Attack, || attack(at, caption).from(from).label(label));
    }

    /// `captions`, for bytes of a sector that the thief asks `gate` for.
    fn emit_read(
        &mut self,
        gate: Option<Gate>,
        (lba, cells): (u64, &[u8]),
        shown: &str,
        caption: String,
    ) {
        self.gains.edit(self.k).key = self.key.is_some();
        self.k.emit(EventKind::Attack, || {
            let draft = attack(THIEF, caption).from(buffered(lba)).label(shown);
            self.drive.explain_gate(draft, gate, (lba, cells), ["in the buffer", "the thief gets"])
        });
    }

    fn leak(&self, from: Place, lba: u64, how: &str) -> Draft {
        let caption = format!("The thief reads {} in sector {lba}, {how}.", glimpse(self.text));
        attack(THIEF, caption).from(from).block(sector(lba))
    }

    fn search(&mut self, method: Method, is_running: bool) -> Option<Draft> {
        if method == Method::HotPlug && is_running {
            self.move_cable();
            if *self.drive.unlocked {
                let leak = self.drive.find(self.text).map(|lba| {
                    self.leak(PORT, lba, "which the unlocked drive hands to whoever asks")
                });
                if leak.is_some() {
                    return leak;
                }
            }
        } else {
            self.cut_power();
        }
        let mut through_fault = None;
        match method {
            _ if self.drive.gate.is_none_or(|gate| gate.is_open()) => {}
            Method::Fault => through_fault = self.inject_fault(),
            Method::Guess(code) => self.guess(code),
            _ => self.go_for_the_code(),
        }
        let leak = through_fault.or_else(|| self.search_buffer()).or_else(|| self.search_media());
        if method != Method::HotPlug {
            self.drive.lose_power(self.k);
        }
        leak
    }

    fn cut_power(&mut self) {
        self.drive.lose_power(self.k);
        let lost = match self.drive.encryption {
            Encryption::None => "",
            Encryption::Fessd => " and forgets the key and the access code that the host gave it",
            _ => " and forgets the key in its register",
        };
        let held = counted(self.drive.buffer.occupied(), "sector");
        let caption =
            format!("The drive loses power{lost}, but its non-volatile buffer keeps {held}.");
        self.k.emit(EventKind::Power, || attack(DRIVE, caption).label("power off"));
    }

    fn move_cable(&mut self) {
        self.drive.unlock(self.k);
        let (label, caption) = match self.drive.disconnect(self.k) {
            true => (
                "locked",
                "The thief moves the data cable to another host; the drive senses it, and clears its key and access code.",
            ),
            false => (
                "hot plug",
                "The thief moves the data cable to another host; the power stays on, so the drive stays unlocked.",
            ),
        };
        self.key = self.drive.key_register();
        self.gains.edit(self.k).unlocked_drive = *self.drive.unlocked;
        self.captions(THIEF, PORT, label, caption);
    }

    fn gate(&mut self) -> Option<&mut Gate> {
        self.drive.gate.edit(self.k).as_mut()
    }

    fn go_for_the_code(&mut self) {
        let Some(gate) = self.gate() else { return };
        let code = gate.read_code();
        let caption =
            format!("The firmware reads the code register, but gets only the reset value, {code}.");
        let changed = gate.write_code(code);
        self.captions(GATE, THIEF, &format!("code: {code}"), caption);
        let result = if changed { "which succeeds" } else { "but that too needs a match first" };
        let caption =
            format!("The firmware tries to overwrite the access code with its own, {result}.");
        self.captions(THIEF, GATE, "new code?", caption);
    }

    fn guess(&mut self, code: u128) {
        let Some(gate) = self.gate() else { return };
        gate.offer(code);
        let result = match gate.is_open() {
            true => "it matches, so the buffer opens",
            false => "it does not match, so the buffer stays shut",
        };
        self.captions(
            THIEF,
            GATE,
            "guess",
            format!("The thief offers the access code {code}; {result}."),
        );
    }

    /// The thief is lucky: the one open cycle falls on the word with most of the text, or else on
    /// the key. What leaks is counted by where it lies, so no byte can match by chance.
    fn inject_fault(&mut self) -> Option<Draft> {
        let gate = self.gate()?;
        gate.flip();
        let (word, is_open) = (gate.word_bytes, gate.is_open());
        let caption = match is_open {
            true => {
                "A glitch flips the matching register, so the buffer is open until the next clock cycle."
            }
            false => {
                "A glitch flips one matching register, but its twin still says no, so the buffer stays shut."
            }
        };
        self.captions(THIEF, GATE, "glitch", caption);

        let cells = self.drive.buffer_cells();
        let aimed = best_word(&cells, self.text, word);
        let mut got = match &aimed {
            Some(aimed) => aimed.bytes.clone(),
            None => cells.key.unwrap_or_default().to_vec(),
        };
        let glitched = *self.drive.gate;
        self.drive.read_cells(self.k, &mut got);
        self.key = cells.key.filter(|key| *key == *got);
        let shown = glimpse(&got[..word.min(got.len())]);
        let caption = format!(
            "In that cycle the buffer gives out {}, {shown}; then the comparator restores the register.",
            counted(word as u64, "byte")
        );
        match &aimed {
            Some(word) => self.emit_read(glitched, (word.lba, &word.bytes), &shown, caption),
            None => self.captions(BUFFER, THIEF, &shown, caption),
        }
        let Word { lba, text, .. } = aimed.filter(|_| is_open)?;
        if text.len() == self.text.len() {
            let how = "as it fits in the one word that the glitch let out";
            return Some(self.leak(buffered(lba), lba, how));
        }
        let caption = format!(
            "The thief reads {} of the text's {} bytes in sector {lba}, {}: the glitch lets out one word, and no more.",
            text.len(),
            self.text.len(),
            glimpse(&self.text[text])
        );
        Some(attack(THIEF, caption).from(buffered(lba)).block(sector(lba)))
    }

    fn search_buffer(&mut self) -> Option<Draft> {
        let dump = self.drive.dump_buffer(self.k);
        let found = dump.find(self.text);
        let (lba, bytes) =
            dump.sectors.iter().find(|held| found.is_none_or(|lba| lba == held.0))?;
        let shown = glimpse(bytes);
        let why = match self.drive.encryption {
            _ if self.drive.gate.is_some_and(|gate| !gate.is_open()) => {
                "the access code does not match, so every word is the reset value"
            }
            Encryption::EncryptedBuffer => "it was encrypted before it came in",
            _ => "nothing guards it",
        };
        let caption =
            format!("The firmware dumps the buffer, where sector {lba} reads {shown}: {why}.");
        self.emit_read(*self.drive.gate, (*lba, &self.drive.peek(*lba)), &shown, caption);
        if found.is_none() && dump.key.is_some() {
            self.key = dump.key;
            let caption = "The key was waiting in the buffer with its data, so the thief can now decrypt the medium.";
            self.captions(BUFFER, AES, "key", caption);
        }
        found.map(|lba| self.leak(buffered(lba), lba, "which was still in the write buffer"))
    }

    fn search_media(&mut self) -> Option<Draft> {
        let media = &self.drive.media;
        let found = self.drive.search_media(self.text, self.key.as_ref());
        if let Some((physical, lba)) = found {
            let how = match (media.locate(lba) == physical, self.key) {
                (false, _) => "from a stale copy that cleaning has not yet erased",
                (true, Some(_)) => "by decrypting the medium with the stolen key",
                (true, None) => "which lies on the medium in the clear",
            };
            return Some(self.leak(media.place(physical), lba, how));
        }
        let first = media.written().next();
        let (from, label, caption) = match first {
            Some((physical, kept)) => {
                let shown = glimpse(&kept.bytes[..]);
                let caption = format!(
                    "The thief reads the whole medium, where sector {} lies as {shown}.",
                    kept.lba
                );
                (media.place(physical), shown, caption)
            }
            None => (
                MEDIA,
                "nothing".into(),
                "No write has reached the medium yet, so there is nothing to find on it.".into(),
            ),
        };
        self.captions(from, THIEF, &label, caption);
        None
    }
}
