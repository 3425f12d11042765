//! Floats, lists, maps and structures in a form whose bytes are equal exactly when the values are.
//! PHP's `Kernels\Keys` is the twin.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use crate::values::BytesBuilder;

/// Appends the value of a row. No value is the start of another.
type Writer<'a> = Box<dyn Fn(usize, &mut Vec<u8>) + 'a>;

/// One value for all floats that are equal: the zeros are, and so is any NaN to any other.
#[inline]
pub fn canonical_float(value: f64) -> f64 {
    if value.is_nan() { f64::NAN } else { value + 0.0 }
}

/// Null stays null. The bytes are in no useful order.
pub fn nested_keys(values: &ArrayRef) -> ArrayRef {
    let (write, mut keys, mut key) = (writer(values), BytesBuilder::with_capacity(values.len()), Vec::new());
    for row in 0..values.len() {
        if values.is_null(row) {
            keys.push_null();
        } else {
            key.clear();
            write(row, &mut key);
            keys.push(&key);
        }
    }
    keys.finish()
}

fn writer(values: &ArrayRef) -> Writer<'_> {
    match *values.data_type() {
        DataType::Int64 => {
            let integers = values.as_primitive::<Int64Type>();
            Box::new(|row, out| out.extend(integers.value(row).to_le_bytes()))
        }
        DataType::Int32 => {
            let days = values.as_primitive::<Int32Type>();
            Box::new(|row, out| out.extend(days.value(row).to_le_bytes()))
        }
        DataType::Float64 => {
            let floats = values.as_primitive::<Float64Type>();
            Box::new(|row, out| out.extend(canonical_float(floats.value(row)).to_le_bytes()))
        }
        DataType::Decimal128(_, scale) => {
            let decimals = values.as_primitive::<Decimal128Type>();
            Box::new(move |row, out| {
                // The two sides of a comparison may differ in scale.
                let (mut units, mut scale) = (decimals.value(row), scale);
                while scale > 0 && units % 10 == 0 {
                    (units, scale) = (units / 10, scale - 1);
                }
                out.extend(units.to_le_bytes());
                out.extend(scale.to_le_bytes());
            })
        }
        DataType::Boolean => Box::new(|row, out| out.push(values.as_boolean().value(row).into())),
        DataType::BinaryView => {
            let strings = values.as_binary_view();
            Box::new(|row, out| {
                out.extend((strings.value(row).len() as u32).to_le_bytes());
                out.extend_from_slice(strings.value(row));
            })
        }
        DataType::List(_) => items(values.as_list::<i32>().offsets(), vec![values.as_list::<i32>().values()]),
        DataType::Map(..) => items(values.as_map().offsets(), vec![values.as_map().keys(), values.as_map().values()]),
        DataType::Struct(_) => {
            let fields: Vec<_> = values.as_struct().columns().iter().map(nullable).collect();
            Box::new(move |row, out| fields.iter().for_each(|write| write(row, out)))
        }
        // A column of nulls has no value to write.
        _ => Box::new(|_, _| {}),
    }
}

fn nullable(values: &ArrayRef) -> Writer<'_> {
    let (write, nulls) = (writer(values), values.logical_nulls());
    Box::new(move |row, out| {
        let has_value = nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        out.push(has_value.into());
        if has_value {
            write(row, out);
        }
    })
}

fn items<'a>(offsets: &'a [i32], parts: Vec<&'a ArrayRef>) -> Writer<'a> {
    let parts: Vec<_> = parts.into_iter().map(nullable).collect();
    Box::new(move |row, out| {
        let items = offsets[row] as usize..offsets[row + 1] as usize;
        out.extend((items.len() as u32).to_le_bytes());
        items.for_each(|item| parts.iter().for_each(|write| write(item, out)));
    })
}
