//! Arrow has several layouts for most types. The conversions that Parquet shares take one of each, and many readers another.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, BinaryArray, BinaryViewArray, GenericListViewArray, ListArray, MapArray, OffsetSizeTrait,
    StringArray, StringViewArray, StructArray, UInt32Array,
};
use arrow_buffer::{ArrowNativeType, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use arrow_select::take::take;

/// The most that a value takes in a column of ours, beside the text that it points to.
pub const VALUE_BYTES: usize = 16;

type Result<T> = std::result::Result<T, ArrowError>;

/// A field as [`usual`] gives its arrays. If no column type can hold its values, what they are.
pub fn usual_field(field: &Field) -> std::result::Result<Field, String> {
    let inner = |field: &FieldRef| usual_field(field).map(Arc::new);
    let repeated = |values: &DataType| match values.is_nested() {
        true => Err(format!("a dictionary or runs of {values}")),
        false => usual_field(&field.clone().with_data_type(values.clone())),
    };
    if field.extension_type_name() == Some("pandas.period") {
        return Err("a pandas period".into());
    }
    Ok(field.clone().with_data_type(match field.data_type() {
        DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
        DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
        &(DataType::Decimal32(precision, scale) | DataType::Decimal64(precision, scale)) => {
            DataType::Decimal128(precision, scale)
        }
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _) => DataType::List(inner(item)?),
        DataType::Map(entries, _) => DataType::Map(inner(entries)?, false),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(inner).collect::<std::result::Result<_, _>>()?),
        DataType::Dictionary(_, values) => return repeated(values),
        DataType::RunEndEncoded(_, values) => return repeated(values.data_type()),
        other => other.clone(),
    }))
}

/// `field` is the array's [`usual_field`]. No part grows past `limit` bytes.
pub fn usual(array: &ArrayRef, field: &Field, limit: usize) -> Result<ArrayRef> {
    let repeated = |values: &ArrayRef, indices: &dyn Array| {
        let width = if let &DataType::FixedSizeBinary(width) = field.data_type() { width as usize } else { 0 };
        within_limit(width.saturating_mul(indices.len()), limit).map_err(ArrowError::IpcError)?;
        take(&usual(values, field, limit)?, indices, None)
    };
    Ok(match (array.data_type(), field.data_type()) {
        (DataType::Utf8, _) => Arc::new(StringViewArray::from(array.as_string::<i32>())),
        (DataType::LargeUtf8, _) => Arc::new(StringViewArray::from(array.as_string::<i64>())),
        (DataType::Binary, _) => Arc::new(BinaryViewArray::from(array.as_binary::<i32>())),
        (DataType::LargeBinary, _) => Arc::new(BinaryViewArray::from(array.as_binary::<i64>())),
        (DataType::Decimal32(..), wide) => Arc::new(
            array.as_primitive::<Decimal32Type>().unary::<_, Decimal128Type>(i128::from).with_data_type(wide.clone()),
        ),
        (DataType::Decimal64(..), wide) => Arc::new(
            array.as_primitive::<Decimal64Type>().unary::<_, Decimal128Type>(i128::from).with_data_type(wide.clone()),
        ),
        (DataType::Dictionary(..), _) => {
            repeated(array.as_any_dictionary().values(), array.as_any_dictionary().keys())?
        }
        (DataType::RunEndEncoded(ends, _), _) => {
            let (values, runs) = match ends.data_type() {
                DataType::Int16 => runs::<Int16Type>(array),
                DataType::Int32 => runs::<Int32Type>(array),
                _ => runs::<Int64Type>(array),
            };
            repeated(values, &runs)?
        }
        (_, DataType::List(item)) => {
            let (offsets, items) = items(array, limit)?;
            Arc::new(ListArray::try_new(item.clone(), offsets, usual(&items, item, limit)?, array.nulls().cloned())?)
        }
        (_, DataType::Map(entry, _)) => {
            let (offsets, entries) = items(array, limit)?;
            let entries = usual(&entries, entry, limit)?.as_struct().clone();
            Arc::new(MapArray::try_new(entry.clone(), offsets, entries, array.nulls().cloned(), false)?)
        }
        (_, DataType::Struct(fields)) => {
            let children =
                array.as_struct().columns().iter().zip(fields).map(|(child, field)| usual(child, field, limit));
            let children = children.collect::<Result<_>>()?;
            Arc::new(StructArray::try_new_with_length(fields.clone(), children, array.nulls().cloned(), array.len())?)
        }
        _ => array.clone(),
    })
}

/// The values, and for each row the place of its own.
fn runs<End: RunEndIndexType>(array: &ArrayRef) -> (&ArrayRef, UInt32Array) {
    let runs = array.as_run::<End>();
    (runs.values(), (0..runs.len()).map(|row| runs.get_physical_index(row) as u32).collect())
}

