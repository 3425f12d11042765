//! Rows as Spark takes and gives them: whole IPC streams, without views or dictionaries.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, DataType, Field as ArrowField, FieldRef, Fields, Schema};

use super::failure::{Outcome, SparkFailure, SparkFailureKind};
use crate::formats::columnar::layouts::{usual, usual_field, without_views};
use crate::formats::columnar::{Misfit, decode, encode, field_of, file_field, first_bad_value, published, widens};
use crate::values::{Batch, Field, Type};

/// One batch, since older servers read no further.
pub fn to_stream(batch: &Batch, fields: &[Field]) -> Outcome<Vec<u8>> {
    let encoded: Fields = fields.iter().map(|field| sent_field(&field.name, &carried(field))).collect();
    if let Some(bad) = first_bad_value(batch, &encoded) {
        let message = format!("Column \"{}\", row {} of those for Spark, {}", bad.column, bad.row, bad.refusal);
        return Err(SparkFailure::new(SparkFailureKind::Value, message));
    }
    let schema = Arc::new(Schema::new(encoded.iter().map(published).collect::<Fields>()));
    let columns = batch.columns.iter().zip(encoded.iter().zip(schema.fields())).map(|(array, (encoded, sent))| {
        Ok(without_views(&encode(array, encoded).map_err(SparkFailure::other)?, sent)?)
    });
    let options = RecordBatchOptions::new().with_row_count(Some(batch.rows));
    let mut writer = StreamWriter::try_new(vec![], &schema)?;
    writer.write(&RecordBatch::try_new_with_options(schema.clone(), columns.collect::<Outcome<_>>()?, &options)?)?;
    Ok(writer.into_inner()?)
}

/// Columns go by position. With no `fields`, any will do.
pub fn from_stream(stream: &[u8], fields: &[Field]) -> Outcome<Vec<Batch>> {
    let to_batch = |batch: Result<RecordBatch, ArrowError>| {
        let batch = batch?;
        if !fields.is_empty() && batch.num_columns() != fields.len() {
            let (given, wanted) = (batch.num_columns(), fields.len());
            return Err(SparkFailure::other(format!("it gave {given} columns in place of {wanted}")));
        }
        let given = batch.columns().iter().zip(batch.schema_ref().fields());
        let columns = given.zip(fields).map(|((array, given), field)| column(array, given, field));
        Ok(Batch { columns: columns.collect::<Outcome<_>>()?, rows: batch.num_rows() })
    };
    StreamReader::try_new(stream, None)?.map(to_batch).collect()
}

fn column(array: &ArrayRef, given: &ArrowField, field: &Field) -> Outcome<ArrayRef> {
    let misfit = |what: &str| {
        SparkFailure::other(format!("its column \"{}\", of type {}, holds {what}", field.name, field.ty.name()))
    };
    let (wanted, stored) = (carried(field), usual_field(given).map_err(|what| misfit(&what))?);
    if !field_of(&stored).is_ok_and(|stored| widens(&stored, &wanted, false)) {
        return Err(misfit(&format!("values of type {}", given.data_type())));
    }
    decode(&usual(array, &stored, usize::MAX)?, &stored, &wanted, |array, _| Ok(array.clone()))
        .map_err(|(Misfit::Type(what) | Misfit::Value(what))| misfit(what))
}

/// A type that Spark lacks travels as one with the same storage.
fn carried(field: &Field) -> Field {
    let inner = |field: &Field| Box::new(carried(field));
    let ty = match &field.ty {
        Type::Json | Type::Enum | Type::Zone => Type::String,
        Type::Uuid => Type::Binary,
        Type::Time => Type::Integer,
        Type::List { element } => Type::List { element: inner(element) },
        Type::Map { key, value } => Type::Map { key: inner(key), value: inner(value) },
        Type::Structure { fields } => Type::Structure { fields: fields.iter().map(carried).collect() },
        other => other.clone(),
    };
    Field { ty, zone: None, nullable: field.nullable || field.ty == Type::Null, ..field.clone() }
}

/// As in a file, but that nulls keep their type, and that whatever can be is nullable.
fn sent_field(name: &str, field: &Field) -> FieldRef {
    let data_type = match &field.ty {
        Type::Null => DataType::Null,
        Type::List { element } => DataType::List(sent_field("element", element)),
        Type::Map { key, value } => {
            let entry = DataType::Struct(vec![file_field("key", key).into(), sent_field("value", value)].into());
            DataType::Map(Arc::new(ArrowField::new("entries", entry, false)), false)
        }
        Type::Structure { fields } => {
            DataType::Struct(fields.iter().map(|field| sent_field(&field.name, field)).collect())
        }
        _ => file_field(name, field).data_type().clone(),
    };
    Arc::new(ArrowField::new(name, data_type, true))
}

impl From<ArrowError> for SparkFailure {
    fn from(cause: ArrowError) -> Self {
        Self::other(format!("the rows are not valid Arrow ({cause})"))
    }
}
