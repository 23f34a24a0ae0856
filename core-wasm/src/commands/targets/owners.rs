//! What access control keeps in memory, as an attack's targets.

use super::{Target, TargetSpec, absent, mac, require};
use crate::attacker::{Aim, Extent, OffChip};
use crate::commands::info;
use crate::memory::design::{Access, PROTECTION};
use crate::memory::protection::tme::OWNER_BYTE;
use crate::memory::{LineAddr, reverse_map};
use crate::vm::owners;
use crate::vm::settings::page_lines;

pub const TARGETS: &[TargetSpec] = &[
    TargetSpec {
        info: info(
            "Owners",
            "owner-bit ADDR",
            "owner-bit 0x40",
            "Under `tdx`, that line's owner bit.",
        ),
        parse: |words, plan| {
            require(
                words,
                plan,
                "owner bits",
                |design| design.access == Access::OwnerBit,
                (&PROTECTION, "tdx"),
            )?;
            let line = plan.address(words)?;
            Target::block(move |machine| {
                let mut aim = mac(machine, line).ok_or_else(absent)?;
                aim.extents[0].bytes.start += OWNER_BYTE;
                Ok(Aim { name: format!("the owner bit of line {line}"), ..aim })
            })
        },
    },
    TargetSpec {
        info: info(
            "Owners",
            "owner ADDR",
            "owner 0x40",
            "Under `sev-snp`, that page's entry in the reverse map: assigned in byte 0, validated in 1, the VM from 4, and its address from 8.",
        ),
        parse: |words, plan| {
            require(
                words,
                plan,
                "reverse map in memory",
                |design| design.access == Access::ReverseMap,
                (&PROTECTION, "sev-snp"),
            )?;
            let lines = page_lines(plan.settings);
            let frame = plan.address(words)?.0 / lines;
            let (block, bytes) = reverse_map::locate(frame);
            let name = format!("the reverse map's entry for page {}", LineAddr(frame * lines));
            let aim = Aim::new(
                name,
                owners::place(frame),
                vec![Extent { block: OffChip::Memory(block), bytes }],
            );
            Target::block(move |_| Ok(aim.clone()))
        },
    },
];
