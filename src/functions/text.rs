//! Building text and reshaping it. Characters are the code points of valid UTF-8, and the bytes of anything else.

use std::ops::Range;

use arrow_array::{Array, ArrayRef};
use serde::Deserialize;

use super::arguments::{Arguments, Texts, as_wide, characters};
use super::numeral::Numeral;
use super::operand::Operand;
use super::output_limit::OutputLimit;
use crate::values::ByteString;

/// PHP refuses to repeat a text beyond this length.
const MOST_REPEATED_BYTES: usize = 1 << 30;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Text {
    Trim {
        side: Side,
        characters: ByteString,
    },
    Substring,
    CollapseWhitespace,
    Pad {
        side: Side,
        length: usize,
        padding: ByteString,
    },
    /// Nulls are left out.
    Concat,
    /// The first operand goes between the others.
    Join,
    /// A null gives null.
    Append,
    Repeat,
    EnsureStart,
    EnsureEnd,
    /// The second operand stands for each character after as many as the third says.
    Mask,
    /// Characters in order, and the ASCII for each. Any other beyond ASCII is declined.
    Respell(Vec<(String, String)>),
    /// The runs of ASCII letters and digits, with the second operand between them.
    JoinWords,
    Bytes,
    Characters,
    IsUtf8,
    IsNumeric,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
    Both,
}

impl Text {
    pub fn apply(&self, operands: &[Operand], rows: usize) -> Option<ArrayRef> {
        let needed = match self {
            Self::Concat => 0,
            Self::Join => 1,
            _ => operands.len(),
        };
        let arguments = Arguments::new(operands, needed, rows);
        if let Self::Concat | Self::Append | Self::Join = self {
            let separators = if let Self::Join = self { Some(arguments.texts(0)?) } else { None };
            return join(&arguments, separators, &arguments.texts_from(separators.iter().count())?);
        }
        let (texts, others, limit) = (arguments.texts(0)?, arguments.texts(1), OutputLimit::current());
        match self {
            Self::Trim { side, characters } => trim(&arguments, *side, &characters.0),
            Self::Substring => {
                let (starts, lengths) = (arguments.integers(1)?, arguments.integers(2));
                arguments.slice(|row, text| Some(substring(text, starts(row), lengths.as_ref().map(|at| at(row)))))
            }
            Self::CollapseWhitespace => arguments.print(|row, out| {
                collapse_whitespace(texts.get(row), out);
                Some(())
            }),
            Self::Pad { side, length, padding } => arguments.print(|row, out| {
                limit.check(*length)?;
                let missing = length.saturating_sub(texts.get(row).len());
                let before = match side {
                    Side::Left => missing,
                    Side::Right => 0,
                    Side::Both => missing / 2,
                };
                out.extend(padding.0.iter().cycle().take(before));
                out.extend_from_slice(texts.get(row));
                out.extend(padding.0.iter().cycle().take(missing - before));
                Some(())
            }),
            Self::Repeat => {
                let times = arguments.integers(1)?;
                arguments.print(|row, out| repeat(texts.get(row), usize::try_from(times(row)).unwrap_or(0), limit, out))
            }
            Self::EnsureStart | Self::EnsureEnd => arguments.print(|row, out| {
                let (mut text, edge, at_start) = (texts.get(row), others?.get(row), matches!(self, Self::EnsureStart));
                while let Some(rest) = if at_start { text.strip_prefix(edge) } else { text.strip_suffix(edge) }
                    && !edge.is_empty()
                {
                    text = rest;
                }
                if at_start { [edge, text] } else { [text, edge] }
                    .into_iter()
                    .for_each(|part| out.extend_from_slice(part));
                Some(())
            }),
            Self::Mask => {
                let skips = arguments.integers(2)?;
                arguments.print(|row, out| {
                    let (text, length) = (texts.get(row), characters(texts.get(row)) as i64);
                    let kept = if skips(row) < length { skips(row).max(0) } else { 0 };
                    out.extend_from_slice(&text[substring(text, 0, Some(kept))]);
                    repeat(others?.get(row), (length - kept) as usize, limit, out)
                })
            }
            Self::Respell(spellings) => arguments.print(|row, out| respell(texts.get(row), spellings, out)),
            Self::JoinWords => arguments.print(|row, out| {
                for word in texts.get(row).split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
                    out.extend_from_slice(if out.is_empty() { &[] } else { others?.get(row) });
                    out.extend_from_slice(word);
                    limit.check(out.len())?;
                }
                Some(())
            }),
            Self::Bytes => arguments.count(|row| texts.get(row).len()),
            Self::Characters => arguments.count(|row| characters(texts.get(row))),
            Self::IsUtf8 => arguments.test(|row| simdutf8::basic::from_utf8(texts.get(row)).is_ok()),
            Self::IsNumeric => arguments.test(|row| Numeral::of(texts.get(row)).is_some()),
            Self::Concat | Self::Append | Self::Join => None,
        }
    }
}

