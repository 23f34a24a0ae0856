//! A link's packed text. One that has been changed is refused, or still gives the same text.
#![no_main]

use offchip_core::scenario::link::{pack, unpack};
use offchip_fuzz::check_refusal;

libfuzzer_sys::fuzz_target!(|input: (u16, char, &str)| {
    let (at, stray, text) = input;
    unpack(text).err().iter().for_each(check_refusal);
    let mut packed = pack(text).unwrap();
    assert_eq!(unpack(&packed).unwrap(), text);
    packed.insert(usize::from(at) % packed.len(), stray);
    match unpack(&packed) {
        Ok(unpacked) => assert_eq!(unpacked, text),
        Err(problem) => check_refusal(&problem),
    }
});
