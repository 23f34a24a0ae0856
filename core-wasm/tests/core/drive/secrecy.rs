use super::durability::drives;
use super::{Bench, ENCRYPTIONS, sector};
use crate::support::{last_frame, seeded};
use offchip_core::attacker::thief::{Method, rob};
use offchip_core::crypto::Fidelity::Real;
use offchip_core::kernel::Tracked;
use offchip_core::kernel::random::rng;
use offchip_core::protocol::Outcome::{self, Hidden, Leaked};
use proptest::prelude::*;
use rand::RngExt;

fn steal(bench: &mut Bench, method: Method, text: &str) -> Outcome {
    rob(&mut bench.k, &mut bench.drive, &mut Tracked::default(), method, true, text.as_bytes()).0
}

fn holding(set: &str, text: &str) -> Bench {
    let mut bench = Bench::new(set, Real);
    bench.write(3, &[sector(text)]);
    bench
}

#[test]
fn a_theft_finds_what_each_scheme_leaves_readable() {
    let expected = [[Leaked, Leaked, Leaked], [Leaked, Hidden, Leaked], [Hidden; 3], [Hidden; 3]];
    for model in ["fixed", "flash"] {
        for (scheme, expected) in ENCRYPTIONS.into_iter().zip(expected) {
            let mut bench =
                holding(&format!("drive.model={model} drive.encryption={scheme}"), "secret");
            let buffered = steal(&mut bench, Method::Firmware, "secret");
            bench.sync();
            let stored = steal(&mut bench, Method::Firmware, "secret");
            // The key waits in the buffer with any other sector.
            bench.write(9, &[sector("harmless")]);
            assert_eq!(
                [buffered, stored, steal(&mut bench, Method::Firmware, "secret")],
                expected,
                "{scheme}"
            );
            assert_eq!(steal(&mut bench, Method::Firmware, "never written"), Hidden);
            assert_eq!(bench.read(3, 1).0, [sector("secret")]);
        }
    }
}

#[test]
fn the_stage_does_not_foretell_a_theft_that_a_script_asks_about() {
    let thiefs_view = |script: &str| {
        let drive = last_frame("drive.encryption=plain-buffer", script, None).stage.drive.unwrap();
        drive.sights.unwrap().remove(0).thief
    };
    let (theft, write) = ("steal \"pin=4711\"", "disk write 3 \"pin=4711\"");
    assert_eq!(thiefs_view(&format!("{theft}\n{write}")), "“pin=4711”");
    assert_eq!(thiefs_view(&format!("ask \"What now?\"\n{theft}\n{write}")), "?");
    assert_eq!(thiefs_view(&format!("{write}\nask \"What now?\"\n{theft}")), "“pin=4711”");
}

#[test]
fn an_overwritten_sector_stays_on_flash_until_its_block_is_erased() {
    let mut bench = holding("drive.model=flash drive.buffer.size=0", "secret");
    bench.write(3, &[sector("wiped")]);
    assert_eq!(steal(&mut bench, Method::Firmware, "secret"), Leaked);
    (0..64).for_each(|lba| _ = bench.write(lba, &[sector("filler")]));
    assert_eq!(steal(&mut bench, Method::Firmware, "secret"), Hidden);
}

#[test]
fn a_hot_plug_works_unless_the_drive_locks() {
    for (scheme, locked) in ENCRYPTIONS.into_iter().zip([Leaked, Leaked, Hidden, Hidden]) {
        let outcomes = [false, true].map(|locks| {
            let set = format!("drive.encryption={scheme} drive.lock_on_disconnect={locks}");
            steal(&mut holding(&set, "secret"), Method::HotPlug, "secret")
        });
        assert_eq!(outcomes, [Leaked, locked], "{scheme}");
    }
}

#[test]
fn a_fault_lets_out_one_word_and_none_with_redundancy() {
    let fault = |set: &str, text| {
        steal(&mut holding(&format!("drive.encryption=fessd {set}"), text), Method::Fault, text)
    };
    assert_eq!(fault("", "sixteen letters."), Leaked);
    assert_eq!(fault("", "seventeen letters"), Leaked);
    assert_eq!(fault("drive.acm.word=32", "seventeen letters"), Leaked);
    assert_eq!(fault("drive.acm.redundant=true", "1234"), Hidden);
}

#[test]
fn a_partial_leak_says_how_much_got_out_and_ciphertext_gives_none() {
    let theft = |set: &str, written: &str| {
        let script = format!("disk write 3 \"{written}\"\nsteal fault \"seventeen letters\"");
        let set = format!("drive.encryption=fessd {set}");
        let captions = crate::support::events(&set, &script).into_iter().map(|event| event.caption);
        (crate::support::last_outcome(&set, &script), captions.collect::<String>())
    };
    for (written, leaked) in [("seventeen letters", 16), ("fourteen bytesseventeen letters", 15)] {
        let (outcome, story) = theft("", written);
        assert_eq!(outcome, Leaked);
        assert!(story.contains(&format!("{leaked} of the text's 17 bytes")), "{story}");
    }
    for set in ["storage.protection=dm-crypt", "drive.acm.redundant=true"] {
        assert_eq!(theft(&format!("drive.acm.word=1 {set}"), "seventeen letters").0, Hidden);
    }
}

#[test]
fn only_the_present_code_opens_the_buffer() {
    let mut bench = holding("drive.encryption=fessd", "secret");
    assert_eq!(steal(&mut bench, Method::Guess(1234), "secret"), Hidden);
    bench.drive.change_code(&mut bench.k, 1234);
    assert_eq!(steal(&mut bench, Method::Guess(1234), "secret"), Leaked);
    bench.drive.change_code(&mut bench.k, 99);
    assert_eq!(steal(&mut bench, Method::Guess(1234), "secret"), Hidden);
    assert_eq!(bench.read(3, 1).0, [sector("secret")]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn under_fessd_no_plaintext_can_be_read_without_the_code(set in drives(), seed: u64, guess: u128) {
        let mut bench = Bench::new(&format!("{set} drive.encryption=fessd"), Real);
        let mut random = rng(seed, "test", 0);
        for _ in 0..40 {
            for _ in 0..random.random_range(1..5) {
                bench.write(random.random_range(0..63), &[sector("top secret"); 2]);
            }
            let method = if random.random() { Method::Firmware } else { Method::Guess(guess) };
            prop_assert_eq!(steal(&mut bench, method, "secret"), Hidden);
            let dump = bench.drive.dump_buffer(&bench.k);
            prop_assert!(dump.key.is_none() && dump.sectors.iter().all(|held| held.1 == [0; 512]));
            let is_plain = |bytes: &[u8]| bytes.windows(6).any(|run| run == b"secret");
            prop_assert!(!bench.drive.media.written().any(|(_, kept)| is_plain(&kept.bytes[..])));
            prop_assert!(bench.drive.find(b"secret").is_some(), "the owner still reads it");
        }
    }
}
