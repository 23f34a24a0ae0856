//! Extreme machines under random programs. With `SHOW=1` it prints each as a scenario file.
#![no_main]

use libfuzzer_sys::arbitrary::Unstructured;
use offchip_core::protocol::{Scenario, Site};
use offchip_core::scenario::file;
use offchip_core::simulation::analyse;
use offchip_fuzz::{check_refusal, exercise, extremes, without_refused_lines};

/// Takes the remedies that the settings are offered, and drops whatever is still refused.
fn mended(mut scenario: Scenario) -> Scenario {
    for round in 0..4 {
        let problems = analyse(&scenario).problems;
        let mut settings_were_sound = true;
        for problem in &problems {
            check_refusal(problem);
            let Site::Setting { key } = &problem.site else { continue };
            settings_were_sound = false;
            if round < 2 && !problem.remedy.is_empty() {
                scenario.set.extend(problem.remedy.clone());
            } else {
                scenario.set.remove(key);
            }
        }
        if settings_were_sound {
            return without_refused_lines(scenario, &problems);
        }
    }
    scenario
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Unstructured::new(bytes);
    let choice: u16 = bytes.arbitrary().unwrap_or_default();
    let Ok(scenario) = extremes::scenario(&mut bytes).map(mended) else { return };
    if std::env::var_os("SHOW").is_some() {
        eprintln!("{}", file::to_toml(&scenario));
    }
    exercise(&scenario, choice.into());
});
