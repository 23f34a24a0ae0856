use super::{Bench, TABLE_1};
use offchip_core::crypto::Fidelity::Timing;
use offchip_core::drive::ZERO_SECTOR;
use offchip_core::drive::flash::Page;
use offchip_core::kernel::random::rng;
use offchip_core::kernel::{Moment, Time};
use rand::RngExt;

const AES: u64 = 1720;
const BUFFER_READ: u64 = 1870;
const BUFFER_WRITE: u64 = 3240;
const PAGE_READ: u64 = 25_000;
const BUS: u64 = 105_600;
const PROGRAM: u64 = 200_000;

#[test]
fn idle_requests_equal_their_closed_forms() {
    // How many times AES is in the way of a write, a buffer hit and a read of flash.
    let schemes = [
        ("none", 0, 0, 0),
        ("plain-buffer", 0, 0, 1),
        ("encrypted-buffer", 1, 1, 1),
        ("fessd", 0, 0, 1),
    ];
    for (scheme, write, hit, miss) in schemes {
        for count in [1, 3, 8] {
            let mut bench = Bench::new(&format!("{TABLE_1} drive.encryption={scheme}"), Timing);
            let ns = |each: u64| Time::from_ns(each * count as u64);
            assert_eq!(bench.write(8, &vec![ZERO_SECTOR; count]), ns(BUFFER_WRITE + write * AES));
            assert_eq!(bench.read(8, count).1, ns(BUFFER_READ + hit * AES), "{scheme}");
            let flash = Time::from_ns(PAGE_READ) + ns(BUS / 8 + miss * AES);
            assert_eq!(bench.read(800, count).1, flash, "{scheme}");
        }
    }
}

#[test]
fn without_a_buffer_a_write_waits_for_flash_and_part_of_a_page_reads_the_rest() {
    let mut bench = Bench::new(&format!("{TABLE_1} drive.buffer.size=0"), Timing);
    assert_eq!(bench.write(0, &[ZERO_SECTOR; 8]), Time::from_ns(BUS + PROGRAM));
    let merge = PAGE_READ + BUS * 6 / 8;
    assert_eq!(bench.write(0, &[ZERO_SECTOR; 2]), Time::from_ns(merge + BUS + PROGRAM));
    // Four packages work side by side.
    assert_eq!(bench.write(0, &[ZERO_SECTOR; 64]), Time::from_ns(2 * (BUS + PROGRAM)));
}

#[test]
fn a_fixed_medium_works_on_as_many_pages_as_its_parallelism() {
    let set = "preset=horus drive.buffer.size=0 drive.fixed.read=7us drive.fixed.parallelism=4";
    let mut bench = Bench::new(set, Timing);
    assert_eq!(
        [1, 32, 33].map(|count| bench.read(0, count).1),
        [7000, 7000, 14_000].map(Time::from_ns)
    );
}

#[test]
fn a_full_buffer_slows_writes_to_the_speed_of_flash() {
    let mut bench =
        Bench::new(&format!("{TABLE_1} drive.flash.packages=1 drive.buffer.size=32KiB"), Timing);
    let times: Vec<Time> = (0..100).map(|page| bench.write(page * 8, &[ZERO_SECTOR; 8])).collect();
    assert_eq!(times[0], Time::from_ns(8 * BUFFER_WRITE));
    assert_eq!(times[99], Time::from_ns(8 * BUFFER_READ + BUS + PROGRAM));
    assert!(bench.drive.buffer.occupied() <= 64);
}

#[test]
fn table_1_gives_8_gib_of_flash() {
    let geometry = Bench::new(TABLE_1, Timing).drive.media.flash().unwrap().geometry;
    assert_eq!((geometry.blocks, geometry.pages() * 4096), (2048, 8 << 30));
}

/// Greedy cleaning under uniform writes cleans blocks at a valid share `u` with
/// `(1 - u) / ln(1 / u)` equal to the drive's fullness, and amplifies by `1 / (1 - u)`.
#[test]
fn an_aged_drive_starts_at_the_write_amplification_that_theory_gives() {
    let set = format!(
        "{TABLE_1} drive.size=512MiB drive.flash.planes=1 drive.flash.block_pages=256 drive.flash.reserved=30% drive.buffer.size=0 drive.flash.aged=true"
    );
    let mut bench = Bench::new(&set, Timing);
    let geometry = bench.drive.media.flash().unwrap().geometry;
    let fullness = geometry.data_blocks as f64 / (geometry.blocks - geometry.least_free) as f64;
    let u = (0..200).fold(0.5f64, |u, _| ((u - 1.0) / fullness).exp());
    let mut random = rng(1, "test", 0);
    for writes in [20_000, 300_000] {
        bench.drive.reset_metrics(&bench.k);
        for _ in 0..writes {
            let now = bench.k.now;
            bench.k.now = bench.drive.write_zeros(
                &mut bench.k,
                now,
                random.random_range(0..131_072u64) * 8,
                8,
            );
        }
        let amplification = bench.drive.stats.page_writes as f64 / f64::from(writes);
        assert!(
            (amplification * (1.0 - u) - 1.0).abs() < 0.05,
            "{amplification} against {}",
            1.0 / (1.0 - u)
        );
    }
}

#[test]
fn the_largest_aged_drive_maps_each_page_to_a_valid_one_of_its_own() {
    let bench = Bench::new(&format!("{TABLE_1} drive.size=16TiB drive.flash.aged=true"), Timing);
    let (flash, mut random) = (bench.drive.media.flash().unwrap(), rng(1, "test", 0));
    for page in (0..1000).map(|_| random.random_range(0..1 << 32)).chain([0, (1 << 32) - 1]) {
        assert_eq!(flash.page_at(Moment::NOW, flash.locate(page)), Page::Valid(page));
    }
}
