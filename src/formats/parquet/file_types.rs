//! What the columns of a file are to us.

use std::sync::Arc;

use arrow_schema::{DataType, Field as ArrowField, FieldRef, TimeUnit};
use parquet::basic::{ConvertedType, Type as PhysicalType};
use parquet::schema::types::ColumnDescPtr;

use crate::values::decimal::MAX_DIGITS;
use crate::values::{Field, Type};

pub const JSON_EXTENSION: &str = "arrow.json";
pub const UUID_EXTENSION: &str = "arrow.uuid";

/// The field that the crate should decode into, in place of the one it would choose. `leaves` yields the file's
/// leaf columns from this field on.
pub fn preferred<'a>(field: &FieldRef, leaves: &mut impl Iterator<Item = &'a ColumnDescPtr>) -> FieldRef {
    let mut field = field.as_ref().clone();
    let data_type = match field.data_type() {
        DataType::List(element) => DataType::List(preferred(element, leaves)),
        DataType::Map(entries, sorted) => DataType::Map(preferred(entries, leaves), *sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(|field| preferred(field, leaves)).collect()),
        plain => match (plain, leaves.next().map(|leaf| (leaf.physical_type(), leaf.converted_type()))) {
            // In nanoseconds, which the crate would use, years beyond 2262 wrap around.
            (_, Some((PhysicalType::INT96, _))) => DataType::Timestamp(TimeUnit::Microsecond, None),
            (DataType::Binary, Some((_, ConvertedType::ENUM))) | (DataType::Utf8, _) => DataType::Utf8View,
            (DataType::Binary, _) => DataType::BinaryView,
            _ => plain.clone(),
        },
    };
    field.set_data_type(data_type);
    Arc::new(field)
}

/// `None` if no column type can hold its values.
pub fn field_of(field: &ArrowField) -> Option<Field> {
    let ty = match field.data_type() {
        DataType::Null => Type::Null,
        DataType::Boolean => Type::Boolean,
        DataType::UInt64 => Type::Decimal { precision: 20, scale: 0 },
        number if number.is_integer() => Type::Integer,
        number if number.is_floating() => Type::Float,
        &DataType::Decimal128(precision, scale @ 0..)
        | &DataType::Decimal256(precision @ ..=MAX_DIGITS, scale @ 0..) => Type::Decimal { precision, scale },
        DataType::Utf8View if field.extension_type_name() == Some(JSON_EXTENSION) => Type::Json,
        DataType::Utf8View => Type::String,
        DataType::FixedSizeBinary(16) if field.extension_type_name() == Some(UUID_EXTENSION) => Type::Uuid,
        DataType::BinaryView | DataType::FixedSizeBinary(_) => Type::Binary,
        DataType::Date32 => Type::Date,
        DataType::Timestamp(..) => Type::Datetime,
        DataType::Time32(_) | DataType::Time64(_) => Type::Time,
        DataType::List(element) => Type::List { element: Box::new(field_of(element)?) },
        DataType::Map(entries, _) => {
            let Type::Structure { fields } = field_of(entries)?.ty else { return None };
            let [mut key, value] = <[Field; 2]>::try_from(fields).ok()?;
            // A PHP array has only integer and string keys.
            key.ty = match key.ty {
                Type::Integer => Type::Integer,
                Type::String | Type::Binary => Type::String,
                _ => return None,
            };
            Type::Map { key: Box::new(key), value: Box::new(value) }
        }
        DataType::Struct(fields) => {
            Type::Structure { fields: fields.iter().map(|field| field_of(field)).collect::<Option<_>>()? }
        }
        _ => return None,
    };
    Some(Field { name: field.name().clone(), nullable: field.is_nullable() || ty == Type::Null, ty })
}

/// Whether values of `from` can be decoded as `to`. Some may still turn out not to fit.
pub fn widens(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Null, _)
        | (Type::Integer, Type::Float | Type::Decimal { .. })
        | (Type::Date, Type::Datetime)
        | (Type::String | Type::Json | Type::Binary, Type::String | Type::Binary) => true,
        (Type::Decimal { scale: from, .. }, Type::Decimal { scale: to, .. }) => from <= to,
        (Type::List { element: from }, Type::List { element: to }) => widens(&from.ty, &to.ty),
        (Type::Map { key, value: from }, Type::Map { key: to_key, value: to }) => {
            key.ty == to_key.ty && widens(&from.ty, &to.ty)
        }
        (Type::Structure { fields: from }, Type::Structure { fields: to }) => {
            let find = |fields: &'_ [Field], name: &str| fields.iter().position(|field| field.name == name);
            from.iter().all(|field| find(to, &field.name).is_some_and(|at| widens(&field.ty, &to[at].ty)))
                && to.iter().all(|field| field.nullable || find(from, &field.name).is_some())
        }
        _ => from == to,
    }
}
