//! Embeds every file of `scenarios/presets/`, so that a new preset is data only.

use std::{env, error::Error, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../scenarios/presets");
    println!("cargo::rerun-if-changed=../scenarios/presets");
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    let mut table = String::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|end| end == "toml")) {
        let name = path.file_stem().unwrap_or_default();
        writeln!(table, "({name:?}, {:?}),", fs::read_to_string(path)?)?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("presets.rs"), format!("&[{table}]"))?;
    Ok(())
}
