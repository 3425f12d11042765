//! From the arrays of our types to those that a crate encodes.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, BinaryViewArray, FixedSizeBinaryArray, ListArray, MapArray, StringViewArray, StructArray,
    new_null_array,
};
use arrow_buffer::OffsetBuffer;
use arrow_data::ByteView;
use arrow_schema::extension::{EXTENSION_TYPE_METADATA_KEY, EXTENSION_TYPE_NAME_KEY};
use arrow_schema::{DataType, Field as ArrowField, FieldRef, Fields, TimeUnit};
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;

use super::fields::{JSON_EXTENSION, UUID_EXTENSION};
use super::narrow_floats::from_single;
use crate::formats::writer::BadValue;
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::{Batch, Field, Type};

pub fn file_field(name: &str, field: &Field) -> ArrowField {
    let data_type = match &field.ty {
        Type::String | Type::Json | Type::Enum | Type::Zone | Type::Null => DataType::Utf8View,
        Type::Uuid => DataType::FixedSizeBinary(16),
        &Type::Decimal { precision, scale } => DataType::Decimal128(precision, scale),
        Type::Date => DataType::Date32,
        Type::Integer if field.bits == Some(8) => DataType::Int8,
        Type::Integer if field.bits == Some(16) => DataType::Int16,
        Type::Integer if field.bits == Some(32) => DataType::Int32,
        Type::Float if field.bits == Some(32) => DataType::Float32,
        Type::Datetime if field.is_local => DataType::Timestamp(TimeUnit::Microsecond, None),
        Type::Datetime => {
            DataType::Timestamp(TimeUnit::Microsecond, Some(field.zone.as_deref().unwrap_or("UTC").into()))
        }
        Type::Time if field.is_duration => DataType::Duration(TimeUnit::Microsecond),
        Type::Time => DataType::Time64(TimeUnit::Microsecond),
        Type::List { element } => DataType::List(Arc::new(file_field("element", element))),
        Type::Map { key, value } => {
            let entry = DataType::Struct(vec![file_field("key", key), file_field("value", value)].into());
            DataType::Map(Arc::new(ArrowField::new("key_value", entry, false)), false)
        }
        Type::Structure { fields } => {
            DataType::Struct(fields.iter().map(|field| file_field(&field.name, field)).collect())
        }
        Type::Boolean | Type::Integer | Type::Float | Type::Binary => field.ty.storage(),
    };
    let extension: &[_] = match field.ty {
        Type::Json => &[(EXTENSION_TYPE_NAME_KEY, JSON_EXTENSION), (EXTENSION_TYPE_METADATA_KEY, "")],
        Type::Uuid => &[(EXTENSION_TYPE_NAME_KEY, UUID_EXTENSION)],
        _ => &[],
    };
    let mut metadata: HashMap<_, _> =
        extension.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    metadata.extend(field.id.map(|id| (PARQUET_FIELD_ID_META_KEY.to_owned(), id.to_string())));
    ArrowField::new(name, data_type, field.nullable || field.ty == Type::Null).with_metadata(metadata)
}

/// Parquet's own schema has no place for a zone or a duration.
pub fn needs_arrow_schema(field: &Field) -> bool {
    match &field.ty {
        Type::List { element: inner } | Type::Map { value: inner, .. } => needs_arrow_schema(inner),
        Type::Structure { fields } => fields.iter().any(needs_arrow_schema),
        _ => field.zone.is_some() || field.is_duration,
    }
}

/// A [`file_field`] as Arrow's readers should restore it. Many cannot work with views.
pub fn published(field: &FieldRef) -> FieldRef {
    Arc::new(field.as_ref().clone().with_data_type(match field.data_type() {
        DataType::Utf8View => DataType::Utf8,
        DataType::BinaryView => DataType::Binary,
        DataType::List(element) => DataType::List(published(element)),
        DataType::Map(entries, sorted) => DataType::Map(published(entries), *sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(published).collect()),
        other => other.clone(),
    }))
}

