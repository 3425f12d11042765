//! What the columns of a file are to us.

use std::sync::Arc;

use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, Field as ArrowField, FieldRef, Fields, Schema, TimeUnit};
use parquet::basic::{ConvertedType, Type as PhysicalType};
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::ColumnDescPtr;

use super::hints::{Hint, JSON_EXTENSION, Meaning, UUID_EXTENSION};
use super::legacy_calendar::LegacyCalendar;
use super::zone_names;
use crate::values::decimal::MAX_DIGITS;
use crate::values::{Field, Type};

/// Field metadata: what a column is, whose stored integers or bytes would mean nothing to a user.
const UNREADABLE_KEY: &str = "flow.unreadable";

/// The schema that the crate should decode into, in place of the `plain` one that it takes from Parquet's types.
pub fn preferred(plain: &Schema, file: &FileMetaData) -> Result<Schema, String> {
    let mut leaves = Leaves { columns: file.schema_descr().columns().iter(), calendar: LegacyCalendar::of(file) };
    Ok(Schema::new(leaves.fields(plain.fields(), Hint::of(file)?.as_ref())))
}

/// The leaf columns that are still to come.
struct Leaves<'a> {
    columns: std::slice::Iter<'a, ColumnDescPtr>,
    calendar: LegacyCalendar,
}

impl Leaves<'_> {
    fn fields(&mut self, fields: &Fields, parent: Option<&Hint>) -> Fields {
        let hint = |position, name| parent?.named(position, name);
        fields.iter().enumerate().map(|(position, field)| self.field(field, hint(position, field.name()))).collect()
    }

    fn field(&mut self, field: &FieldRef, hint: Option<&Hint>) -> FieldRef {
        let only_child = hint.and_then(|hint| hint.children.first());
        let data_type = match field.data_type() {
            DataType::List(element) => DataType::List(self.field(element, only_child)),
            DataType::Map(entries, sorted) => DataType::Map(self.entries(entries, only_child), *sorted),
            DataType::Struct(fields) => DataType::Struct(self.fields(fields, hint)),
            _ => return Arc::new(self.leaf(field.as_ref().clone(), hint.and_then(|hint| hint.meaning.as_ref()))),
        };
        Arc::new(field.as_ref().clone().with_data_type(data_type))
    }

    /// Writers have several names for a map's key and value.
    fn entries(&mut self, entries: &FieldRef, hint: Option<&Hint>) -> FieldRef {
        let DataType::Struct(fields) = entries.data_type() else { return self.field(entries, None) };
        let fields =
            fields.iter().enumerate().map(|(at, field)| self.field(field, hint.and_then(|hint| hint.children.get(at))));
        Arc::new(entries.as_ref().clone().with_data_type(DataType::Struct(fields.collect())))
    }

    fn leaf(&mut self, mut field: ArrowField, meaning: Option<&Meaning>) -> ArrowField {
        let Some(column) = self.columns.next() else { return field };
        let mut metadata = Vec::from_iter(self.calendar.mark(column, field.data_type()));
        let stored = match field.data_type() {
            // In nanoseconds, which the crate would use, years beyond 2262 wrap around.
            _ if column.physical_type() == PhysicalType::INT96 => {
                DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()))
            }
            DataType::Binary if column.converted_type() != ConvertedType::ENUM => DataType::BinaryView,
            DataType::Binary | DataType::Utf8 => DataType::Utf8View,
            plain => plain.clone(),
        };
        // A hint counts only where it goes with what is stored: some tools copy it from the file that they read.
        field.set_data_type(match (&stored, meaning) {
            (&DataType::Timestamp(unit, _), Some(Meaning::Type(DataType::Timestamp(_, Some(zone))))) => {
                DataType::Timestamp(unit, Some(zone.clone()))
            }
            (DataType::Int64, Some(Meaning::Type(meant))) if meant.primitive_width() == Some(8) => meant.clone(),
            (DataType::Int32, Some(Meaning::Type(meant @ DataType::Time32(_)))) => meant.clone(),
            (DataType::Utf8View | DataType::FixedSizeBinary(16), Some(Meaning::Extension(name))) => {
                metadata.push((EXTENSION_TYPE_NAME_KEY, name));
                stored
            }
            (DataType::Int32 | DataType::Int64 | DataType::FixedSizeBinary(_), Some(Meaning::Unreadable(what))) => {
                metadata.push((UNREADABLE_KEY, what));
                stored
            }
            _ => stored,
        });
        for (key, value) in metadata {
            field.metadata_mut().insert(key.to_owned(), value.to_owned());
        }
        field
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
