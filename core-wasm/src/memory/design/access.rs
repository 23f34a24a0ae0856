//! Access control: what the chip keeps from a hypervisor that a VM does not trust.

use crate::scenario::{Setting, choices};

const BATTERING_RAM: &str = "Battering RAM, §2, §6 and §7";

choices! {
    pub enum Access {
        None = ("none", "None", "The hypervisor is trusted, and can use any VM's key."),
        Keys = ("keys", "Private keys", "Only a VM can use its key. The hypervisor can still read, write and remap its ciphertext."),
        ReverseMap = ("reverse-map", "Reverse map", "A table in memory gives each page's owner and address. The hypervisor can read a private page's ciphertext, but not write it."),
        OwnerBit = ("owner-bit", "Owner bit", "A protected table gives each page's owner and address, and a bit beside each line says whether a VM wrote it."),
        Enclave = ("enclave", "Enclave map", "A protected table gives each page's owner and address, and nobody else may read or write the page."),
    }
}

impl Access {
    /// Whether a VM's pages are private from the hypervisor.
    pub fn is_confidential(self) -> bool {
        self != Self::None
    }

    /// Whether a table of owners is checked on each access to a private page.
    pub fn has_owners(self) -> bool {
        matches!(self, Self::ReverseMap | Self::OwnerBit | Self::Enclave)
    }

    /// Whether that table keeps the host from a page that has an owner.
    pub fn bars_host(self, is_store: bool) -> bool {
        self == Self::Enclave || self == Self::ReverseMap && is_store
    }

    /// Whether only a key of its own keeps a VM's page secret.
    pub fn needs_keys(self) -> bool {
        matches!(self, Self::Keys | Self::ReverseMap | Self::OwnerBit)
    }
}

pub static ACCESS: Setting = Setting::new(
    "memory.access",
    "Access control",
    "none",
    "What keeps the hypervisor from a VM's private pages.",
)
.of::<Access>()
.source(BATTERING_RAM);
pub static DISCARD: Setting = Setting::new(
    "memory.discard",
    "Host can discard",
    "true",
    "The hypervisor can drop a dirty line with no write-back. AMD's microcode update forbids it.",
)
.source("CacheWarp");
pub static ALIAS_CHECK: Setting = Setting::new(
    "memory.alias_check",
    "Alias check at boot",
    "false",
    "The firmware looks for two addresses that reach the same cells, once, at boot.",
)
.source(BATTERING_RAM);
