//! PHP's `sprintf()`, with a format that PHP has taken apart.

use std::io::Write;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use serde::Deserialize;

use super::arguments::Arguments;
use super::numeral::{self, Numeral};
use super::operand::Operand;
use super::output_limit::OutputLimit;
use crate::values::{ByteString, decimal, digits};

/// Each specifier takes the operand of its own position. Further operands only make the result null.
#[derive(Clone, Debug, Deserialize)]
pub struct Sprintf {
    specifiers: Vec<Specifier>,
    end: ByteString,
}

#[derive(Clone, Debug, Deserialize)]
struct Specifier {
    before: ByteString,
    notation: Notation,
    width: usize,
    padding: u8,
    pads_right: bool,
    shows_plus: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Notation {
    /// Of this many bytes at most.
    Text(usize),
    Integer,
    Hex,
    UpperHex,
    /// With this many decimals.
    Fixed(u8),
}

type Writer<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> Option<()> + 'a>;

impl Sprintf {
    pub fn apply(&self, operands: &[Operand], rows: usize) -> Option<ArrayRef> {
        let (arguments, limit) = (Arguments::new(operands, operands.len(), rows), OutputLimit::current());
        let writers: Vec<_> = (self.specifiers.iter().enumerate())
            .map(|(position, specifier)| specifier.notation.writer(&arguments, position))
            .collect::<Option<_>>()?;
        arguments.print(|row, out| {
            for (specifier, write) in self.specifiers.iter().zip(&writers) {
                out.extend_from_slice(&specifier.before.0);
                let start = out.len();
                write(row, out)?;
                specifier.pad(start, out);
                limit.check(out.len())?;
            }
            out.extend_from_slice(&self.end.0);
            Some(())
        })
    }
}

impl Specifier {
    #[inline]
    fn pad(&self, mut start: usize, out: &mut Vec<u8>) {
        let is_signed = matches!(self.notation, Notation::Integer | Notation::Fixed(_));
        if is_signed && self.shows_plus && out[start] != b'-' {
            out.insert(start, b'+');
        }
        let (end, missing) = (out.len(), self.width.saturating_sub(out.len() - start));
        out.resize(end + missing, self.padding);
        if missing > 0 && !self.pads_right {
            start += usize::from(is_signed && self.padding == b'0' && !out[start].is_ascii_digit());
            out.copy_within(start..end, start + missing);
            out[start..start + missing].fill(self.padding);
        }
    }
}

impl Notation {
    fn writer<'a>(self, arguments: &Arguments<'a>, position: usize) -> Option<Writer<'a>> {
        let texts = arguments.texts(position);
        Some(match (self, texts) {
            (Self::Text(most), _) => {
                let texts = texts?;
                Box::new(move |row, out| {
                    let text = texts.get(row);
                    out.extend_from_slice(&text[..text.len().min(most)]);
                    Some(())
                })
            }
            (Self::Fixed(decimals), _) => {
                let operand = &arguments.operands[position];
                let values = operand.array.as_primitive_opt::<Float64Type>()?.values();
                Box::new(move |row, out| write_fixed(values[operand.at(row)], decimals, out))
            }
            // PHP reads text with decimals through a float.
            (_, Some(texts)) => Box::new(move |row, out| {
                let text =
                    Some(texts.get(row)).filter(|text| Numeral::of(text).is_some_and(|it| it.fraction.is_empty()))?;
                self.write_integer(numeral::integer(text).ok().filter(|value| value.unsigned_abs() < 1 << 53)?, out)
            }),
            (_, None) => {
                let integers = arguments.integers(position)?;
                Box::new(move |row, out| self.write_integer(integers(row), out))
            }
        })
    }

    #[inline]
    fn write_integer(self, value: i64, out: &mut Vec<u8>) -> Option<()> {
        match self {
            Self::Hex => write!(out, "{value:x}").ok()?,
            Self::UpperHex => write!(out, "{value:X}").ok()?,
            _ => digits::write_integer(value, out),
        }
        Some(())
    }
}

/// Rounds the float itself, not the digits that it prints as.
fn write_fixed(value: f64, decimals: u8, out: &mut Vec<u8>) -> Option<()> {
    let size = Some(value.abs()).filter(|&size| size < 1e100)?;
    out.extend((value < 0.0).then_some(b'-'));
    let scaled = 10_u32.checked_pow(decimals.into()).map_or(f64::INFINITY, |factor| size * f64::from(factor));
    let nearest = (scaled + 0.5) as i64;
    // Where the product is small and far from a tie, its error cannot change the outcome.
    if scaled < 1e12 && (scaled - nearest as f64).abs() < 0.499 {
        decimal::write(nearest.into(), decimals as i8, out);
        return Some(());
    }
    write!(out, "{size:.*}", usize::from(decimals)).ok()
}
