use super::{Bench, ENCRYPTIONS, sector};
use crate::support::seeded;
use offchip_core::crypto::Fidelity::{Real, Timing};
use offchip_core::drive::{DiskBoot, Provision, Sector, ZERO_SECTOR};
use offchip_core::kernel::Time;
use offchip_core::kernel::random::rng;
use proptest::prelude::*;
use rand::RngExt;
use std::rc::Rc;

struct Numbered;

impl DiskBoot for Numbered {
    fn sector(&self, lba: u64) -> Sector {
        sector(&format!("boot {lba}"))
    }
}

fn provision() -> Provision {
    Provision { reserved_sectors: 5, boot: Some(Rc::new(Numbered)), ..Provision::default() }
}

pub fn drives() -> impl Strategy<Value = String> {
    let media = prop::sample::select(vec![
        "fixed",
        "flash",
        "flash drive.flash.aged=true",
        "flash drive.flash.planes=2 drive.flash.block_pages=2",
    ]);
    let buffers = prop::sample::select(vec![
        "0",
        "1536",
        "4KiB",
        "4KiB drive.buffer.flush_above=0%",
        "16KiB drive.buffer.flush_above=100%",
    ]);
    (media, buffers, prop::sample::select(vec![512, 1024, 1536])).prop_map(
        |(medium, buffer, page)| {
            format!("drive.model={medium} drive.buffer.size={buffer} drive.page.size={page}")
        },
    )
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_acknowledged_write_is_lost_through_cleaning_and_power_cuts(set in drives(), scheme in 0..4usize, seed: u64) {
        let set = format!("{set} drive.encryption={}", ENCRYPTIONS[scheme]);
        let (mut bench, mut twin) = (Bench::provided(&set, Real, provision()), Bench::provided(&set, Timing, provision()));
        let mut plain: Vec<Sector> = (0..69).map(|lba| Numbered.sector(lba)).collect();
        let mut random = rng(seed, "test", 0);
        for turn in 0..300 {
            let count = random.random_range(1..6usize);
            let lba = random.random_range(0..=69 - count);
            match random.random_range(0..20) {
                0..12 => {
                    let data: Vec<Sector> = (0..count).map(|n| sector(&format!("write {turn}.{n}"))).collect();
                    plain[lba..lba + count].copy_from_slice(&data);
                    prop_assert_eq!(bench.write(lba as u64, &data), twin.write(lba as u64, &vec![ZERO_SECTOR; count]));
                }
                12..16 => {
                    let (data, took) = bench.read(lba as u64, count);
                    prop_assert!(data == plain[lba..lba + count]);
                    prop_assert_eq!(took, twin.read(lba as u64, count).1);
                }
                16..19 => {
                    let cut = bench.k.now + Time::from_ns(random.random_range(0..400_000));
                    for bench in [&mut bench, &mut twin] {
                        bench.run_until(cut);
                        bench.drive.lose_power(&bench.k);
                    }
                }
                _ => [&mut bench, &mut twin].into_iter().for_each(Bench::sync),
            }
            prop_assert!(bench.drive.buffer.occupied() <= bench.drive.buffer.capacity);
        }
        bench.sync();
        prop_assert_eq!(bench.drive.buffer.occupied(), 0);
        prop_assert!(bench.read(0, 69).0 == plain);
        prop_assert_eq!(bench.drive.stats.erases > 0, set.contains("=flash"));
        prop_assert!(twin.drive.media.cells.is_empty(), "`timing` keeps no zeros");
    }

    #[test]
    fn an_image_brings_back_every_sector_wherever_it_lies(set in drives(), scheme in 0..4usize, seed: u64) {
        let mut bench = Bench::provided(&format!("{set} drive.encryption={}", ENCRYPTIONS[scheme]), Real, provision());
        let mut random = rng(seed, "test", 0);
        let mut scribble = |bench: &mut Bench, text: &str| {
            (0..30).for_each(|_| _ = bench.write(random.random_range(0..69), &[sector(text)]));
        };
        scribble(&mut bench, "earlier");
        let (image, before) = (bench.drive.image(), bench.read(0, 69).0);
        scribble(&mut bench, "later");
        prop_assert!(bench.drive.find(b"later").is_some());
        bench.drive.restore(&bench.k, &image);
        prop_assert!(bench.drive.differences(&image).is_empty());
        bench.drive.lose_power(&bench.k);
        bench.sync();
        prop_assert!(bench.read(0, 69).0 == before);
    }
}
