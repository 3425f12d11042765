//! The columns of a file that belongs to a table, whose schema may have changed since the file was written.

use arrow_schema::{DataType, Field as ArrowField, Fields};
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;
use serde::Deserialize;

use crate::values::{Field, Type};

/// How a table's columns are found in its files.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matching {
    Name,
    Id,
}

/// Gives each field the name that its id has in the file. `None` if the file has no ids.
pub fn named_by_id(fields: &[Field], stored: &Fields) -> Option<Vec<Field>> {
    let mut fields = fields.to_vec();
    rename(&mut fields, stored);
    stored.iter().any(|field| id_of(field).is_some()).then_some(fields)
}

fn id_of(field: &ArrowField) -> Option<i32> {
    field.metadata().get(PARQUET_FIELD_ID_META_KEY)?.parse().ok()
}

fn rename(fields: &mut [Field], stored: &Fields) {
    for field in fields {
        match stored.iter().find(|other| field.id.is_some() && id_of(other) == field.id) {
            Some(found) => {
                field.name.clone_from(found.name());
                rename_within(&mut field.ty, found.data_type());
            }
            // A column of the same name is another one.
            None => field.name.insert(0, '\0'),
        }
    }
}

fn rename_within(ty: &mut Type, stored: &DataType) {
    match (ty, stored) {
        (Type::Structure { fields }, DataType::Struct(stored)) => rename(fields, stored),
        (Type::List { element }, DataType::List(stored)) => rename_within(&mut element.ty, stored.data_type()),
        (Type::Map { value, .. }, DataType::Map(entries, _)) => {
            if let DataType::Struct(entry) = entries.data_type()
                && let Some(stored) = entry.last()
            {
                rename_within(&mut value.ty, stored.data_type());
            }
        }
        _ => {}
    }
}

/// Takes the fields that the table has dropped out of a file's structures.
pub fn forget_dropped(stored: &mut Type, wanted: &Type) {
    match (stored, wanted) {
        (Type::Structure { fields }, Type::Structure { fields: wanted }) => fields.retain_mut(|field| {
            let kept = wanted.iter().find(|other| other.name == field.name);
            kept.inspect(|kept| forget_dropped(&mut field.ty, &kept.ty)).is_some()
        }),
        (Type::List { element: stored }, Type::List { element: wanted })
        | (Type::Map { value: stored, .. }, Type::Map { value: wanted, .. }) => {
            forget_dropped(&mut stored.ty, &wanted.ty);
        }
        _ => {}
    }
}