/// Why a file cannot hold a value, and the way out.
pub type Refusal = &'static str;

/// By row, and then by column. `fields` are the [`file_field`]s of the columns.
pub fn first_bad_value(batch: &Batch, fields: &Fields) -> Option<BadValue> {
    let refusal = |array: &ArrayRef, field: &ArrowField| match encode(array, field) {
        Ok(_) if array.null_count() > 0 && !field.is_nullable() => {
            Some("is null, but the column is not nullable. Make it nullable in the schema")
        }
        result => result.err(),
    };
    let bad_values = batch.columns.iter().zip(fields).filter_map(|(array, field)| {
        refusal(array, field)?;
        let found = (0..batch.rows).find_map(|row| Some((row, refusal(&array.slice(row, 1), field)?)));
        found.map(|(row, refusal)| BadValue { column: field.name().clone(), row, refusal })
    });
    bad_values.min_by_key(|bad| bad.row)
}

/// On an error, [`encode`] of a single row tells whether that row is at fault.
pub fn encode(array: &ArrayRef, field: &ArrowField) -> Result<ArrayRef, Refusal> {
    const NULL: Refusal = "is or holds a null, but its type is not nullable. Make it nullable in the schema";
    let nulls = || array.nulls().cloned();
    Ok(match field.data_type() {
        data_type if array.data_type().is_null() => new_null_array(data_type, array.len()),
        DataType::Utf8View => Arc::new(text(array.as_binary_view()).ok_or({
            "is not valid UTF-8, which the format requires of text. Read the source with withEncoding(), such as \
             withEncoding('Windows-1252'), or declare the column binary"
        })?),
        DataType::FixedSizeBinary(16) => Arc::new(
            FixedSizeBinaryArray::try_from_sparse_iter_with_size(array.as_binary_view().iter(), 16)
                .map_err(|_| "is not a UUID. Declare the column binary")?,
        ),
        DataType::Decimal128(..) => {
            Arc::new(array.as_primitive::<Decimal128Type>().clone().with_data_type(field.data_type().clone()))
        }
        DataType::Int8 => narrow::<Int8Type>(array)?,
        DataType::Int16 => narrow::<Int16Type>(array)?,
        DataType::Int32 => narrow::<Int32Type>(array)?,
        DataType::Float32 => Arc::new(array.as_primitive::<Float64Type>().try_unary::<_, Float32Type, _>(|value| {
            let is_kept = value.is_nan() || f64::from(value as f32) == value || from_single(value as f32) == value;
            is_kept.then_some(value as f32).ok_or("has more digits than the table's 32-bit column holds. Round it")
        })?),
        DataType::Date32 => Arc::new(array.as_primitive::<Int32Type>().reinterpret_cast::<Date32Type>()),
        DataType::Timestamp(_, zone) => Arc::new(
            array
                .as_primitive::<Int64Type>()
                .reinterpret_cast::<TimestampMicrosecondType>()
                .with_timezone_opt(zone.clone()),
        ),
        DataType::Duration(_) => {
            Arc::new(array.as_primitive::<Int64Type>().reinterpret_cast::<DurationMicrosecondType>())
        }
        DataType::Time64(_) => {
            let times = array.as_primitive::<Int64Type>();
            if times.iter().flatten().any(|micros| !(0..MICROS_PER_DAY).contains(&micros)) {
                return Err("is not a time of day, as the format requires. Cast the column to integer or string");
            }
            Arc::new(times.reinterpret_cast::<Time64MicrosecondType>())
        }
        DataType::List(element) => {
            let lists = array.as_list::<i32>();
            let (offsets, values) = used_part(lists.offsets(), lists.values());
            Arc::new(
                ListArray::try_new(element.clone(), offsets, encode(&values, element)?, nulls()).map_err(|_| NULL)?,
            )
        }
        DataType::Map(entry, _) => {
            let maps = array.as_map();
            let (offsets, entries) = used_part(maps.offsets(), maps.entries());
            let entries = encode(&entries, entry)?.as_struct().clone();
            Arc::new(MapArray::try_new(entry.clone(), offsets, entries, nulls(), false).map_err(|_| NULL)?)
        }
        DataType::Struct(fields) => {
            let children = array.as_struct().columns().iter().zip(fields).map(|(child, field)| encode(child, field));
            Arc::new(
                StructArray::try_new(fields.clone(), children.collect::<Result<_, _>>()?, nulls()).map_err(|_| NULL)?,
            )
        }
        _ => array.clone(),
    })
}

