use serde::Serialize;
use ts_rs::TS;

/// The check that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Violation {
    /// Data against its MAC or tag.
    Mac,
    /// A block against the hash above it.
    Tree,
    /// What a drain saved against its MACs or its root.
    Vault,
    /// The last shutdown did not complete.
    UnfinishedDrain,
    /// A private read met a line that the host wrote.
    Owner,
    /// Two addresses reach the same cells.
    Alias,
    /// The line's latest write was lost to a failed check.
    Poison,
    /// The last recovery failed, and memory is not believed.
    Unrecovered,
    /// A DMA address or a completion matches no command, or the drive refused a command.
    Protocol,
}

impl Violation {
    /// The check, as a sentence names it.
    pub fn check(self) -> &'static str {
        match self {
            Self::Mac => "a MAC",
            Self::Tree => "a hash of the tree",
            Self::Vault => "the vault's seal",
            Self::UnfinishedDrain => "the shutdown flag",
            Self::Owner => "a line's owner bit",
            Self::Alias => "the search for aliases",
            Self::Poison => "a line's poison bit",
            Self::Unrecovered => "the last recovery",
            Self::Protocol => "the drive's commands",
        }
    }
}

/// What a scheme guarantees against an attacker who has everything off chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum Promise {
    /// No plaintext crosses a bus or lies off chip.
    Secrecy,
    /// Writing the same value twice looks like writing two.
    Unlinkability,
    /// The kernel's own mapping does not read a VM's plaintext.
    Isolation,
    /// Nor does any load by the hypervisor.
    HostSecrecy,
    /// The hypervisor cannot write to a VM's page, or change which page an address means, unnoticed.
    PageIntegrity,
    /// No read gives a value that was never written there.
    Integrity,
    /// No read gives an old value, and no pad is used twice.
    Freshness,
    /// With battery enough, a power cut loses no write.
    Durability,
    /// With battery enough, a power cut loses no write that has been flushed.
    FlushDurability,
    /// A thief reads nothing from a stolen drive's media.
    MediaSecrecy,
    /// Nor from its write buffer.
    BufferSecrecy,
}
