use super::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

/// An SPC file of random requests, and the records that it should give.
fn random_requests(count: u64) -> (String, Vec<Record>) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut file, mut expected) = (String::new(), Vec::new());
    for index in 0..count {
        let sector = random.random_range(0..5000u64) << random.random_range(0..40);
        let (volume, bytes) = (index as u32 % 3, 512 * random.random_range(1..700));
        let (letter, op) = if random.random() { ('r', Op::Read) } else { ('w', Op::Write) };
        file += &format!("{volume},{sector},{bytes},{letter},{index}e-3\n");
        expected.push(Record {
            time: index * 1_000_000,
            volume,
            address: sector * 512,
            bytes,
            op,
            number: index + 1,
        });
    }
    (file, expected)
}

#[test]
fn the_store_gives_back_what_went_in() {
    let (file, expected) = random_requests(10_000);
    let trace = read(file);
    assert_eq!(records(&trace), expected);
    assert!(trace.held_bytes() < 10_000 * 20);
}

#[test]
fn a_stream_gives_the_same_records_and_holds_few() {
    let (file, expected) = random_requests(40_000);
    let mut reader = TraceReader::new(&options("{}"), Keep::UpTo(100)).unwrap();
    reader.push(file.as_bytes()).unwrap();
    let trace = reader.finish().unwrap();
    let (mut stream, mut cursor) = (TraceStream::new(&trace).unwrap(), Cursor::new(&trace));
    let mut found = Vec::new();
    for chunk in file.as_bytes().chunks(10_000) {
        assert_eq!(cursor.take(), Next::Starved);
        stream.push(chunk).unwrap();
        found.extend(drain(&mut cursor));
        assert!(trace.held_bytes() < 200_000);
    }
    stream.finish().unwrap();
    assert_eq!((found, cursor.take()), (expected, Next::End));

    let mut stream = TraceStream::new(&trace).unwrap();
    stream.push(SPC.as_bytes()).unwrap();
    assert!(stream.finish().unwrap_err().cause.contains("changed"));
}

#[test]
fn packing_numbers_the_touched_pages_in_order() {
    let (file, expected) = random_requests(500);
    let pages: BTreeSet<(u32, u64)> = expected
        .iter()
        .flat_map(|r| {
            (r.address / 4096..=(r.address + u64::from(r.bytes) - 1) / 4096).map(|p| (r.volume, p))
        })
        .collect();
    let trace = read(file);
    assert_eq!(trace.summary.footprint_bytes, pages.len() as u64 * 4096);
    let mut map = AddressMap::new(&trace, 1 << 40, None, 1);
    for (rank, (volume, page)) in pages.into_iter().enumerate() {
        assert_eq!(map.place(volume, page * 4096 + 77), rank as u64 * 4096 + 77);
    }
}

#[test]
fn memory_pages_stay_or_get_frames_of_their_own() {
    let trace = read("0x9080 W\n0x1040 R\n0x5000 R\n");
    let placed = |capacity, pages| {
        let mut map = AddressMap::new(&trace, capacity, pages, 1);
        ([0x9080, 0x1040, 0x5000].map(|address| map.place(0, address)), map.describe())
    };
    for (capacity, pages, expected, words) in [
        (0xA000, None, [0x9080, 0x1040, 0x5000], "as they are"),
        (0x8000, Some(Pages::AsIs), [0x1080, 0x1040, 0x5000], "collide"),
        (0xA000, Some(Pages::Packed), [0x80, 0x1040, 0x2000], "first used"),
        (0x2000, Some(Pages::Packed), [0x80, 0x1040, 0], "collide"),
    ] {
        let (addresses, description) = placed(capacity, pages);
        assert_eq!(addresses, expected);
        assert!(description.contains(words), "{description}");
    }
    let (addresses, description) = placed(0x3000, None);
    assert!(description.contains("at random"));
    assert_eq!(addresses.map(|address| address % 4096), [0x80, 0x40, 0]);
    assert_eq!(BTreeSet::from(addresses.map(|address| address / 4096)), BTreeSet::from([0, 1, 2]));
}

fn on_drive(trace: &Rc<Trace>, sectors: u64) -> BlockCursor {
    BlockCursor::new(trace, AddressMap::new(trace, sectors * 512, None, 1))
}

#[test]
fn block_requests_stay_on_the_drive() {
    let trace = read(random_requests(500).0);
    for drive_sectors in [64, 1000, 1 << 30] {
        let (mut cursor, mut count) = (on_drive(&trace, drive_sectors), 0);
        while let Next::Record(request) = cursor.take() {
            assert!(
                request.sectors > 0 && request.lba + u64::from(request.sectors) <= drive_sectors
            );
            count += 1;
        }
        assert_eq!(count, 500);
    }
    let unaligned = on_drive(&read("fio version 2 iolog\ndisk write 1000 100\n"), 64).take();
    assert_eq!(
        unaligned,
        Next::Record(BlockRecord { arrival_ns: 0, lba: 1, sectors: 2, write: true })
    );
}
