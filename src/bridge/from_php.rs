//! Physical values in PHP arrays to Arrow arrays. `None` means that a value is not of the type.

use std::sync::Arc;

use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, NullArray, PrimitiveArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::DataType;
use ext_php_rs::ffi::IS_UNDEF;
use ext_php_rs::types::{ArrayKey, ZendHashTable, ZendStr, Zval};

use crate::values::{BytesBuilder, Type, decimal, list_of, map_of, structure_of};

/// Zend's `HASH_FLAG_PACKED`: the table is a plain vector of values.
pub const PACKED: u32 = 1 << 2;

/// The crate's own iterators panic on a key that is not UTF-8.
pub fn entries(table: &ZendHashTable) -> impl Iterator<Item = (Zval, &Zval)> {
    let mut entries = table.iter();
    std::iter::from_fn(move || entries.next_zval())
}

/// The values of an array, in order.
pub fn values(table: &ZendHashTable) -> Box<dyn Iterator<Item = &Zval> + '_> {
    // SAFETY: both members of the union are views of the same flags.
    if unsafe { table.u.flags } & PACKED == 0 || table.nNumUsed != table.nNumOfElements {
        return Box::new(entries(table).map(|(_, value)| value));
    }
    // SAFETY: a packed table without holes holds `nNumUsed` live values, which last as long as the borrow.
    Box::new(unsafe { std::slice::from_raw_parts(table.__bindgen_anon_1.arPacked, table.nNumUsed as usize) }.iter())
}

/// Rows mostly have their keys in one order, so `position` is looked at before the hash.
#[inline(always)]
pub fn field<'a>(row: &'a ZendHashTable, name: &ZendStr, position: usize) -> Option<&'a Zval> {
    // SAFETY: a table that is not packed has `nNumUsed` buckets, and the key of one with a value is null or live.
    let expected = unsafe {
        (row.u.flags & PACKED == 0 && position < row.nNumUsed as usize)
            .then(|| &*row.__bindgen_anon_1.arData.add(position))
            .filter(|bucket| bucket.val.u1.type_info != IS_UNDEF)
            .filter(|bucket| bucket.key.as_ref().is_some_and(|key| key.as_bytes() == name.as_bytes()))
    };
    expected.map(|bucket| &bucket.val).or_else(|| row.get(ArrayKey::ZendString(name)))
}

/// A missing value stands for null, as under a null structure.
pub fn array(ty: &Type, values: &[Option<&Zval>]) -> Option<ArrayRef> {
    let present = || values.iter().map(|value| value.map(Zval::dereference).filter(|value| !value.is_null()));
    let nulls =
        || Some(NullBuffer::from_iter(present().map(|value| value.is_some()))).filter(|nulls| nulls.null_count() > 0);
    let tables = || present().map(|value| read(value, Zval::array)).collect::<Option<Vec<_>>>();
    let offsets = |tables: &[Option<&ZendHashTable>]| {
        OffsetBuffer::from_lengths(tables.iter().map(|table| table.map_or(0, ZendHashTable::len)))
    };
    let items = |tables: &[Option<&'_ ZendHashTable>], ty: &Type| {
        array(ty, &tables.iter().flatten().flat_map(|table| self::values(table)).map(Some).collect::<Vec<_>>())
    };

    Some(match (ty, ty.storage()) {
        (Type::List { element }, _) => {
            let tables = tables()?;
            list_of(offsets(&tables), items(&tables, &element.ty)?, nulls()).ok()?
        }
        (Type::Map { key, value }, _) => {
            let tables = tables()?;
            map_of(offsets(&tables), keys(&tables, &key.ty)?, items(&tables, &value.ty)?, nulls()).ok()?
        }
        (Type::Structure { fields }, _) => {
            let tables = tables()?;
            let children = (0..).zip(fields).map(|(position, field)| {
                array(&field.ty, &tables.iter().map(|table| (*table)?.get_index(position)).collect::<Vec<_>>())
            });
            structure_of(children.collect::<Option<_>>()?, nulls(), values.len()).ok()?
        }
        (_, DataType::Null) => {
            present().all(|value| value.is_none()).then(|| Arc::new(NullArray::new(values.len())))?
        }
        (_, DataType::Boolean) => {
            Arc::new(present().map(|value| read(value, Zval::bool)).collect::<Option<BooleanArray>>()?)
        }
        (_, DataType::Int64) => Arc::new(primitives::<Int64Type>(present(), nulls(), Zval::long)?),
        (_, DataType::Int32) => {
            Arc::new(primitives::<Int32Type>(present(), nulls(), |days| days.long()?.try_into().ok())?)
        }
        (_, DataType::Float64) => Arc::new(primitives::<Float64Type>(present(), nulls(), Zval::double)?),
        (_, storage @ DataType::Decimal128(_, scale)) => Arc::new(
            primitives::<Decimal128Type>(present(), nulls(), |text| {
                decimal::parse(text.zend_str()?.as_bytes(), scale)
            })?
            .with_data_type(storage),
        ),
        _ => {
            let mut strings = BytesBuilder::with_capacity(values.len());
            for value in present() {
                match read(value, Zval::zend_str)? {
                    Some(string) => strings.push(string.as_bytes()),
                    None => strings.push_null(),
                }
            }
            strings.finish()
        }
    })
}

/// The outer `None` is a value of another type, the inner one a null.
fn read<'a, T>(value: Option<&'a Zval>, convert: impl Fn(&'a Zval) -> Option<T>) -> Option<Option<T>> {
    value.map_or(Some(None), |value| convert(value).map(Some))
}

fn primitives<'a, T: ArrowPrimitiveType>(
    values: impl ExactSizeIterator<Item = Option<&'a Zval>>,
    nulls: Option<NullBuffer>,
    convert: impl Fn(&Zval) -> Option<T::Native>,
) -> Option<PrimitiveArray<T>> {
    let mut numbers = Vec::with_capacity(values.len());
    for value in values {
        numbers.push(read(value, &convert)?.unwrap_or_default());
    }
    Some(PrimitiveArray::new(numbers.into(), nulls))
}

fn keys(tables: &[Option<&ZendHashTable>], ty: &Type) -> Option<ArrayRef> {
    let key = |(key, _): (Zval, &Zval)| match key.long() {
        // PHP turns a key such as "1" into an integer.
        Some(number) if *ty != Type::Integer => super::to_php::string(number.to_string().as_bytes()),
        _ => key,
    };
    let keys: Vec<_> = tables.iter().flatten().flat_map(|table| entries(table)).map(key).collect();
    array(ty, &keys.iter().map(Some).collect::<Vec<_>>())
}
