//! Between UTF-8 and other character encodings.

use std::borrow::Cow;

use encoding_rs::Encoding;
use serde::Deserialize;

use super::writer::Text;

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

/// An encoding that text is written in.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Charset {
    Utf8,
    Utf16 {
        big_endian: bool,
    },
    /// ASCII, and these characters with their bytes, in order. PHP lists them, so that both mean the same by a name.
    SingleByte(Vec<(u32, u8)>),
}

impl Charset {
    /// `None` if the text is not UTF-8, or has a character that the encoding lacks.
    pub fn encode(&self, text: Text) -> Option<Text> {
        let all = simdutf8::basic::from_utf8(&text.bytes).ok()?;
        if matches!(self, Self::Utf8) || matches!(self, Self::SingleByte(_)) && all.is_ascii() {
            return Some(text);
        }
        let mut encoded = Text { bytes: Vec::with_capacity(all.len()), offsets: vec![0] };
        for ends in text.offsets.windows(2) {
            self.append(all.get(ends[0]..ends[1])?, &mut encoded.bytes)?;
            encoded.offsets.push(encoded.bytes.len());
        }
        Some(encoded)
    }

    fn append(&self, text: &str, out: &mut Vec<u8>) -> Option<()> {
        match self {
            Self::Utf16 { big_endian: true } => out.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Self::Utf16 { big_endian: false } => out.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Self::SingleByte(bytes) if !text.is_ascii() => {
                for code in text.chars().map(u32::from) {
                    let listed = || Some(bytes[bytes.binary_search_by_key(&code, |&(code, _)| code).ok()?].1);
                    out.push(if code < 0x80 { code as u8 } else { listed()? });
                }
            }
            _ => out.extend_from_slice(text.as_bytes()),
        }
        Some(())
    }
}
