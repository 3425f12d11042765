//! Strings. Characters are the code points of valid UTF-8, and the bytes of anything else.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use memchr::memmem::Finder;
use serde::Deserialize;

use super::operand::{Operand, try_map};
use super::output_limit::OutputLimit;
use super::rowwise::try_print;
use crate::values::{ByteString, BytesBuilder, list_of};

/// PHP refuses to repeat a text beyond this length.
const MOST_REPEATED_BYTES: usize = 1 << 30;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Text {
    Lower,
    Upper,
    Trim {
        side: Side,
        characters: ByteString,
    },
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
    Contains,
    EndsWith,
    Replace,
    Repeat,
    Split,
    Substring,
    Bytes,
    Characters,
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
        let strings: Vec<_> = operands.iter().map(|operand| operand.array.as_binary_view_opt()).collect();
        let text =
            |operand: usize, row| strings[operand].map_or(&[][..], |values| values.value(operands[operand].at(row)));
        let integer = |operand: usize, row| {
            operands.get(operand).map(|operand| operand.array.as_primitive::<Int64Type>().value(operand.at(row)))
        };
        let present = |operand: usize, row| operands[operand].array.is_valid(operands[operand].at(row));
        let needed = match self {
            Self::Concat => 0,
            Self::Join => 1,
            _ => operands.len(),
        };
        let nulls = operands[..needed]
            .iter()
            .fold(None, |all, operand| NullBuffer::union(all.as_ref(), operand.nulls(rows).as_ref()));
        let test = |truth: &dyn Fn(usize) -> bool| {
            Some(Arc::new(BooleanArray::new(BooleanBuffer::collect_bool(rows, truth), nulls.clone())) as ArrayRef)
        };
        let count = |length: fn(&[u8]) -> usize| {
            Some(Arc::new(try_map::<Int64Type>(rows, nulls.clone(), |row| Some(length(text(0, row)) as i64))?)
                as ArrayRef)
        };
        let print = |write: &mut dyn FnMut(usize, &mut Vec<u8>) -> Option<()>| try_print(rows, nulls.as_ref(), write);
        let (mut needle, limit) = (Needle(Finder::new(b"")), OutputLimit::current());

        match self {
            Self::Lower | Self::Upper => {
                print(&mut |row, out| change_case(text(0, row), matches!(self, Self::Upper), out))
            }
            Self::Trim { side, characters } => {
                print(&mut |row, out| append(out, [trim(text(0, row), *side, &characters.0)]))
            }
            Self::Pad { side, length, padding } => print(&mut |row, out| {
                limit.check(*length)?;
                let missing = length.saturating_sub(text(0, row).len());
                let before = [(Side::Left, missing), (Side::Both, missing / 2)]
                    .iter()
                    .find(|(at, _)| at == side)
                    .map_or(0, |found| found.1);
                out.extend(padding.0.iter().cycle().take(before).chain(text(0, row)));
                out.extend(padding.0.iter().cycle().take(missing - before));
                Some(())
            }),
            Self::Concat | Self::Append => print(&mut |row, out| {
                append(out, (0..operands.len()).filter(|&part| present(part, row)).map(|part| text(part, row)))
            }),
            Self::Join => print(&mut |row, out| {
                let parts = (1..operands.len()).filter(|&part| present(part, row));
                append(out, parts.flat_map(|part| [text(0, row), text(part, row)]).skip(1))
            }),
            Self::Contains if operands[1].is_constant() => {
                let finder = Finder::new(text(1, 0));
                test(&|row| finder.find(text(0, row)).is_some())
            }
            Self::Contains => test(&|row| memchr::memmem::find(text(0, row), text(1, row)).is_some()),
            Self::EndsWith => test(&|row| text(0, row).ends_with(text(1, row))),
            Self::Replace => print(&mut |row, out| {
                let most = if text(1, row).is_empty() { 1 } else { usize::MAX };
                let pieces = needle.split(text(0, row), text(1, row), most);
                pieces.flat_map(|piece| [text(2, row), piece]).skip(1).try_for_each(|part| {
                    out.extend_from_slice(part);
                    limit.check(out.len())
                })
            }),
            Self::Repeat => print(&mut |row, out| {
                let length = text(0, row).len().checked_mul(usize::try_from(integer(1, row)?).unwrap_or(0));
                let length = length.filter(|&length| length <= MOST_REPEATED_BYTES)?;
                limit.check(length)?;
                out.extend_from_slice(if length > 0 { text(0, row) } else { &[] });
                while out.len() < length {
                    out.extend_from_within(..out.len().min(length - out.len()));
                }
                Some(())
            }),
            Self::Substring => {
                print(&mut |row, out| append(out, [substring(text(0, row), integer(1, row)?, integer(2, row))]))
            }
            Self::Bytes => count(<[u8]>::len),
            Self::Characters => {
                count(|text| simdutf8::basic::from_utf8(text).map_or(text.len(), |text| text.chars().count()))
            }
            Self::Split => {
                let (mut pieces, mut lengths) = (BytesBuilder::with_capacity(rows), vec![0; rows]);
                for row in (0..rows).filter(|&row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))) {
                    let most = usize::try_from(integer(2, row)?).ok().filter(|_| !text(1, row).is_empty())?;
                    lengths[row] =
                        needle.split(text(0, row), text(1, row), most).inspect(|piece| pieces.push(piece)).count();
                }
                list_of(OffsetBuffer::from_lengths(lengths), pieces.finish(), nulls).ok()
            }
        }
    }
}

