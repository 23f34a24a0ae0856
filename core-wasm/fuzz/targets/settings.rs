//! Any text as a setting's value. The remedy for a refusal must not be refused in its turn.
#![no_main]

use offchip_core::protocol::Scenario;
use offchip_core::simulation::analyse;
use offchip_fuzz::check_refusal;
use offchip_fuzz::extremes::CATALOG;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &str)| {
    let (preset, setting, text) = input;
    let preset = CATALOG.presets[usize::from(preset) % CATALOG.presets.len()].name.into();
    let key = CATALOG.settings[usize::from(setting) % CATALOG.settings.len()].key;
    let set = [(key.into(), text.into())].into();
    let scenario = Scenario { preset, seed: "1".into(), set, ..Scenario::default() };
    for problem in analyse(&scenario).problems {
        check_refusal(&problem);
        let mut mended = scenario.clone();
        mended.set.extend(problem.remedy.clone());
        let again = analyse(&mended).problems;
        assert!(problem.remedy.is_empty() || again.is_empty(), "{problem:?}, then {again:?}");
    }
});
