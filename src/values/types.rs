use std::sync::Arc;

use arrow_array::{ArrayRef, ListArray, MapArray, StructArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field as ArrowField, FieldRef, Fields};
use serde::{Deserialize, Serialize};

use super::Result;
use super::decimal::MAX_DIGITS;

/// A column's logical type. Arrays carry only their [`Type::storage`], so the plan says what they mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Type {
    Null,
    Boolean,
    Integer,
    Float,
    Decimal { precision: u8, scale: i8 },
    String,
    Binary,
    Json,
    Enum,
    Zone,
    Uuid,
    Date,
    Datetime,
    Time,
    List { element: Box<Field> },
    Map { key: Box<Field>, value: Box<Field> },
    Structure { fields: Vec<Field> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub nullable: bool,
    /// Of a datetime, unless it is UTC.
    pub zone: Option<String>,
    /// Whether a file's datetimes are readings of a clock in no stated zone, rather than instants.
    #[serde(default)]
    pub is_local: bool,
    /// Whether times are stored as durations, rather than as times of day.
    #[serde(default)]
    pub is_duration: bool,
    /// What a table knows the field by, whatever its name.
    pub id: Option<i32>,
    /// The width of a number that a table stores in fewer than 64 bits.
    pub bits: Option<u8>,
}

impl Type {
    pub fn storage(&self) -> DataType {
        match self {
            Self::Null => DataType::Null,
            Self::Boolean => DataType::Boolean,
            Self::Integer | Self::Datetime | Self::Time => DataType::Int64,
            Self::Date => DataType::Int32,
            Self::Float => DataType::Float64,
            Self::Decimal { scale, .. } => DataType::Decimal128(MAX_DIGITS, *scale),
            Self::String | Self::Binary | Self::Json | Self::Enum | Self::Zone | Self::Uuid => DataType::BinaryView,
            Self::List { element } => DataType::List(element_field(element.ty.storage())),
            Self::Map { key, value } => {
                DataType::Map(entries_field(entry_fields(key.ty.storage(), value.ty.storage())), false)
            }
            Self::Structure { fields } => DataType::Struct(by_position(fields.iter().map(|field| field.ty.storage()))),
        }
    }
}

pub fn list_of(offsets: OffsetBuffer<i32>, elements: ArrayRef, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    Ok(Arc::new(ListArray::try_new(element_field(elements.data_type().clone()), offsets, elements, nulls)?))
}

pub fn map_of(
    offsets: OffsetBuffer<i32>,
    keys: ArrayRef,
    values: ArrayRef,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    let fields = entry_fields(keys.data_type().clone(), values.data_type().clone());
    let entries = StructArray::try_new(fields.clone(), vec![keys, values], None)?;
    Ok(Arc::new(MapArray::try_new(entries_field(fields), offsets, entries, nulls, false)?))
}

pub fn structure_of(children: Vec<ArrayRef>, nulls: Option<NullBuffer>, rows: usize) -> Result<ArrayRef> {
    let fields = by_position(children.iter().map(|child| child.data_type().clone()));
    Ok(Arc::new(StructArray::try_new_with_length(fields, children, nulls, rows)?))
}

fn element_field(storage: DataType) -> FieldRef {
    Arc::new(ArrowField::new("element", storage, true))
}

fn entry_fields(key: DataType, value: DataType) -> Fields {
    vec![ArrowField::new("key", key, false), ArrowField::new("value", value, true)].into()
}

fn entries_field(fields: Fields) -> FieldRef {
    Arc::new(ArrowField::new("key_value", DataType::Struct(fields), false))
}

fn by_position(storages: impl Iterator<Item = DataType>) -> Fields {
    storages.enumerate().map(|(position, storage)| ArrowField::new(position.to_string(), storage, true)).collect()
}
