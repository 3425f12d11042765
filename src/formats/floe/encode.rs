//! One batch as stored bytes. They equal PHP's, so whatever stands under a null is blanked.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, UInt32Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_select::take::take;

use super::layout::{STORED, directory_bytes};
use crate::values::{Batch, Result, Type};

#[derive(Default)]
pub struct Encoder {
    nodes: Vec<[usize; 2]>,
    extents: Vec<[usize; 2]>,
    area: Vec<u8>,
}

impl Encoder {
    /// Gives the directory and the buffers.
    pub fn encode(&mut self, batch: &Batch, types: &[Type]) -> Result<(Vec<u8>, &[u8])> {
        self.nodes.clear();
        self.extents.clear();
        self.area.clear();
        batch.columns.iter().zip(types).try_for_each(|(column, ty)| self.array(column, ty, None))?;
        let counts = [batch.rows, self.nodes.len(), self.extents.len()];
        let numbers = counts.iter().chain(self.nodes.as_flattened()).chain(self.extents.as_flattened());
        let mut directory: Vec<u8> = numbers.flat_map(|&number| (number as u32).to_le_bytes()).collect();
        directory.resize(directory_bytes(self.nodes.len(), self.extents.len()), 0);
        Ok((directory, &self.area))
    }

    fn array(&mut self, array: &ArrayRef, ty: &Type, hidden: Option<&NullBuffer>) -> Result<()> {
        let nulls = NullBuffer::union(array.logical_nulls().as_ref(), hidden).filter(|nulls| nulls.null_count() > 0);
        let (nulls, count) = (nulls.as_ref(), array.len());
        self.nodes.push([count, nulls.map_or(0, NullBuffer::null_count)]);
        if *ty == Type::Null {
            return Ok(());
        }
        self.buffer(|out| nulls.into_iter().for_each(|nulls| write_bits(nulls.inner(), out)));
        match ty {
            Type::Integer | Type::Datetime | Type::Time => {
                self.numbers(array.as_primitive::<Int64Type>().values(), nulls, i64::to_le_bytes);
            }
            Type::Float => self.numbers(array.as_primitive::<Float64Type>().values(), nulls, |value| {
                if value.is_nan() { ONE_NAN.to_le_bytes() } else { value.to_le_bytes() }
            }),
            Type::Date => self.numbers(array.as_primitive::<Int32Type>().values(), nulls, i32::to_le_bytes),
            Type::Decimal { .. } => {
                self.numbers(array.as_primitive::<Decimal128Type>().values(), nulls, i128::to_le_bytes);
            }
            Type::Boolean => {
                let truths = array.as_boolean().values();
                self.buffer(|out| {
                    write_bits(&nulls.map_or_else(|| truths.clone(), |nulls| truths & nulls.inner()), out)
                });
            }
            Type::Structure { fields } => {
                let mut children = array.as_struct().columns().iter().zip(fields);
                children.try_for_each(|(child, field)| self.array(child, &field.ty, nulls))?;
            }
            Type::List { element } => {
                let lists = array.as_list::<i32>();
                let entries = self.entries(lists.offsets(), nulls);
                self.array(&take(lists.values(), &entries, None)?, &element.ty, None)?;
            }
            Type::Map { key, value } => {
                let maps = array.as_map();
                let entries = self.entries(maps.offsets(), nulls);
                self.nodes.push([entries.len(), 0]);
                self.buffer(|_| {});
                self.array(&take(maps.keys(), &entries, None)?, &key.ty, None)?;
                self.array(&take(maps.values(), &entries, None)?, &value.ty, None)?;
            }
            _ => {
                let (strings, blank) = (array.as_binary_view(), if *ty == Type::Uuid { &[0; 16][..] } else { &[] });
                let values = (0..count).map(|row| if is_null(nulls, row) { blank } else { strings.value(row) });
                if *ty != Type::Uuid {
                    self.offsets(values.clone().map(<[u8]>::len));
                }
                self.buffer(|out| values.for_each(|value| out.extend_from_slice(value)));
            }
        }
        Ok(())
    }

    /// Writes the offsets of lists or maps, and gives the positions of their entries.
    fn entries(&mut self, offsets: &[i32], nulls: Option<&NullBuffer>) -> UInt32Array {
        let ranges = offsets.windows(2).enumerate();
        let ranges = ranges.map(|(row, ends)| if is_null(nulls, row) { 0..0 } else { ends[0] as u32..ends[1] as u32 });
        self.offsets(ranges.clone().map(|range| range.len()));
        ranges.flatten().collect::<Vec<_>>().into()
    }

    fn offsets(&mut self, lengths: impl ExactSizeIterator<Item = usize>) {
        self.buffer(|out| {
            let (start, mut end) = (out.len() + 4, 0);
            out.resize(start + 4 * lengths.len(), 0);
            for (slot, length) in out[start..].as_chunks_mut().0.iter_mut().zip(lengths) {
                end += length;
                *slot = (end as u32).to_le_bytes();
            }
        });
    }

    fn numbers<T: Copy, const BYTES: usize>(
        &mut self,
        values: &[T],
        nulls: Option<&NullBuffer>,
        write: impl Fn(T) -> [u8; BYTES],
    ) {
        self.buffer(|out| {
            let start = out.len();
            out.resize(start + BYTES * values.len(), 0);
            let slots = out[start..].as_chunks_mut().0;
            match nulls {
                Some(nulls) => nulls.valid_indices().for_each(|row| slots[row] = write(values[row])),
                None => slots.iter_mut().zip(values).for_each(|(slot, &value)| *slot = write(value)),
            }
        });
    }

    fn buffer(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.area.len();
        self.area.extend(STORED);
        write(&mut self.area);
        let length = self.area.len() - start;
        let is_empty = length == STORED.len();
        self.extents.push(if is_empty { [0, 0] } else { [start, length] });
        self.area.resize(if is_empty { start } else { self.area.len().next_multiple_of(8) }, 0);
    }
}

/// Processors disagree on the bits of a NaN.
const ONE_NAN: u64 = 0x7ff8 << 48;

fn is_null(nulls: Option<&NullBuffer>, row: usize) -> bool {
    nulls.is_some_and(|nulls| nulls.is_null(row))
}

fn write_bits(bits: &BooleanBuffer, out: &mut Vec<u8>) {
    let end = out.len() + bits.len().div_ceil(8);
    out.extend(bits.bit_chunks().iter_padded().flat_map(u64::to_le_bytes));
    out.truncate(end);
}
