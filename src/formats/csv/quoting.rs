//! Encloses the cells that `fputcsv()` would, and empty text.

use super::dialect::Dialect;

pub struct Quoting {
    enclosure: u8,
    /// The bytes that make a cell need quotes, each sixteen times.
    special: [[u8; 16]; 6],
    /// The same for the separators that a reader might take for ours, where that matters.
    rivals: Option<[[u8; 16]; 3]>,
}

impl Quoting {
    pub fn new(Dialect { separator, enclosure }: Dialect, quotes_any_separator: bool) -> Self {
        Self {
            enclosure,
            special: [separator, enclosure, b'\n', b'\r', b'\t', b' '].map(|byte| [byte; 16]),
            rivals: quotes_any_separator.then(|| b",;|".map(|byte| [byte; 16])),
        }
    }

    pub fn write(&self, cell: &[u8], out: &mut Vec<u8>) {
        if !self.is_needed(cell) && !cell.is_empty() {
            return out.extend_from_slice(cell);
        }
        out.push(self.enclosure);
        let mut written = 0;
        // Each part ends with an enclosure, and the next starts with the same one.
        for at in memchr::memchr_iter(self.enclosure, cell) {
            out.extend_from_slice(&cell[written..=at]);
            written = at;
        }
        out.extend_from_slice(&cell[written..]);
        out.push(self.enclosure);
    }

    /// Sixteen bytes at a time, the last of which overlap those before them.
    #[inline]
    pub fn is_needed(&self, text: &[u8]) -> bool {
        match (text.last_chunk(), text.first_chunk::<8>().zip(text.last_chunk::<8>())) {
            (Some(last), _) => text.as_chunks().0.iter().any(|chunk| self.has_special(chunk)) || self.has_special(last),
            (_, Some((first, last))) => {
                self.has_special(&std::array::from_fn(|at| if at < 8 { first[at] } else { last[at - 8] }))
            }
            _ => text
                .iter()
                .any(|byte| self.special.iter().chain(self.rivals.iter().flatten()).any(|special| special[0] == *byte)),
        }
    }

    #[inline(always)]
    pub fn has_special(&self, bytes: &[u8; 16]) -> bool {
        let [a, b, c, d, e, f] = &self.special;
        let mut found = [0; 16];
        for (at, &byte) in bytes.iter().enumerate() {
            let is_special = (byte == a[at])
                | (byte == b[at])
                | (byte == c[at])
                | (byte == d[at])
                | (byte == e[at])
                | (byte == f[at]);
            found[at] = u8::from(is_special);
        }
        if let Some([a, b, c]) = &self.rivals {
            for (at, &byte) in bytes.iter().enumerate() {
                found[at] |= u8::from((byte == a[at]) | (byte == b[at]) | (byte == c[at]));
            }
        }
        u128::from_ne_bytes(found) != 0
    }
}
