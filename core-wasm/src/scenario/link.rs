//! Text as a link carries it: zlib, whose checksum catches damage, in URL-safe base64.

use super::{SCENARIO_LIMIT, too_long};
use crate::protocol::{Problem, Site};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

pub fn pack(text: &str) -> Result<String, Problem> {
    if text.len() > SCENARIO_LIMIT {
        return Err(too_long("scenario"));
    }
    Ok(URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 9)))
}

pub fn unpack(packed: &str) -> Result<String, Problem> {
    let damaged = || {
        let length = packed.chars().count();
        Problem::new(
            format!("The link's scenario is cut short or damaged ({length} characters arrived)."),
            "Copy the whole link again, or ask for the scenario as a file.",
        )
        .at(Site::Link)
    };
    let compressed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    match decompress_to_vec_zlib_with_limit(&compressed, SCENARIO_LIMIT) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| damaged()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            Err(too_long("inflated link").at(Site::Link))
        }
        Err(_) => Err(damaged()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_truncation_is_refused() {
        let text = "title = \"Grüße\"\nscript = 'read 0x40'\n";
        let packed = pack(text).unwrap();
        assert_eq!(unpack(&packed).unwrap(), text);
        for length in 0..packed.len() {
            assert!(unpack(&packed[..length]).unwrap_err().cause.contains("cut short"));
        }
    }

    #[test]
    fn a_link_that_inflates_hugely_is_refused_by_name() {
        let bomb = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&vec![b' '; 8 << 20], 1));
        assert!(unpack(&bomb).unwrap_err().cause.contains("limit of 1 MiB"));
    }
}
