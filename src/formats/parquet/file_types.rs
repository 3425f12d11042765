//! The Arrow types that the columns of a file are decoded into.

use std::sync::Arc;

use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, Field as ArrowField, FieldRef, Fields, Schema, TimeUnit};
use parquet::basic::{ConvertedType, Type as PhysicalType};
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::ColumnDescPtr;

use super::hints::{Hint, Meaning};
use super::legacy_calendar::LegacyCalendar;
use crate::formats::columnar::UNREADABLE_KEY;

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
