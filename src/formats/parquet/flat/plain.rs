//! Values in the plain encoding.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{ArrayRef, BinaryViewArray, make_array};
use arrow_buffer::{Buffer, MutableBuffer};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use bytes::{Buf, Bytes};
use parquet::basic::Type as PhysicalType;
use parquet::schema::types::ColumnDescriptor;

use crate::formats::parquet::decode::plain;
use crate::values::{Type, decimal, short_view};

/// How a column's values are stored.
#[derive(Clone)]
pub enum Layout {
    /// As in memory, for this type.
    Fixed(DataType),
    /// The units of decimals, as integers of this type.
    Units(DataType, i8),
    /// The units of decimals, in this many bytes with the highest first.
    BigEndian(usize, i8),
    /// Each after its length.
    Strings { are_text: bool },
}

impl Layout {
    /// `decoded` is the type that the crate would give. `None` for the rare ones.
    pub fn of(column: &ColumnDescriptor, decoded: &DataType) -> Option<Self> {
        Some(match (column.physical_type(), decoded) {
            (PhysicalType::BYTE_ARRAY, DataType::Utf8View) => Self::Strings { are_text: true },
            (PhysicalType::BYTE_ARRAY, DataType::BinaryView) => Self::Strings { are_text: false },
            (PhysicalType::INT32, &DataType::Decimal128(_, scale)) => Self::Units(DataType::Int32, scale),
            (PhysicalType::INT64, &DataType::Decimal128(_, scale)) => Self::Units(DataType::Int64, scale),
            (PhysicalType::FIXED_LEN_BYTE_ARRAY, &DataType::Decimal128(_, scale)) => Self::BigEndian(
                usize::try_from(column.type_length()).ok().filter(|width| (1..=16).contains(width))?,
                scale,
            ),
            (PhysicalType::INT32 | PhysicalType::FLOAT, _) if decoded.primitive_width() == Some(4) => {
                Self::Fixed(decoded.clone())
            }
            (PhysicalType::INT64 | PhysicalType::DOUBLE, _) if decoded.primitive_width() == Some(8) => {
                Self::Fixed(decoded.clone())
            }
            _ => return None,
        })
    }

    fn width(&self) -> Option<usize> {
        match self {
            Self::Fixed(stored) | Self::Units(stored, _) => stored.primitive_width(),
            Self::BigEndian(width, _) => Some(*width),
            Self::Strings { .. } => None,
        }
    }

    pub fn skip(&self, page: &mut Bytes, count: usize) -> Option<()> {
        let length = match self.width() {
            Some(width) => count * width,
            None => (0..count).try_fold(0, |at, _| Some(at + 4 + length_at(page, at)?))?,
        };
        (length <= page.len()).then(|| page.advance(length))
    }

    /// From what [`Collector::finish`] gave to a column of our type. `None` if a value does not fit.
    pub fn convert(&self, stored: &ArrayRef, ty: &Type) -> Option<ArrayRef> {
        let &Self::Units(_, scale) = self else { return plain(stored, ty) };
        // As for `decimal::bound`, but in the one pass that widens them.
        let mut bits = 0;
        let mut widen = |units: i64| {
            bits |= units ^ (units >> 63);
            i128::from(units)
        };
        let units: Vec<_> = match stored.as_primitive_opt::<Int32Type>() {
            Some(units) => units.values().iter().map(|&units| widen(units.into())).collect(),
            None => stored.as_primitive::<Int64Type>().values().iter().copied().map(widen).collect(),
        };
        let units = decimal::array(units, stored.nulls().cloned(), scale);
        let fits = |precision| decimal::within(i128::from(bits) + 1, precision).is_some();
        match *ty {
            Type::Decimal { precision, scale: wanted } if wanted == scale && fits(precision) => Some(units),
            _ => plain(&units, ty),
        }
    }
}

/// Collects values from one page after another.
pub struct Collector<'a> {
    layout: &'a Layout,
    pub count: usize,
    expected: usize,
    fixed: MutableBuffer,
    views: Vec<u128>,
    pages: Vec<Buffer>,
}

impl<'a> Collector<'a> {
    pub fn new(layout: &'a Layout, expected: usize) -> Self {
        Self { layout, count: 0, expected, fixed: MutableBuffer::new(0), views: vec![], pages: vec![] }
    }

    /// Takes `count` values off the front of `page`.
    pub fn take(&mut self, page: &mut Bytes, count: usize) -> Option<()> {
        let room = self.expected.saturating_sub(self.count);
        self.count += count;
        let Some(width) = self.layout.width() else {
            // Every string has at least its length.
            (count <= page.len() / 4).then(|| self.views.reserve(room))?;
            return self.take_strings(page, count);
        };
        let bytes = page.get(..count * width)?;
        if let Layout::BigEndian(..) = self.layout {
            self.fixed.extend(bytes.chunks_exact(width).map(|value| {
                value[1..].iter().fold(i128::from(value[0].cast_signed()), |units, &byte| units << 8 | i128::from(byte))
            }));
        } else {
            self.fixed.reserve(room * width);
            self.fixed.extend_from_slice(bytes);
        }
        page.advance(count * width);
        Some(())
    }

    /// Long strings stay where they are in the page.
    fn take_strings(&mut self, page: &mut Bytes, count: usize) -> Option<()> {
        let (first, buffer) = (self.views.len(), (self.pages.len() as u128) << 64);
        let (bytes, mut at, mut longest) = (&page[..], 0, 0);
        for _ in 0..count {
            let length = length_at(bytes, at)?;
            let rest = bytes.get(at + 4..).filter(|rest| rest.len() >= length)?;
            self.views.push(short_view(rest, length).unwrap_or_else(|| {
                let prefix = u32::from_le_bytes([rest[0], rest[1], rest[2], rest[3]]);
                length as u128 | u128::from(prefix) << 32 | buffer | (at as u128 + 4) << 96
            }));
            (at, longest) = (at + 4 + length, longest.max(length));
        }
        let used = page.split_to(at);
        if let Layout::Strings { are_text: true } = self.layout {
            // Lengths below 128 are ASCII, so they cut no character and hide no broken one.
            let is_text = |bytes: &[u8]| simdutf8::basic::from_utf8(bytes).is_ok();
            let mut rest = &used[..];
            let mut strings = self.views[first..].iter().map(|&view| rest.split_off(..4 + view as u32 as usize));
            let are_text = if longest < 128 {
                is_text(&used)
            } else {
                strings.all(|value| value.is_some_and(|value| is_text(&value[4..])))
            };
            are_text.then_some(())?;
        }
        self.pages.extend((longest > 12).then(|| used.into()));
        Some(())
    }

    pub fn finish(self) -> Option<ArrayRef> {
        let data_type = match self.layout {
            Layout::Fixed(stored) | Layout::Units(stored, _) => stored.clone(),
            Layout::BigEndian(_, scale) => DataType::Decimal128(38, *scale),
            Layout::Strings { .. } => {
                // SAFETY: each view is zero-padded inline bytes, or the prefix and checked place of bytes in `pages`.
                return Some(Arc::new(unsafe {
                    BinaryViewArray::new_unchecked(self.views.into(), self.pages.into(), None)
                }));
            }
        };
        ArrayData::builder(data_type).len(self.count).add_buffer(self.fixed.into()).build().ok().map(make_array)
    }
}

#[inline]
fn length_at(page: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*page.get(at..)?.first_chunk()?) as usize)
}
