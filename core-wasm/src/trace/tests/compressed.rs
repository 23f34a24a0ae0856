//! Each file here was made by its tool: `SPC`, and a mebibyte of comment lines.

use super::*;
use hex_literal::hex;

const TOOLS: [(&str, &[u8], &[u8]); 3] = [
    (
        "xz",
        &hex!(
        "fd377a585a000004e6d6b4460200210110000000a8708e86e0003e00325d00180b0287967f579b3c"
        "7932acb1ed7cefc92ce0c4ef1373daf27bcf4980dbeee49ed3ec2f2d8b7447a735bcde5e264063be"
        "200000005a8d9a3acc6f1cd100014e3f9dfa1af81fb6f37d010000000004595a"
        ),
        &hex!(
        "fd377a585a000004e6d6b4460200210110000000a8708e86efffff00e15d0011ee540a12cd01e361"
        "8b5078de5f295d256716a8b19b3a9691875acebeda28c656c3792e24c60ecb32c78d800594e94a4d"
        "0fbec12e3b10f2e9cbd0965f8e416f9c24159aae1e81713c87542c4503007bf5c9da05d8fb59b670"
        "0a4d63174e4ec6dd9dfdd6257859f80bcdff9528460fa9fc7cdefb9a302e56c08f85f38381c065c4"
        "2553f8f591363105a5b0ee6fc1704d470cd19111aaad601dbaceb127185c5986e9665258bee976ac"
        "59e4e55b0508f9c7daadfcfb522b74cd1e5b2042f9dd533df82964093b80cb2a6cdfb53bf0c4bd2e"
        "5faa0f3e4b664290130efbb71e559c0000000000b0e3ab754e4f33d30001fd018080400014152cab"
        "b1c467fb020000000004595a"
        ),
    ),
    (
        "zstd",
        &hex!(
        "28b52ffd04686d0100f2430a0cd03d0d42b12b9690dc445b3a20ff5f2156d35c7c171ffebf26eef4"
        "48f92cf0ff7fdc6bc3937ff103002d0bf3c2"
        ),
        &hex!(
        "28b52ffd04686c000010230a0200bdff43c86512b802540000000100fdffc3ffb906024400000001"
        "00fdff390002440000000100fdff390002440000000100fdff390002440000000100fdff39000244"
        "0000000100fdff390002450000000100fdff3900022891271e"
        ),
    ),
    (
        "bzip2",
        &hex!(
        "425a683931415926535955c4ee8800000c5a805010000577601000108020004869aa7a66a8c3d484"
        "324d346832a2fc9ebedb20ad6dd0c18d03b0624c30e4269017497d449ac1016c5dc914e142415713"
        "ba20"
        ),
        &hex!(
        "425a68393141592653595d14bc40003fffd800001008000008200030cc05418000a00060000e2ee4"
        "8a70a120ba297880"
        ),
    ),
];

#[test]
fn any_number_of_members_in_any_chunks_gives_the_same_records() {
    for (tool, file, _) in TOOLS {
        for (members, size) in [(1, 1), (40, 1), (40, 4097)] {
            let trace = read_in_chunks(&file.repeat(members), size).unwrap();
            assert_eq!(records(&trace), records(&read(SPC.repeat(members))), "{tool}");
        }
    }
}

#[test]
fn a_file_that_is_cut_or_changed_is_refused() {
    for (tool, file, _) in TOOLS {
        for length in 6..file.len() {
            refused(&file[..length], "{}", None, tool);
        }
        let mut changed = file.to_vec();
        changed[file.len() / 2] ^= 4;
        refused(changed, "{}", None, tool);
    }
}

#[test]
fn what_inflates_to_no_records_is_given_up() {
    for (_, _, mebibyte) in TOOLS {
        refused(mebibyte.repeat(4096), "{}", Some((1 << 20) + 1), "64 MiB of text in a row");
    }
}

/// A zstd frame with a window of that many bits, of blocks that are stored or that repeat one byte.
fn zstd_frame(window_bits: u8, blocks: &[(&[u8], Option<usize>)]) -> Vec<u8> {
    let mut frame = vec![0x28, 0xb5, 0x2f, 0xfd, 0, (window_bits - 10) << 3];
    for (at, &(bytes, times)) in blocks.iter().enumerate() {
        let is_last = usize::from(at + 1 == blocks.len());
        let header =
            times.unwrap_or(bytes.len()) << 3 | usize::from(times.is_some()) << 1 | is_last;
        frame.extend(&header.to_le_bytes()[..3]);
        frame.extend(bytes);
    }
    frame
}

#[test]
fn zstd_blocks_of_every_kind_are_read_as_they_come_up_to_the_largest_window() {
    let skippable = [&hex!("502a4d18 28000000")[..], &[7; 40]].concat();
    let blocks = [(SPC.as_bytes(), None), (b"\n", Some(900)), (SPC.as_bytes(), None)];
    let file = [zstd_frame(27, &blocks), skippable, zstd_frame(10, &blocks[..1])].concat();
    for size in [1, 25, 1000] {
        assert_eq!(records(&read_in_chunks(&file, size).unwrap()), records(&read(SPC.repeat(3))));
    }
    refused(zstd_frame(28, &blocks), "{}", None, "window");
}
