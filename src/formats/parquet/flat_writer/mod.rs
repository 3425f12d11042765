//! A writer for what most columns are: numbers or strings that are not nested, in version 1 pages. The crate's goes
//! through every value several times.

mod bounds;
mod cells;
mod chunk;
mod dictionary;
mod pack;
mod runs;

use std::ops::Range;

use arrow_array::{Array, ArrayRef};
use arrow_buffer::BooleanBuffer;
use parquet::basic::{Encoding, Type as PhysicalType};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use cells::Cells;
use chunk::ChunkWriter;
use dictionary::Dictionary;

use super::chunk::Chunk;
use super::write_options::WriteOptions;
use crate::values::{Result, concat};

pub fn can_write(column: &ColumnDescriptor, values: &dyn Array, options: &WriteOptions) -> bool {
    let is_common = matches!(
        column.physical_type(),
        PhysicalType::INT32 | PhysicalType::INT64 | PhysicalType::DOUBLE | PhysicalType::BYTE_ARRAY
    );
    is_common && options.version == 1 && !values.data_type().is_nested() && !values.data_type().is_null()
}

/// The arrays are in our own types, and have been checked against the column's.
pub fn write<'a>(
    column: &ColumnDescPtr,
    arrays: impl IntoIterator<Item = &'a ArrayRef>,
    options: &WriteOptions,
) -> Result<Chunk> {
    let array = concat(arrays)?;
    let present = array.nulls().map_or_else(|| BooleanBuffer::new_set(array.len()), |nulls| nulls.inner().clone());
    let cells = Cells::new(&array, column.physical_type())?;
    let dictionary = if options.dictionary { Dictionary::of(&cells, options.dictionary_bytes())? } else { None };

    let coded = dictionary.as_ref().map_or(0, |found| found.codes.len());
    let bytes = (coded..cells.len()).map(|cell| cells.plain_bytes(cell)).sum::<usize>() + 2 * coded;
    let (mut chunk, mut page) = (ChunkWriter::new(column, options.codec, bytes + bytes / 64)?, Vec::new());
    if let Some(Dictionary { entries, .. }) = &dictionary {
        entries.write_plain(0..entries.len(), &mut page);
        chunk.add_dictionary(&page, entries.len())?;
    }
    let (mut row, mut cell) = (0, 0);
    while row < array.len() {
        let dictionary =
            dictionary.as_ref().filter(|found| cell < found.codes.len() || found.codes.len() == cells.len());
        let rows = present.slice(row, options.page_rows.clamp(1, array.len() - row));
        let wanted = cell..cell + rows.count_set_bits();
        let count = match dictionary {
            Some(dictionary) => dictionary.fitting(wanted.clone(), options.page_bytes),
            None => cells.fitting(wanted.clone(), options.page_bytes),
        };
        let rows = if count < wanted.len() { up_to_cell(&rows, count) } else { rows };
        let taken: Range<usize> = cell..cell + count;

        page.clear();
        if column.max_def_level() > 0 {
            runs::write_levels(&rows, count, &mut page);
        }
        let (encoding, bounds) = match dictionary {
            Some(dictionary) => {
                dictionary.write_codes(taken.clone(), &mut page);
                (Encoding::RLE_DICTIONARY, dictionary.bounds(&cells, taken))
            }
            None => {
                cells.write_plain(taken.clone(), &mut page);
                (Encoding::PLAIN, cells.bounds(taken))
            }
        };
        chunk.add_page(&page, encoding, rows.len(), rows.len() - count, bounds)?;
        (row, cell) = (row + rows.len(), cell + count);
    }
    chunk.finish()
}

/// The rows before the one that holds cell number `cell`.
fn up_to_cell(rows: &BooleanBuffer, cell: usize) -> BooleanBuffer {
    rows.slice(0, rows.set_indices().nth(cell).unwrap_or(rows.len()))
}
