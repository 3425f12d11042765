//! The text format of PostgreSQL's COPY.

use super::cells::Cells;
use crate::functions::Zone;
use crate::functions::date_format::DateFormat;
use crate::values::calendar::{MICROS_PER_DAY, MICROS_PER_SECOND};
use crate::values::{Batch, Type};

/// Years 1 to 9999.
const PLAIN_DAYS: std::ops::Range<i64> = -719_162..2_932_897;

/// `None` leaves the batch to PHP: it has a nested column, a time or a year that SQL spells differently.
pub fn render(batch: &Batch, types: &[Type]) -> Option<Vec<u8>> {
    let format = |letters: &[u8]| DateFormat::new(letters, Zone::default());
    let (date, whole, mut precise) = (format(b"Y-m-d")?, format(b"Y-m-d H:i:s+00")?, format(b"Y-m-d H:i:s.u+00")?);
    let columns = batch.columns.iter().zip(types).map(|(array, ty)| {
        let cells =
            Cells::of(array, ty, if *ty == Type::Date { &date } else { &whole }).filter(|_| *ty != Type::Time)?;
        Some((cells, array.logical_nulls(), *ty == Type::Binary))
    });
    let mut columns = columns.collect::<Option<Vec<_>>>().filter(|columns| !columns.is_empty())?;

    let mut out = Vec::with_capacity(batch.rows * 12 * columns.len());
    for row in 0..batch.rows {
        for (cells, nulls, is_binary) in &mut columns {
            match cells {
                _ if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) => out.extend_from_slice(b"\\N"),
                Cells::Dates(days, _) if !PLAIN_DAYS.contains(&days[row].into()) => return None,
                Cells::Datetimes(micros, _) if !PLAIN_DAYS.contains(&micros[row].div_euclid(MICROS_PER_DAY)) => {
                    return None;
                }
                Cells::Datetimes(micros, _) if micros[row] % MICROS_PER_SECOND != 0 => {
                    precise.write_datetime(micros[row], &mut out)
                }
                Cells::Strings(values) if *is_binary => {
                    out.extend_from_slice(b"\\\\x");
                    out.extend(values.value(row).iter().flat_map(|&byte| crate::values::digits::hex(byte)));
                }
                Cells::Strings(values) => escape(values.value(row), &mut out),
                _ => cells.write(row, &mut out),
            }
            out.push(b'\t');
        }
        out.pop();
        out.push(b'\n');
    }
    Some(out)
}

fn escape(text: &[u8], out: &mut Vec<u8>) {
    if text.iter().fold(true, |plain, &byte| plain & (byte >= b' ') & (byte != b'\\')) {
        return out.extend_from_slice(text);
    }
    for byte in text {
        out.extend_from_slice(match byte {
            b'\\' => b"\\\\",
            b'\t' => b"\\t",
            b'\n' => b"\\n",
            b'\r' => b"\\r",
            0 => b"\\000",
            _ => std::slice::from_ref(byte),
        });
    }
}
