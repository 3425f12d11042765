//! What the columns of a file are to us.

use arrow_schema::{DataType, Field as ArrowField};
use serde::Serialize;

use super::zone_names;
use crate::values::decimal::MAX_DIGITS;
use crate::values::{Field, Type};

pub const JSON_EXTENSION: &str = "arrow.json";
pub const UUID_EXTENSION: &str = "arrow.uuid";

/// Field metadata: what a column is, whose stored integers or bytes would mean nothing to a user.
pub const UNREADABLE_KEY: &str = "flow.unreadable";

/// What a file says of itself.
#[derive(Default, Serialize)]
pub struct Description {
    pub rows: usize,
    pub fields: Vec<Field>,
    /// The columns that no type of ours can hold, and their types in the file.
    pub unreadable: Vec<(String, String)>,
    /// The columns without a single value.
    pub empty: Vec<String>,
}

impl Description {
    pub fn add(&mut self, name: &str, field: Result<Field, String>) {
        match field {
            Ok(field) => self.fields.push(field),
            Err(what) => self.unreadable.push((name.to_owned(), what)),
        }
    }
}

/// If no column type can hold its values, what they are.
pub fn field_of(field: &ArrowField) -> Result<Field, String> {
    if let Some(what) = field.metadata().get(UNREADABLE_KEY) {
        return Err(what.to_string());
    }
    let unreadable = || field.data_type().to_string();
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
        DataType::Date32 | DataType::Date64 => Type::Date,
        DataType::Timestamp(..) => Type::Datetime,
        DataType::Time32(_) | DataType::Time64(_) | DataType::Duration(_) => Type::Time,
        DataType::Interval(_) => return Err("an interval of months, days and milliseconds".into()),
        DataType::List(element) => Type::List { element: Box::new(field_of(element)?) },
        DataType::Map(entries, _) => {
            let Type::Structure { fields } = field_of(entries)?.ty else { return Err(unreadable()) };
            let [mut key, value] = <[Field; 2]>::try_from(fields).map_err(|_| unreadable())?;
            // A PHP array has only integer and string keys.
            key.ty = match key.ty {
                Type::Integer => Type::Integer,
                Type::String | Type::Binary => Type::String,
                _ => return Err(unreadable()),
            };
            Type::Map { key: Box::new(key), value: Box::new(value) }
        }
        DataType::Struct(fields) => {
            Type::Structure { fields: fields.iter().map(|field| field_of(field)).collect::<Result<_, _>>()? }
        }
        _ => return Err(unreadable()),
    };
    let zone = if let DataType::Timestamp(_, Some(zone)) = field.data_type() { zone_names::usual(zone) } else { None };
    let is_local = matches!(field.data_type(), DataType::Timestamp(_, None));
    let is_duration = matches!(field.data_type(), DataType::Duration(_));
    Ok(Field {
        name: field.name().clone(),
        nullable: field.is_nullable() || ty == Type::Null,
        ty,
        zone,
        is_local,
        is_duration,
        id: None,
        bits: None,
    })
}

/// Whether values of `from` can be decoded as `to`. Some may still turn out not to fit.
/// A type that `is_inferred` is only that of other files, and must not change what this file's values mean.
pub fn widens(from: &Field, to: &Field, is_inferred: bool) -> bool {
    let widens = |from, to| widens(from, to, is_inferred);
    match (&from.ty, &to.ty) {
        (Type::Null, _)
        | (Type::Integer, Type::Float | Type::Decimal { .. })
        | (Type::String | Type::Json, Type::String | Type::Binary) => true,
        (Type::Binary, Type::String) => !is_inferred,
        (Type::Date, Type::Datetime) => to.zone.is_none(),
        (Type::Datetime, Type::Datetime) => to.zone.is_none() || from.zone == to.zone || !is_inferred && !from.is_local,
        (Type::Decimal { scale: from, .. }, Type::Decimal { scale: to, .. }) => from <= to,
        (Type::List { element: from }, Type::List { element: to }) => widens(from, to),
        (Type::Map { key, value: from }, Type::Map { key: to_key, value: to }) => {
            key.ty == to_key.ty && widens(from, to)
        }
        (Type::Structure { fields: from }, Type::Structure { fields: to }) => {
            let find = |fields: &'_ [Field], name: &str| fields.iter().position(|field| field.name == name);
            from.iter().all(|field| find(to, &field.name).is_some_and(|at| widens(field, &to[at])))
                && to.iter().all(|field| field.nullable || find(from, &field.name).is_some())
        }
        (from, to) => from == to,
    }
}
