use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_schema::DataType;
use bytes::{Buf, Bytes};
use parquet::basic::Type as PhysicalType;
use parquet::schema::types::ColumnDescriptor;

use crate::formats::columnar::plain;
use crate::values::{Type, decimal};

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

    pub fn width(&self) -> Option<usize> {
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

    /// From values as they are stored to a column of our type. `None` if a value does not fit.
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

#[inline]
pub fn length_at(page: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*page.get(at..)?.first_chunk()?) as usize)
}
