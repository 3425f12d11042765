/// Reads JSON from valid UTF-8 that ends in a line break, which no token crosses. `None` means that the text is not
/// valid, or nested too deep.
pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub position: usize,
    /// How many more arrays and objects may open.
    room: usize,
    spans_lines: bool,
    unescaped: Vec<u8>,
}

const ONES: u64 = u64::from_le_bytes([1; 8]);

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], max_depth: usize) -> Self {
        Self { bytes, position: 0, room: max_depth, spans_lines: false, unescaped: vec![] }
    }

    /// Takes a line feed for white space. Any byte that ends a value may then end the text.
    pub fn across_lines(bytes: &'a [u8], max_depth: usize) -> Self {
        Self { spans_lines: true, ..Self::new(bytes, max_depth) }
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// The next byte that is not white space.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.position)? {
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\t' | b'\r' => self.position += 1,
                b'\n' if self.spans_lines => {
                    let others = |word: u64| word ^ (ONES * 0x20);
                    self.position += 1;
                    self.position += length_before(self.rest(), others, |byte| byte != b' ');
                }
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    pub fn accept(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.position += usize::from(found);
        found
    }

    #[inline(always)]
    pub fn accept_word(&mut self, word: &[u8]) -> bool {
        let found = self.rest().starts_with(word);
        self.position += if found { word.len() } else { 0 };
        found
    }

    /// Calls `member` at the start of each member of an array or an object.
    #[inline(always)]
    pub fn members(&mut self, [open, close]: [u8; 2], mut member: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.accept(open).then_some(())?;
        self.room = self.room.checked_sub(1)?;
        if !self.accept(close) {
            loop {
                member(self)?;
                if !self.accept(b',') {
                    break self.accept(close).then_some(())?;
                }
            }
        }
        self.room += 1;
        Some(())
    }

    /// The bytes that a number may have. The caller checks their order.
    #[inline(always)]
    pub fn number(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length =
            rest.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).unwrap_or(0);
        self.position += length;
        &rest[..length]
    }

    /// The string's length, and bytes that start with it.
    #[inline(always)]
    pub fn string(&mut self) -> Option<(usize, &[u8])> {
        self.accept(b'"').then_some(())?;
        let rest = self.rest();
        let length = plain_length(rest);
        if *rest.get(length)? == b'"' {
            self.position += length + 1;
            return Some((length, rest));
        }
        self.unescape()?;
        Some((self.unescaped.len(), &self.unescaped))
    }

    pub fn text(&mut self) -> Option<&[u8]> {
        self.string().map(|(length, bytes)| &bytes[..length])
    }

    fn unescape(&mut self) -> Option<()> {
        self.unescaped.clear();
        loop {
            let rest = self.rest();
            let length = plain_length(rest);
            self.unescaped.extend_from_slice(&rest[..length]);
            self.position += length + 2;
            let letter = match rest[length..] {
                [b'"', ..] => {
                    self.position -= 1;
                    return Some(());
                }
                [b'\\', own @ (b'"' | b'\\' | b'/'), ..] => char::from(own),
                [b'\\', b'u', ..] => self.code_point()?,
                [b'\\', short, ..] => {
                    ['\u{8}', '\u{c}', '\n', '\r', '\t'][b"bfnrt".iter().position(|&known| known == short)?]
                }
                _ => return None,
            };
            self.unescaped.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }

    fn code_point(&mut self) -> Option<char> {
        let first = self.code_unit()?;
        if !(0xd800..0xdc00).contains(&first) {
            return char::from_u32(first);
        }
        self.accept_word(b"\\u").then_some(())?;
        let second = self.code_unit().filter(|unit| (0xdc00..0xe000).contains(unit))?;
        char::from_u32(0x10000 + ((first - 0xd800) << 10) + second - 0xdc00)
    }

    fn code_unit(&mut self) -> Option<u32> {
        let unit = self
            .rest()
            .get(..4)?
            .iter()
            .try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)?))?;
        self.position += 4;
        Some(unit)
    }

    /// Checks any value and gives its text.
    #[inline(always)]
    pub fn value(&mut self) -> Option<&'a [u8]> {
        let first = self.peek()?;
        let start = self.position;
        match first {
            b'"' => self.string().map(drop)?,
            b'-' | b'0'..=b'9' => self.skip_number()?,
            _ => self.skip_other(first)?,
        }
        Some(&self.bytes[start..self.position])
    }

    #[inline(always)]
    fn skip_number(&mut self) -> Option<()> {
        self.accept_word(b"-");
        if !self.accept_word(b"0") {
            self.skip_digits()?;
        }
        if self.accept_word(b".") {
            self.skip_digits()?;
        }
        if self.bytes.get(self.position)? | 0x20 == b'e' {
            self.position += 1;
            _ = self.accept_word(b"+") || self.accept_word(b"-");
            self.skip_digits()?;
        }
        Some(())
    }

    #[inline(always)]
    fn skip_digits(&mut self) -> Option<()> {
        // A digit is below 10 once its high half is flipped away; adding 118 carries anything else into the top bit.
        let others = |word: u64| ((word ^ (ONES * 0x30)).wrapping_add(ONES * 118) | word) & (ONES << 7);
        let digits = length_before(self.rest(), others, |byte| !byte.is_ascii_digit());
        self.position += digits;
        (digits > 0).then_some(())
    }

    fn skip_other(&mut self, first: u8) -> Option<()> {
        match first {
            b'[' => self.members(*b"[]", |cursor| cursor.value().map(drop)),
            b'{' => self.members(*b"{}", |cursor| {
                cursor.string()?;
                cursor.accept(b':').then(|| cursor.value().map(drop))?
            }),
            _ => (self.accept_word(b"null") || self.accept_word(b"true") || self.accept_word(b"false")).then_some(()),
        }
    }
}

/// The bytes before the first quote, backslash or control character.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> usize {
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
    let special =
        |word: u64| (below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1) | below(word, 0x20)) & (ONES << 7);
    length_before(bytes, special, |byte| matches!(byte, b'"' | b'\\' | ..0x20))
}

/// Tests eight bytes at a time. Only the lowest bit that `in_word` sets has to be right.
#[inline(always)]
fn length_before(bytes: &[u8], in_word: impl Fn(u64) -> u64, is_end: impl Fn(u8) -> bool) -> usize {
    let (words, rest) = bytes.as_chunks::<8>();
    for (number, word) in words.iter().enumerate() {
        let found = in_word(u64::from_le_bytes(*word));
        if found != 0 {
            return number * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().position(|&byte| is_end(byte)).unwrap_or(rest.len())
}
