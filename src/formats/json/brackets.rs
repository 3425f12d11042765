//! Finds where the elements of an array end. A block cannot know whether it starts inside a string, so it notes every
//! bracket with the parity of the quotes before it. The block before then tells which half of them count.

use crate::formats::vector::{PushBits, Scan, VectorLevel, running_xor};

const ODD: u32 = 1;
const CLOSES: u32 = 2;

#[derive(Default)]
pub struct Brackets {
    /// Each one's position, above those two flags.
    marks: Vec<u32>,
    has_odd_quotes: bool,
    /// Whether a backslash waits for the next text's first byte.
    pub ends_in_escape: bool,
}

struct Text<'a> {
    bytes: &'a [u8],
    starts_escaped: bool,
}

impl Brackets {
    pub fn of(bytes: &[u8], starts_escaped: bool) -> Self {
        assert!(bytes.len() < 1 << 30, "a block is longer than 1 GiB");
        VectorLevel::best().run(Text { bytes, starts_escaped })
    }
}

impl Scan for Text<'_> {
    type Found = Brackets;

    #[inline(always)]
    fn run(self, positions_of: impl Fn(&[u8; 64], u8) -> u64, _: impl PushBits) -> Brackets {
        let (chunks, rest) = self.bytes.as_chunks::<64>();
        let mut last = [b' '; 64];
        last[..rest.len()].copy_from_slice(rest);

        let mut marks = Vec::with_capacity(self.bytes.len() / 32);
        let (mut was_odd, mut carried, mut escaped) = (0_u64, u64::from(self.starts_escaped), 0);
        for number in 0..=chunks.len() {
            let chunk = chunks.get(number).unwrap_or(&last);
            escaped = std::mem::take(&mut carried);
            let mut backslashes = positions_of(chunk, b'\\') & !escaped;
            while backslashes != 0 {
                let first = backslashes & backslashes.wrapping_neg();
                (escaped, carried) = (escaped | first << 1, first >> 63);
                backslashes &= !(first | first << 1);
            }
            let odd = running_xor(positions_of(chunk, b'"') & !escaped) ^ was_odd;
            was_odd = 0_u64.wrapping_sub(odd >> 63);

            let closing = positions_of(chunk, b'}') | positions_of(chunk, b']');
            let mut all = positions_of(chunk, b'{') | positions_of(chunk, b'[') | closing;
            while all != 0 {
                let at = all.trailing_zeros();
                let flags = (odd >> at & 1) as u32 * ODD + (closing >> at & 1) as u32 * CLOSES;
                marks.push((number as u32 * 64 + at) << 2 | flags);
                all &= all - 1;
            }
        }
        Brackets { marks, has_odd_quotes: was_odd != 0, ends_in_escape: escaped >> rest.len() & 1 == 1 }
    }
}

/// A place in an array, which starts between two elements.
#[derive(Default)]
pub struct Nesting {
    /// Negative once the array has ended.
    depth: isize,
    is_in_string: bool,
}

/// The elements that end in a text.
#[derive(Default)]
pub struct Ends {
    pub count: u64,
    pub first: usize,
    pub last: usize,
}

impl Nesting {
    pub fn pass(&mut self, brackets: &Brackets) -> Ends {
        let (mut ends, outside) = (Ends::default(), u32::from(self.is_in_string));
        for &mark in brackets.marks.iter().filter(|&&mark| mark & ODD == outside) {
            if self.depth < 0 {
                break;
            }
            self.depth += 1 - (mark & CLOSES) as isize;
            if self.depth == 0 {
                ends.last = (mark >> 2) as usize + 1;
                ends.first = if ends.count == 0 { ends.last } else { ends.first };
                ends.count += 1;
            }
        }
        self.is_in_string ^= brackets.has_odd_quotes;
        ends
    }
}
