use serde::Deserialize;

/// What `json_encode()` escapes in a string, beyond what it must.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Escapes {
    pub slashes: bool,
    pub unicode: bool,
}

impl Escapes {
    pub const DEFAULT: Self = Self { slashes: true, unicode: true };

    /// `None` for bad UTF-8.
    pub fn write(self, text: &[u8], out: &mut Vec<u8>) -> Option<()> {
        out.push(b'"');
        if text.iter().fold(true, |plain, &byte| plain & is_plain(byte)) {
            out.extend_from_slice(text);
        } else {
            for letter in simdutf8::basic::from_utf8(text).ok()?.chars() {
                match letter {
                    '"' | '\\' => out.extend([b'\\', letter as u8]),
                    '/' if self.slashes => out.extend(b"\\/"),
                    '\u{8}' | '\t' | '\n' | '\u{c}' | '\r' => out.extend([b'\\', b"btn_fr"[letter as usize - 8]]),
                    ' '..='\u{7f}' => out.push(letter as u8),
                    '\u{80}'.. if !self.unicode && !matches!(letter, '\u{2028}' | '\u{2029}') => {
                        out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
                    }
                    _ => {
                        for unit in letter.encode_utf16(&mut [0; 2]) {
                            out.extend(b"\\u");
                            out.extend(
                                [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(*unit >> shift & 15)]),
                            );
                        }
                    }
                }
            }
        }
        out.push(b'"');
        Some(())
    }
}

#[inline]
pub fn is_plain(byte: u8) -> bool {
    (b' '..0x80).contains(&byte) & (byte != b'"') & (byte != b'\\') & (byte != b'/')
}

pub fn separated<T>(
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>) -> Option<()>,
) -> Option<()> {
    out.push(open);
    for (number, item) in items.into_iter().enumerate() {
        if number > 0 {
            out.push(b',');
        }
        write(item, out)?;
    }
    out.push(close);
    Some(())
}
