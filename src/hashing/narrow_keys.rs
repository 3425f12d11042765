//! Flags, codes and small numbers differ in few bits. Those bits of all key columns then index a small array, and only
//! one row for each entry needs a look-up in the real table.

use std::ops::{BitOr, BitXor};

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

const MOST_BITS: u32 = 13;
/// So many rows show most keys to be too wide.
const SAMPLE: usize = 64;

/// Rows with the same code have the same key.
pub struct NarrowKeys {
    codes: Vec<u16>,
    bits: u32,
    /// The first row with each code.
    pub first_rows: Vec<u32>,
}

impl NarrowKeys {
    pub fn of(keys: &[ArrayRef], rows: usize) -> Option<Self> {
        (rows > 4 * SAMPLE && keys.iter().all(|key| key.null_count() == 0)).then_some(())?;
        Self::coded(keys, SAMPLE)?;
        let mut narrow = Self::coded(keys, rows)?;
        let mut is_seen = vec![false; 1 << narrow.bits];
        for (row, &code) in (0..).zip(&narrow.codes) {
            if !is_seen[usize::from(code)] {
                is_seen[usize::from(code)] = true;
                narrow.first_rows.push(row);
            }
        }
        Some(narrow)
    }

    /// The id of each row, from those of the first rows.
    pub fn spread(&self, first_ids: &[u32]) -> Vec<u32> {
        let mut ids = vec![0; 1 << self.bits];
        self.first_rows.iter().zip(first_ids).for_each(|(&row, &id)| ids[usize::from(self.codes[row as usize])] = id);
        self.codes.iter().map(|&code| ids[usize::from(code)]).collect()
    }

    fn coded(keys: &[ArrayRef], rows: usize) -> Option<Self> {
        let mut narrow = Self { codes: vec![0; rows], bits: 0, first_rows: vec![] };
        for key in keys {
            match key.data_type() {
                DataType::BinaryView => narrow.append(key.as_binary_view().views(), |view| view)?,
                DataType::Int64 => {
                    narrow.append(key.as_primitive::<Int64Type>().values(), |bits| (bits as u64).into())?
                }
                DataType::Int32 => {
                    narrow.append(key.as_primitive::<Int32Type>().values(), |bits| (bits as u32).into())?
                }
                _ => return None,
            }
        }
        Some(narrow)
    }

    fn append<T>(&mut self, values: &[T], widen: impl Fn(T) -> u128) -> Option<()>
    where
        T: ArrowNativeType + BitOr<Output = T> + BitXor<Output = T>,
    {
        let values = &values[..self.codes.len()];
        let differing = widen(values.iter().fold(T::default(), |bits, &value| bits | value ^ values[0]));
        let Some(highest) = differing.checked_ilog2() else { return Some(()) };
        let lowest = differing.trailing_zeros();
        let bits = highest - lowest + 1;
        (self.bits + bits <= MOST_BITS && highest < 64).then_some(())?;
        for (code, &value) in self.codes.iter_mut().zip(values) {
            *code = *code << bits | (widen(value) as u64 >> lowest) as u16 & ((1 << bits) - 1);
        }
        self.bits += bits;
        Some(())
    }
}
