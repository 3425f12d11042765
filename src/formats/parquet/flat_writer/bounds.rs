//! The least and the greatest value of a page or a column chunk.

/// Longer strings are cut, so that a footer stays small.
const LONGEST_BOUND: usize = 64;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Bound<'a> {
    Integer(i64),
    Float(f64),
    Bytes(&'a [u8]),
}

#[derive(Clone, Copy, Default)]
pub struct Bounds<'a> {
    /// `None` if there are only nulls and NaNs.
    pub range: Option<(Bound<'a>, Bound<'a>)>,
    pub nans: usize,
}

impl<'a> Bounds<'a> {
    pub fn between(min: Bound<'a>, max: Bound<'a>) -> Self {
        Self { range: Some((min, max)), nans: 0 }
    }

    pub fn of_integers(values: &[i64]) -> Self {
        let (min, max) =
            values.iter().fold((i64::MAX, i64::MIN), |(min, max), &value| (min.min(value), max.max(value)));
        Self { range: (min <= max).then_some((Bound::Integer(min), Bound::Integer(max))), nans: 0 }
    }

    pub fn of_floats(bits: &[i64]) -> Self {
        // Lanes that do not wait for each other. A comparison with NaN is false, which leaves it out.
        const LANES: usize = 4;
        let (mut mins, mut maxes, mut nans) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES], 0);
        let mut see = |lane: usize, bits: i64| {
            let value = f64::from_bits(bits.cast_unsigned());
            mins[lane] = if value < mins[lane] { value } else { mins[lane] };
            maxes[lane] = if value > maxes[lane] { value } else { maxes[lane] };
            nans += usize::from(value.is_nan());
        };
        let (groups, rest) = bits.as_chunks::<LANES>();
        groups.iter().for_each(|group| (0..LANES).for_each(|lane| see(lane, group[lane])));
        rest.iter().for_each(|&bits| see(0, bits));

        let (min, max) =
            (mins.into_iter().fold(f64::INFINITY, f64::min), maxes.into_iter().fold(f64::NEG_INFINITY, f64::max));
        // The format asks that a bound of zero covers both zeros.
        let (min, max) = (if min == 0.0 { -0.0 } else { min }, if max == 0.0 { 0.0 } else { max });
        Self { range: (nans < bits.len()).then_some((Bound::Float(min), Bound::Float(max))), nans }
    }

    pub fn of_strings(values: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut values = values.map(sortable);
        let Some(first) = values.next() else { return Self::default() };
        let (mut min, mut max) = (first, first);
        for value in values {
            if value.0 <= min.0 && value < min {
                min = value;
            }
            if value.0 >= max.0 && value > max {
                max = value;
            }
        }
        Self::between(Bound::Bytes(min.1), Bound::Bytes(max.1))
    }

    pub fn union(self, other: Self) -> Self {
        let range = match (self.range, other.range) {
            (Some((a, b)), Some((c, d))) => Some((if c < a { c } else { a }, if d > b { d } else { b })),
            (one, other) => one.or(other),
        };
        Self { range, nans: self.nans + other.nans }
    }
}

/// Orders as the string does, and mostly without a look at it.
#[inline]
pub fn sortable(string: &[u8]) -> (u64, &[u8]) {
    let head = match string.first_chunk() {
        Some(&head) => u64::from_be_bytes(head),
        None => (0..).zip(string).fold(0, |head, (place, &byte)| head | u64::from(byte) << (56 - 8 * place)),
    };
    (head, string)
}

/// A short string that is not above this one, and is text if that is.
pub fn shortened_min(string: &[u8], is_text: bool) -> &[u8] {
    let is_boundary = |&at: &usize| !is_text || string.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    &string[..(0..=string.len().min(LONGEST_BOUND)).rfind(is_boundary).unwrap_or(0)]
}

/// A string that is not below this one, is text if that is, and is short if there is such a one.
pub fn shortened_max(string: &[u8], is_text: bool) -> Vec<u8> {
    let start = shortened_min(string, is_text);
    let raised = match str::from_utf8(start) {
        _ if start.len() == string.len() => None,
        Ok(text) if is_text => text.char_indices().rev().find_map(|(at, last)| {
            let next = (last..=char::MAX).nth(1)?;
            Some(format!("{}{next}", &text[..at]).into_bytes())
        }),
        _ => start.iter().rposition(|&byte| byte < u8::MAX).map(|at| [&start[..at], &[start[at] + 1]].concat()),
    };
    raised.unwrap_or_else(|| string.to_vec())
}
