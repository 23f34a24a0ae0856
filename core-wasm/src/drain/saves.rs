//! What a drain saves, and in what form.

/// What the battery saves. Each includes the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Saves {
    Nothing,
    Queue,
    Caches,
}

/// How a dirty line leaves the chip in a drain.
#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    /// Through the AES engine, which the battery feeds.
    Encrypted,
    Plaintext,
    /// The data caches hold ciphertext already.
    AsCached,
    /// XORed with a pad that its cache slot keeps on chip.
    SlotPadded,
}

impl Lines {
    /// They are saved at their own addresses but not in run-time form, so memory needs a list.
    pub fn are_listed(self) -> bool {
        matches!(self, Self::Plaintext | Self::SlotPadded)
    }
}
