//! What rows weigh in PHP's memory. `FloeWriter` ends its frames by that, and both must write the same bytes.

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use arrow_array::{Array, ArrayRef};

use crate::values::{Batch, Type, decimal, parse};

const VALUE: usize = 32;
const ARRAY: usize = 256;

pub fn of_rows(batch: &Batch, types: &[Type]) -> Vec<usize> {
    let mut weights = vec![ARRAY + VALUE * types.len(); batch.rows];
    for (column, ty) in batch.columns.iter().zip(types) {
        if !matches!(ty, Type::Decimal { .. } | Type::Uuid) {
            add(column, ty, &mut weights);
        }
    }
    weights
}

fn of_values(array: &ArrayRef, ty: &Type) -> Vec<usize> {
    let mut weights = vec![0; array.len()];
    add(array, ty, &mut weights);
    weights
}

fn add(array: &ArrayRef, ty: &Type, weights: &mut [usize]) {
    let own = |offsets: &[i32], entries: &ArrayRef| {
        entries.slice(offsets[0] as usize, (offsets[offsets.len() - 1] - offsets[0]) as usize)
    };
    match ty {
        Type::Structure { fields } => {
            let mut sums = vec![ARRAY + VALUE * fields.len(); array.len()];
            array.as_struct().columns().iter().zip(fields).for_each(|(child, field)| add(child, &field.ty, &mut sums));
            add_each(array, weights, |row| sums[row]);
        }
        Type::List { element } => {
            let lists = array.as_list::<i32>();
            let entries = of_values(&own(lists.offsets(), lists.values()), &element.ty);
            add_containers(array, lists.offsets(), &entries, weights);
        }
        Type::Map { value, .. } => {
            let maps = array.as_map();
            let mut entries = of_values(&own(maps.offsets(), maps.values()), &value.ty);
            let keys = own(maps.offsets(), maps.keys());
            for (entry, name) in entries.iter_mut().zip(keys.as_binary_view_opt().into_iter().flatten().flatten()) {
                // PHP turns a key such as "7" into an integer.
                *entry += if parse::integer(name).is_some() { 0 } else { name.len() };
            }
            add_containers(array, maps.offsets(), &entries, weights);
        }
        &Type::Decimal { scale, .. } => {
            let (units, mut text) = (array.as_primitive::<Decimal128Type>(), vec![]);
            add_each(array, weights, |row| {
                text.clear();
                decimal::write(units.value(row), scale, &mut text);
                text.len()
            });
        }
        _ => {
            if let Some(strings) = array.as_binary_view_opt() {
                add_each(array, weights, |row| strings.views()[row] as u32 as usize);
            }
        }
    }
}

fn add_containers(array: &ArrayRef, offsets: &[i32], entries: &[usize], weights: &mut [usize]) {
    add_each(array, weights, |row| {
        let own = &entries[(offsets[row] - offsets[0]) as usize..(offsets[row + 1] - offsets[0]) as usize];
        ARRAY + VALUE * own.len() + own.iter().sum::<usize>()
    });
}

fn add_each(array: &ArrayRef, weights: &mut [usize], mut weigh: impl FnMut(usize) -> usize) {
    match array.nulls() {
        Some(nulls) => nulls.valid_indices().for_each(|row| weights[row] += weigh(row)),
        None => weights.iter_mut().enumerate().for_each(|(row, weight)| *weight += weigh(row)),
    }
}
