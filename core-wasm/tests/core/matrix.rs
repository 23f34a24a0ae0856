use offchip_core::matrix::matrix;
use offchip_core::protocol::MatrixVerdict::{self, *};

#[test]
fn every_promise_is_kept_and_none_is_left_undeclared() {
    for table in matrix(&Default::default()).unwrap() {
        for row in &table.rows {
            for (cell, column) in row.cells.iter().zip(&table.columns) {
                let place = format!("{} on {}", row.name, column.choice.value);
                assert!(!cell.broken, "{place}");
                assert_ne!(cell.verdict, NoEffect, "{place}");
                if row.tests.is_some() && matches!(cell.verdict, Hidden | Intact | Detected) {
                    assert!(cell.promised, "{place}");
                }
            }
        }
    }
}

#[test]
fn the_attacks_are_those_that_a_real_attacker_makes() {
    let tables = matrix(&Default::default()).unwrap();
    let verdict = |name: &str, value: &str| -> MatrixVerdict {
        let table = tables.iter().find(|table| table.rows.iter().any(|row| row.name == name));
        let (columns, rows) = table.map(|table| (&table.columns, &table.rows)).unwrap();
        let column = columns.iter().position(|column| column.choice.value == value).unwrap();
        rows.iter().find(|row| row.name == name).unwrap().cells[column].verdict
    };
    assert_eq!(verdict("attacks/memory/5-replay-line", "ctr-mac"), Stale);
    assert_eq!(verdict("attacks/memory/5-replay-line", "bmt"), Detected);
    assert_eq!(verdict("attacks/storage/4-replay-sector", "dm-integrity"), Stale);
    assert_eq!(verdict("attacks/storage/4-replay-sector", "d-shield"), Detected);
    assert_eq!(verdict("attacks/power/4-tamper-vault", "sepencr"), Corrupt);
    assert_eq!(verdict("attacks/power/4-tamper-vault", "adr"), NotApplicable);
}

#[test]
fn every_bundled_attack_has_its_row() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenarios/attacks");
    let files =
        |front: std::io::Result<std::fs::DirEntry>| front.unwrap().path().read_dir().unwrap();
    let rows = matrix(&Default::default()).unwrap().into_iter().flat_map(|table| table.rows);
    assert_eq!(rows.count(), folder.read_dir().unwrap().flat_map(files).count());
}
