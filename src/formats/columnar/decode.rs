//! From the arrays that a crate decodes to those of our types.

use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BinaryViewArray, Int64Array, PrimitiveArray, StructArray, make_array,
    new_null_array,
};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field as ArrowField, TimeUnit};
use foldhash::HashSet;

use super::narrow_floats::{from_half, from_single};
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::{Error, Field, Type, decimal, list_of, map_of, structure_of};

/// What is wrong with a column, as in "it holds ...".
pub enum Misfit {
    /// Another type would do.
    Type(&'static str),
    /// No type would.
    Value(&'static str),
}

impl Misfit {
    pub fn into_error(self, column: &str, path: &Path, is_inferred: bool) -> Error {
        let message = |what, way_out| {
            let path = path.display();
            format!(
                "Column \"{column}\" of \"{path}\" holds {what}. {way_out}, or leave the column out with withColumns()."
            )
        };
        match self {
            Self::Type(what) if is_inferred => Error::InferredSchema {
                message: message(
                    what,
                    "Take the types of all files with unionByName(), declare them with withSchema()",
                ),
            },
            Self::Type(what) => Error::BadFile { message: message(what, "Declare a type that fits") },
            Self::Value(what) => Error::BadFile { message: message(what, "Write the file again without that") },
        }
    }
}

/// What a format does first to each array that is not nested. The error is as for [`Misfit::Value`].
type Prepare = fn(&ArrayRef, &ArrowField) -> Result<ArrayRef, &'static str>;

/// `stored` is the array's field in the file.
pub fn decode(array: &ArrayRef, stored: &ArrowField, field: &Field, prepare: Prepare) -> Result<ArrayRef, Misfit> {
    part(array, stored, field, None, prepare)
}

/// `masked` marks the rows where the parent structure is null.
fn part(
    array: &ArrayRef,
    stored: &ArrowField,
    field: &Field,
    masked: Option<&NullBuffer>,
    prepare: Prepare,
) -> Result<ArrayRef, Misfit> {
    if !field.nullable && array.logical_null_count() > masked.map_or(0, NullBuffer::null_count) {
        return Err(Misfit::Type("a null, but is not nullable in the schema"));
    }
    let nulls = || array.nulls().cloned();
    let nested = match (array.data_type(), &field.ty) {
        (DataType::List(stored), Type::List { element }) => {
            let lists = array.as_list::<i32>();
            list_of(lists.offsets().clone(), decode(lists.values(), stored, element, prepare)?, nulls())
        }
        (DataType::Map(..), Type::Map { key, value }) => {
            let maps = array.as_map();
            let stored = maps.entries().fields();
            let keys = decode(maps.keys(), &stored[0], key, prepare)?;
            if maps.offsets().windows(2).any(|ends| has_repeats(&keys, ends[0] as usize..ends[1] as usize)) {
                return Err(Misfit::Value("a map with the same key twice"));
            }
            map_of(maps.offsets().clone(), keys, decode(maps.values(), &stored[1], value, prepare)?, nulls())
        }
        (DataType::Struct(_), Type::Structure { fields }) => {
            let children =
                fields.iter().map(|field| child(array.as_struct(), field, prepare)).collect::<Result<_, _>>()?;
            structure_of(children, nulls(), array.len())
        }
        (_, ty) => {
            let array = prepare(array, stored).map_err(Misfit::Value)?;
            return plain(&array, ty).ok_or(Misfit::Type("a value that its type in the schema cannot hold exactly"));
        }
    };
    nested.map_err(|_| Misfit::Value("nested values that do not line up"))
}

fn child(structure: &StructArray, field: &Field, prepare: Prepare) -> Result<ArrayRef, Misfit> {
    match structure.fields().find(&field.name) {
        Some((position, stored)) => part(structure.column(position), stored, field, structure.nulls(), prepare),
        None => Ok(new_null_array(&field.ty.storage(), structure.len())),
    }
}

fn has_repeats(keys: &ArrayRef, mut entries: std::ops::Range<usize>) -> bool {
    let mut seen = HashSet::default();
    let key = |entry| match keys.as_binary_view_opt() {
        Some(strings) => (0, strings.value(entry)),
        None => (keys.as_primitive::<Int64Type>().value(entry), &[][..]),
    };
    entries.len() > 1 && entries.any(|entry| !seen.insert(key(entry)))
}

/// A column that is not nested. `None` if a value does not fit.
pub fn plain(array: &ArrayRef, ty: &Type) -> Option<ArrayRef> {
    Some(match (array.data_type(), ty) {
        (DataType::Null, _) => new_null_array(&ty.storage(), array.len()),
        (DataType::Boolean, _) | (DataType::BinaryView, _) | (DataType::Float64, _) => array.clone(),
        (DataType::Utf8View, _) => Arc::new(array.as_string_view().clone().to_binary_view()),
        (DataType::FixedSizeBinary(_), _) => Arc::new(BinaryViewArray::from_iter(array.as_fixed_size_binary())),
        (DataType::Float32, _) => Arc::new(array.as_primitive::<Float32Type>().unary::<_, Float64Type>(from_single)),
        (DataType::Float16, _) => Arc::new(array.as_primitive::<Float16Type>().unary::<_, Float64Type>(from_half)),
        (DataType::Date32, Type::Date) => Arc::new(array.as_primitive::<Date32Type>().reinterpret_cast::<Int32Type>()),
        (DataType::Date32, _) => Arc::new(scaled::<Date32Type>(array, MICROS_PER_DAY)?),
        (DataType::Date64, _) => {
            let day = |millis: i64| i32::try_from(millis.div_euclid(MICROS_PER_DAY / 1000)).ok();
            return plain(&(Arc::new(try_map::<_, Date32Type>(array.as_primitive::<Date64Type>(), day)?) as _), ty);
        }
        (
            &(DataType::Timestamp(unit, _)
            | DataType::Time32(unit)
            | DataType::Time64(unit)
            | DataType::Duration(unit)),
            _,
        ) => Arc::new(microseconds(&ticks(array)?, unit)?),
        (_, &Type::Decimal { precision, scale }) => decimals(array, precision, scale)?,
        (_, Type::Float) => {
            let exact = |value: i64| (value as f64 as i128 == i128::from(value)).then_some(value as f64);
            Arc::new(try_map::<_, Float64Type>(&integers(array)?, exact)?)
        }
        _ => Arc::new(integers(array)?),
    })
}

fn integers(array: &ArrayRef) -> Option<Int64Array> {
    match array.data_type() {
        DataType::Int64 => Some(array.as_primitive().clone()),
        DataType::Int32 => scaled::<Int32Type>(array, 1),
        DataType::Int16 => scaled::<Int16Type>(array, 1),
        DataType::Int8 => scaled::<Int8Type>(array, 1),
        DataType::UInt32 => scaled::<UInt32Type>(array, 1),
        DataType::UInt16 => scaled::<UInt16Type>(array, 1),
        DataType::UInt8 => scaled::<UInt8Type>(array, 1),
        _ => None,
    }
}

fn decimals(array: &ArrayRef, precision: u8, scale: i8) -> Option<ArrayRef> {
    let (units, own_scale): (PrimitiveArray<Decimal128Type>, _) = match *array.data_type() {
        DataType::Decimal128(_, own) => (array.as_primitive().clone(), own),
        DataType::Decimal256(_, own) => (try_map(array.as_primitive::<Decimal256Type>(), |wide| wide.to_i128())?, own),
        DataType::UInt64 => (array.as_primitive::<UInt64Type>().unary(i128::from), 0),
        _ => (integers(array)?.unary(i128::from), 0),
    };
    if scale == own_scale
        && decimal::bound(units.values()).is_some_and(|most| decimal::within(most.into(), precision).is_some())
    {
        return Some(decimal::array(units.values().clone(), array.nulls().cloned(), scale));
    }
    let factor = decimal::factor(scale - own_scale)?;
    let units = try_map::<_, Decimal128Type>(&units, |units| decimal::within(units.checked_mul(factor)?, precision))?;
    Some(decimal::array(units.values().clone(), array.nulls().cloned(), scale))
}

fn scaled<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &ArrayRef, factor: i64) -> Option<Int64Array> {
    try_map(array.as_primitive::<T>(), |value| value.into().checked_mul(factor))
}

/// The stored integers of timestamps, times or durations.
fn ticks(array: &ArrayRef) -> Option<Int64Array> {
    let stored = if array.data_type().primitive_width() == Some(4) { DataType::Int32 } else { DataType::Int64 };
    integers(&make_array(array.to_data().into_builder().data_type(stored).build().ok()?))
}

fn microseconds(ticks: &Int64Array, unit: TimeUnit) -> Option<Int64Array> {
    match unit {
        TimeUnit::Second => try_map(ticks, |seconds| seconds.checked_mul(1_000_000)),
        TimeUnit::Millisecond => try_map(ticks, |millis| millis.checked_mul(1000)),
        TimeUnit::Microsecond => Some(ticks.clone()),
        // PHP's dates and intervals end at microseconds.
        TimeUnit::Nanosecond => Some(ticks.unary(|nanos| nanos.div_euclid(1000))),
    }
}

fn try_map<From: ArrowPrimitiveType, To: ArrowPrimitiveType>(
    values: &PrimitiveArray<From>,
    convert: impl Fn(From::Native) -> Option<To::Native>,
) -> Option<PrimitiveArray<To>> {
    values.try_unary(|value| convert(value).ok_or(())).ok()
}
