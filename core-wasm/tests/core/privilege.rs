//! Privileged commands that a guest runs.

use crate::support::*;
use crate::tme::MK;
use offchip_core::protocol::Outcome::*;

/// The victim has KeyID 1 and the page at 0, the guest has KeyID 2, and KeyID 5 is the host's.
const VMS: &str = "vm create victim\nvm create guest\nkey program 5 hardware\n\
                   as victim\nwrite 0 \"card 4921\"\n";

/// The victim's data is whole and secret.
const UNHARMED: &str = "as victim\nwrite 0x40 \"card 7730\"\nflush all\nscan \"card\"\nread 0\nexpect value \"card 4921\"";

#[test]
fn a_guest_cannot_reach_another_vm_or_the_whole_machine() {
    let set = format!("{MK} tme.lock=false drive.encryption=fessd");
    for command in [
        "key program 1 none",
        "key program 1 hardware",
        "key program 1 software \"known\"",
        "key clear 1",
        "key program 5 hardware",
        "key program 6 none",
        "tme bypass on",
        "vm destroy victim",
        "vm create twin key=1",
        "page free victim 0",
        "page give victim 0 guest 0x100 zero=false",
        "page give guest 0 victim 0x100 key=0",
        "page give guest 0 guest 0x100 key=1",
        "page share victim 0 guest 0x100",
        "page map victim 0x100 0x400",
        "page map guest 0x100 0",
        "page map guest 0x100 0x400 key=1",
        "page map guest 0x100 0x400 key=5",
        "workload uniform vms=2 count=5 footprint=256",
        "fill sparse",
        "drive code 1234",
    ] {
        let script = format!("{VMS}as guest\n{command}\nexpect blocked\n{UNHARMED}");
        let report = assert_honest(&set, &script);
        let found: Vec<_> = report.results.iter().map(|result| result.outcome).collect();
        assert_eq!(found, [Blocked, Hidden, Ok], "{command}");
        assert_eq!(report.metrics["vm.count"], 2.0, "{command}");
    }
}

#[test]
fn the_host_can() {
    for host in ["kernel", "hypervisor"] {
        let script = format!("{VMS}as {host}\nkey program 1 none\n{UNHARMED}");
        assert_eq!(outcomes(MK, &script)[0], Leaked);
    }
}

#[test]
fn a_guest_may_ask_for_what_is_its_own_or_free() {
    for commands in [
        "key program 2 none\nkey clear 2",
        "page map guest 0x100 0x400\npage free guest 0x100",
        "page map guest 0x100 0x400 key=2",
        "page map guest 0x100 0x400 key=6",
        "page share guest 0 victim 0x100",
        "page give guest 0 victim 0x100",
        "key program 3 hardware\npage map victim 0x100 0x400 key=3\npage share victim 0x100 guest 0x100",
        "vm create new",
        "vm destroy guest",
    ] {
        let script = format!("{VMS}as guest\n{commands}\n{UNHARMED}");
        assert_eq!(outcomes(MK, &script), [Hidden, Ok], "{commands}");
    }
}

#[test]
fn a_key_stops_being_a_guests_own_when_another_vm_gets_it() {
    let script = format!(
        "{VMS}as guest\nkey program 3 hardware\nas hypervisor\nvm create late key=3\nas guest\n\
         key program 3 none\npage share late 0 guest 0x100\n\
         page share guest 0 victim 0x100\nkey clear 2"
    );
    assert_eq!(outcomes(MK, &script), [Blocked; 3]);
}
