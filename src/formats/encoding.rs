//! From other character encodings to UTF-8.

use std::borrow::Cow;

use encoding_rs::Encoding;

/// `None` for invalid or unfinished characters, and for the bytes on which mbstring may differ from the Encoding
/// Standard: that takes ISO-8859-1 and -9 for their Windows supersets, and fills the gaps in those with controls.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    let encoding = Encoding::for_label_no_replacement(name.as_bytes())?;
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    let is_control = |byte: u8| (0x80..0xa0).contains(&byte);
    let may_differ = match (encoding.name().starts_with("windows"), name.starts_with("ISO")) {
        (false, _) => false,
        // Without an early end, this is vectorised.
        (true, true) => bytes.iter().fold(false, |found, &byte| found | is_control(byte)),
        (true, false) => memchr::memchr_iter(0xc2, text.as_bytes()).any(|at| is_control(text.as_bytes()[at + 1])),
    };
    (!may_differ).then_some(text)
}