/// Those of any kind of list, in order, and without what lies between the lists or under a null.
fn items(array: &ArrayRef, limit: usize) -> Result<(OffsetBuffer<i32>, ArrayRef)> {
    fn between<Offset: ArrowNativeType>(offsets: &[Offset]) -> Vec<Range<usize>> {
        offsets.windows(2).map(|ends| ends[0].as_usize()..ends[1].as_usize()).collect()
    }
    fn viewed<Offset: OffsetSizeTrait>(lists: &GenericListViewArray<Offset>) -> (Vec<Range<usize>>, ArrayRef) {
        let range = |(start, size): (&Offset, &Offset)| start.as_usize()..start.as_usize() + size.as_usize();
        (lists.offsets().iter().zip(lists.sizes()).map(range).collect(), lists.values().clone())
    }
    let (mut ranges, values): (_, ArrayRef) = match *array.data_type() {
        DataType::List(_) => (between(array.as_list::<i32>().offsets()), array.as_list::<i32>().values().clone()),
        DataType::LargeList(_) => (between(array.as_list::<i64>().offsets()), array.as_list::<i64>().values().clone()),
        DataType::ListView(_) => viewed(array.as_list_view::<i32>()),
        DataType::LargeListView(_) => viewed(array.as_list_view::<i64>()),
        DataType::FixedSizeList(_, size) => {
            let range = |row| row * size as usize..(row + 1) * size as usize;
            ((0..array.len()).map(range).collect(), array.as_fixed_size_list().values().clone())
        }
        _ => (between(array.as_map().offsets()), Arc::new(array.as_map().entries().clone())),
    };
    ranges.iter_mut().enumerate().filter(|(row, _)| array.is_null(*row)).for_each(|(_, range)| *range = 0..0);
    let count = ranges.iter().map(Range::len).fold(0, usize::saturating_add);
    let most = limit.min(i32::MAX as usize * VALUE_BYTES);
    within_limit(count.saturating_mul(VALUE_BYTES), most).map_err(ArrowError::IpcError)?;
    let offsets = OffsetBuffer::from_lengths(ranges.iter().map(Range::len));

    ranges.retain(|range| !range.is_empty());
    if ranges.windows(2).all(|pair| pair[0].end == pair[1].start) {
        return Ok((offsets, values.slice(ranges.first().map_or(0, |range| range.start), count)));
    }
    // Views may share their items, and each then gets a copy.
    let mut sorted = ranges.clone();
    sorted.sort_unstable_by_key(|range| range.start);
    if sorted.windows(2).any(|pair| pair[0].end > pair[1].start) && values.data_type().primitive_width().is_none() {
        let bytes = ranges.iter().map(|range| values.slice(range.start, range.len()).to_data().get_slice_memory_size());
        let bytes = bytes.map(|bytes| bytes.unwrap_or(usize::MAX)).fold(0, usize::saturating_add);
        within_limit(bytes, limit).map_err(ArrowError::IpcError)?;
    }
    let indices: UInt32Array = ranges.into_iter().flatten().map(|item| item as u32).collect();
    Ok((offsets, take(&values, &indices, None)?))
}

/// The way back, for an array that the shared encoder gave. `field` is its published one.
pub fn without_views(array: &ArrayRef, field: &Field) -> Result<ArrayRef> {
    let nulls = array.nulls().cloned();
    Ok(match field.data_type() {
        DataType::Utf8 => Arc::new(StringArray::from_iter(array.as_string_view())),
        DataType::Binary => Arc::new(BinaryArray::from_iter(array.as_binary_view())),
        DataType::List(item) => {
            let lists = array.as_list::<i32>();
            Arc::new(ListArray::try_new(
                item.clone(),
                lists.offsets().clone(),
                without_views(lists.values(), item)?,
                nulls,
            )?)
        }
        DataType::Map(entry, _) => {
            let maps = array.as_map();
            let entries = without_views(&(Arc::new(maps.entries().clone()) as _), entry)?.as_struct().clone();
            Arc::new(MapArray::try_new(entry.clone(), maps.offsets().clone(), entries, nulls, false)?)
        }
        DataType::Struct(fields) => {
            let children =
                array.as_struct().columns().iter().zip(fields).map(|(child, field)| without_views(child, field));
            Arc::new(StructArray::try_new(fields.clone(), children.collect::<Result<_>>()?, nulls)?)
        }
        _ => array.clone(),
    })
}

pub fn within_limit(bytes: usize, limit: usize) -> std::result::Result<(), String> {
    (bytes <= limit).then_some(()).ok_or_else(|| {
        format!("a batch takes {bytes} bytes, and the limit is {limit}; if the file is sound, raise it with withMaxBatchBytes()")
    })
}
