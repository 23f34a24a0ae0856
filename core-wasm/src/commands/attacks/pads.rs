//! Looking for two ciphertexts under one pad.

use super::by_the_attacker;
use crate::attacker::{ATTACKER, xor};
use crate::commands::{Parsed, Plan, Verdict, stateless};
use crate::kernel::PadUse;
use crate::kernel::text::glimpse;
use crate::protocol::{DataKind, Operand, Operation, OperationKind, Outcome};
use crate::scenario::Words;

/// The XOR of the ciphertexts, and the second text from that and the first.
fn unmasking([first, second]: &[PadUse; 2]) -> Vec<Operation> {
    let both = xor(&first.ciphertext, &second.ciphertext);
    let both = Operand::new("their XOR", DataKind::Control, &both)
        .origin("The pad cancels out, which leaves the XOR of the two texts.");
    let ciphertexts = [("first ciphertext", first), ("second ciphertext", second)]
        .map(|(name, used)| Operand::new(name, DataKind::Ciphertext, &used.ciphertext));
    let known = Operand::new("first text", DataKind::Plaintext, &first.plaintext)
        .origin("A text that the attacker knows or guesses.");
    let found =
        Operand::new("second text", DataKind::Plaintext, &xor(&both.bytes, &first.plaintext));
    vec![
        Operation::new(OperationKind::Xor, ciphertexts, both.clone()),
        Operation::new(OperationKind::Xor, [both, known], found),
    ]
}

pub(super) fn scan_pads(_: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    plan.needs.pads = true;
    let intro = by_the_attacker(
        ATTACKER,
        "The attacker looks for two ciphertexts that were made with one pad.",
    );
    stateless(intro.label("scan"), |world| {
        let Some(pair) = world.k.wiretap.repeated_pads().first() else {
            let caption = "No pad has been used twice, so no XOR of two ciphertexts cancels one.";
            return Ok(Verdict::end(Outcome::Hidden, by_the_attacker(ATTACKER, caption)));
        };
        let [first, second] = pair.each_ref().map(|used| glimpse(&used.plaintext));
        let caption = format!(
            "One pad has covered both {first} and {second}, so whoever knows the first gets the second, with no key."
        );
        Ok(Verdict::end(
            Outcome::Leaked,
            by_the_attacker(ATTACKER, caption)
                .block(ATTACKER)
                .computes("two ciphertexts", unmasking(pair)),
        ))
    })
}