fn join(arguments: &Arguments, separators: Option<Texts>, parts: &[Texts]) -> Option<ArrayRef> {
    arguments.print(|row, out| {
        let mut separator = &[][..];
        for part in parts.iter().filter(|part| part.array.is_valid(part.operand.at(row))) {
            if let Some(separators) = separators {
                out.extend_from_slice(std::mem::replace(&mut separator, separators.get(row)));
            }
            out.extend_from_slice(part.get(row));
        }
        Some(())
    })
}

fn repeat(text: &[u8], times: usize, limit: OutputLimit, out: &mut Vec<u8>) -> Option<()> {
    let (start, length) = (out.len(), text.len().checked_mul(times).filter(|&length| length <= MOST_REPEATED_BYTES)?);
    limit.check(length)?;
    out.extend_from_slice(if length > 0 { text } else { &[] });
    while let done = out.len() - start
        && done < length
    {
        out.extend_from_within(start..start + done.min(length - done));
    }
    Some(())
}

/// Characters beyond ASCII go whole, unless the text is not UTF-8.
fn trim(arguments: &Arguments, side: Side, characters: &[u8]) -> Option<ArrayRef> {
    let (mut is_trimmed, wide) = ([false; 256], as_wide(characters));
    characters.iter().for_each(|&byte| is_trimmed[usize::from(byte)] = true);
    arguments.slice(|_, text| {
        let (from, to) = match wide.and_then(|characters| Some((characters, as_wide(text)?))) {
            Some((characters, text)) => {
                let is_trimmed = |letter| characters.contains(letter);
                (text.len() - text.trim_start_matches(is_trimmed).len(), text.trim_end_matches(is_trimmed).len())
            }
            None => {
                let is_kept = |byte: &u8| !is_trimmed[usize::from(*byte)];
                (
                    text.iter().position(is_kept).unwrap_or(text.len()),
                    text.iter().rposition(is_kept).map_or(0, |last| last + 1),
                )
            }
        };
        Some(match side {
            Side::Left => from..text.len(),
            Side::Right => 0..to,
            Side::Both => from..to.max(from),
        })
    })
}

/// As PHP's `mb_substr()`.
fn substring(text: &[u8], start: i64, length: Option<i64>) -> Range<usize> {
    let wide = as_wide(text);
    let count = wide.map_or(text.len(), |text| text.chars().count()) as i64;
    let from = if start < 0 { (count + start).max(0) } else { start.min(count) };
    let to = length.map_or(count, |length| if length < 0 { count + length } else { from.saturating_add(length) });
    let byte = |character: i64| match wide {
        Some(wide) => wide.char_indices().nth(character as usize).map_or(text.len(), |(at, _)| at),
        None => character as usize,
    };
    byte(from)..byte(to.clamp(from, count))
}

/// Where white space stands cannot be predicted, so nothing here branches on it.
fn collapse_whitespace(text: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(text.trim_ascii());
    let (bytes, mut length, mut follows_space) = (&mut out[..], 0, false);
    for at in 0..bytes.len() {
        let is_space = bytes[at].is_ascii_whitespace();
        bytes[length] = if is_space { b' ' } else { bytes[at] };
        length += usize::from(!(is_space & follows_space));
        follows_space = is_space;
    }
    out.truncate(length);
}

fn respell(text: &[u8], spellings: &[(String, String)], out: &mut Vec<u8>) -> Option<()> {
    let Some(wide) = as_wide(text) else { return text.is_ascii().then(|| out.extend_from_slice(text)) };
    for letter in wide.chars() {
        if letter.is_ascii() {
            out.push(letter as u8);
        } else {
            let place = spellings.binary_search_by_key(&Some(letter), |(own, _)| own.chars().next()).ok()?;
            out.extend_from_slice(spellings[place].1.as_bytes());
        }
    }
    Some(())
}