fn append<'a>(out: &mut Vec<u8>, parts: impl IntoIterator<Item = &'a [u8]>) -> Option<()> {
    parts.into_iter().for_each(|part| out.extend_from_slice(part));
    Some(())
}

/// Keeps its search tables while the rows have the same needle.
struct Needle<'a>(Finder<'a>);

impl<'a> Needle<'a> {
    /// At least one piece, and at most `most`.
    fn split(&mut self, text: &'a [u8], separator: &'a [u8], mut most: usize) -> impl Iterator<Item = &'a [u8]> {
        if self.0.needle() != separator {
            self.0 = Finder::new(separator);
        }
        let mut rest = Some(text);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let Some(at) = (most > 1).then(|| self.0.find(text)).flatten() else { return Some(text) };
            (rest, most) = (Some(&text[at + separator.len()..]), most - 1);
            Some(&text[..at])
        })
    }
}

fn trim<'a>(text: &'a [u8], side: Side, characters: &[u8]) -> &'a [u8] {
    let is_kept = |byte: &u8| !characters.contains(byte);
    let from = if side == Side::Right { 0 } else { text.iter().position(is_kept).unwrap_or(text.len()) };
    let to = if side == Side::Left { text.len() } else { text.iter().rposition(is_kept).map_or(0, |last| last + 1) };
    &text[from..to.max(from)]
}

/// As PHP's `mb_substr()`.
fn substring(text: &[u8], start: i64, length: Option<i64>) -> &[u8] {
    let wide = if text.is_ascii() { None } else { simdutf8::basic::from_utf8(text).ok() };
    let count = wide.map_or(text.len(), |text| text.chars().count()) as i64;
    let from = if start < 0 { (count + start).max(0) } else { start.min(count) };
    let to = length.map_or(count, |length| if length < 0 { count + length } else { from.saturating_add(length) });
    let byte = |character: i64| match wide {
        Some(wide) => wide.char_indices().nth(character as usize).map_or(text.len(), |(at, _)| at),
        None => character as usize,
    };
    &text[byte(from)..byte(to.clamp(from, count))]
}

fn change_case(text: &[u8], upper: bool, out: &mut Vec<u8>) -> Option<()> {
    let ascii = |byte: u8| if upper { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() };
    let Some(wide) = (!text.is_ascii()).then(|| simdutf8::basic::from_utf8(text).ok()).flatten() else {
        out.extend(text.iter().map(|&byte| ascii(byte)));
        return Some(());
    };
    for letter in wide.chars() {
        if letter.is_ascii() {
            out.push(ascii(letter as u8));
            continue;
        }
        // PHP has its own version of Unicode, and its own rule for a final sigma. Latin, Greek and Cyrillic are settled.
        let is_settled = matches!(letter, '\0'..='\u{17f}' | '\u{1a0}'..='\u{21f}' | '\u{386}'..='\u{4ff}' | '\u{1e00}'..='\u{1eff}');
        let has_no_case = || letter.to_uppercase().eq([letter]) && letter.to_lowercase().eq([letter]);
        if letter == 'Σ' && !upper || !is_settled && !has_no_case() {
            return None;
        }
        let write = |changed: char| out.extend_from_slice(changed.encode_utf8(&mut [0; 4]).as_bytes());
        if upper { letter.to_uppercase().for_each(write) } else { letter.to_lowercase().for_each(write) }
    }
    Some(())
}