fn narrow<T: ArrowPrimitiveType<Native: TryFrom<i64>>>(array: &ArrayRef) -> Result<ArrayRef, Refusal> {
    let fit = |value: i64| {
        value.try_into().map_err(|_| "is out of the range of the table's column, which has fewer than 64 bits")
    };
    Ok(Arc::new(array.as_primitive::<Int64Type>().try_unary::<_, T, _>(fit)?))
}

/// Arrow's own check goes through every string in turn, which takes longer than encoding them.
fn text(strings: &BinaryViewArray) -> Option<StringViewArray> {
    const HIGH_BITS: u128 = u128::from_le_bytes([0x80; 16]) << 32;
    let is_text = |bytes: &[u8]| simdutf8::basic::from_utf8(bytes).is_ok();
    let short_are_ascii =
        strings.views().iter().fold(0, |bits, &view| bits | if view as u32 <= 12 { view } else { 0 }) & HIGH_BITS == 0;
    // A string cut from valid text is valid if both cuts fall between characters.
    let buffers = strings.data_buffers();
    let is_cut =
        |buffer: u32, at: u32| buffers[buffer as usize].get(at as usize).is_none_or(|&byte| byte & 0xc0 != 0x80);
    let long_are_text = buffers.iter().map(|buffer| buffer.len()).sum::<usize>()
        <= 2 * strings.total_buffer_bytes_used()
        && buffers.iter().all(|buffer| is_text(buffer));
    let is_valid = |(row, &view): (usize, &u128)| match ByteView::from(view) {
        view if view.length <= 12 => short_are_ascii || is_text(strings.value(row)),
        view if long_are_text => {
            is_cut(view.buffer_index, view.offset) && is_cut(view.buffer_index, view.offset + view.length)
        }
        _ => strings.value(row).is_ascii() || is_text(strings.value(row)),
    };
    // Whether a string is long cannot be predicted, so for a short one this looks at the start of the buffer.
    let are_cut_well = |buffer: &[u8]| {
        let is_inside = |at: u32| buffer.get(at as usize).is_some_and(|&byte| byte & 0xc0 == 0x80);
        !strings.views().iter().fold(false, |found, &view| {
            let (long, ByteView { offset, length, .. }) = (u32::from(view as u32 > 12), view.into());
            found | is_inside(offset * long) | is_inside(offset.wrapping_add(length) * long)
        })
    };
    let is_valid = match &buffers[..] {
        [] if short_are_ascii => true,
        [buffer] if short_are_ascii && long_are_text => are_cut_well(buffer),
        _ => strings.views().iter().enumerate().all(is_valid),
    };
    if !is_valid && strings.iter().flatten().all(is_text) {
        // Only what lies under a null is not text.
        return Some(strings.iter().map(|bytes| str::from_utf8(bytes?).ok()).collect());
    }
    // SAFETY: every view, null or not, was found to be UTF-8.
    is_valid.then(|| unsafe { strings.clone().to_string_view_unchecked() })
}

/// A slice of lists keeps the elements of all rows; this cuts them to its own.
fn used_part(offsets: &OffsetBuffer<i32>, values: &dyn Array) -> (OffsetBuffer<i32>, ArrayRef) {
    let (first, last) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
    (OffsetBuffer::from_lengths(offsets.lengths()), values.slice(first, last - first))
}
