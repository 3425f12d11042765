//! From the arrays that the crate decodes to those of our types.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BinaryViewArray, Int64Array, PrimitiveArray, StructArray, new_null_array,
};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, TimeUnit};
use foldhash::HashSet;

use crate::values::calendar::MICROS_PER_DAY;
use crate::values::{Field, Type, decimal, list_of, map_of, structure_of};

/// What is wrong with a column, as in "it holds ...".
pub type Misfit = &'static str;

const OUT_OF_RANGE: Misfit = "a value that its type in the schema cannot hold exactly";

/// `masked` marks the rows where the parent structure is null.
pub fn decode(array: &ArrayRef, field: &Field, masked: Option<&NullBuffer>) -> Result<ArrayRef, Misfit> {
    if !field.nullable && array.logical_null_count() > masked.map_or(0, NullBuffer::null_count) {
        return Err("a null, but is not nullable in the schema");
    }
    let nulls = || array.nulls().cloned();
    let nested = match (array.data_type(), &field.ty) {
        (DataType::List(_), Type::List { element }) => {
            let lists = array.as_list::<i32>();
            list_of(lists.offsets().clone(), decode(lists.values(), element, None)?, nulls())
        }
        (DataType::Map(..), Type::Map { key, value }) => {
            let maps = array.as_map();
            let keys = decode(maps.keys(), key, None)?;
            if maps.offsets().windows(2).any(|ends| has_repeats(&keys, ends[0] as usize..ends[1] as usize)) {
                return Err("a map with the same key twice");
            }
            map_of(maps.offsets().clone(), keys, decode(maps.values(), value, None)?, nulls())
        }
        (DataType::Struct(_), Type::Structure { fields }) => {
            let children = fields.iter().map(|field| child(array.as_struct(), field)).collect::<Result<_, _>>()?;
            structure_of(children, nulls(), array.len())
        }
        (_, ty) => return plain(array, ty).ok_or(OUT_OF_RANGE),
    };
    nested.map_err(|_| "nested values that do not line up")
}

fn child(structure: &StructArray, field: &Field) -> Result<ArrayRef, Misfit> {
    match structure.column_by_name(&field.name) {
        Some(values) => decode(values, field, structure.nulls()),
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
        (DataType::Float32, _) => Arc::new(array.as_primitive::<Float32Type>().unary::<_, Float64Type>(f64::from)),
        (DataType::Float16, _) => Arc::new(array.as_primitive::<Float16Type>().unary::<_, Float64Type>(f64::from)),
        (DataType::Date32, Type::Date) => Arc::new(array.as_primitive::<Date32Type>().reinterpret_cast::<Int32Type>()),
        (DataType::Date32, _) => Arc::new(scaled::<Date32Type>(array, MICROS_PER_DAY)?),
        (DataType::Timestamp(unit, _), _) => Arc::new(match unit {
            TimeUnit::Second => scaled::<TimestampSecondType>(array, 1_000_000)?,
            TimeUnit::Millisecond => scaled::<TimestampMillisecondType>(array, 1000)?,
            TimeUnit::Microsecond => array.as_primitive::<TimestampMicrosecondType>().reinterpret_cast(),
            TimeUnit::Nanosecond => from_nanoseconds::<TimestampNanosecondType>(array),
        }),
        (DataType::Time32(_), _) => Arc::new(scaled::<Time32MillisecondType>(array, 1000)?),
        (DataType::Time64(TimeUnit::Nanosecond), _) => Arc::new(from_nanoseconds::<Time64NanosecondType>(array)),
        (DataType::Time64(_), _) => Arc::new(scaled::<Time64MicrosecondType>(array, 1)?),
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

/// PHP's dates end at microseconds.
fn from_nanoseconds<T: ArrowPrimitiveType<Native = i64>>(array: &ArrayRef) -> Int64Array {
    array.as_primitive::<T>().unary(|nanos| nanos.div_euclid(1000))
}

fn try_map<From: ArrowPrimitiveType, To: ArrowPrimitiveType>(
    values: &PrimitiveArray<From>,
    convert: impl Fn(From::Native) -> Option<To::Native>,
) -> Option<PrimitiveArray<To>> {
    values.try_unary(|value| convert(value).ok_or(())).ok()
}
