//! Spark 2, and later ones in their legacy mode, count the days before 15 October 1582 in the Julian calendar.
//! Parquet and PHP are Gregorian throughout, so such a value is moved to the day with the same date.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{ArrowTimestampType, Date32Type, TimestampMicrosecondType, TimestampMillisecondType};
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field as ArrowField, TimeUnit};
use parquet::basic::Type as PhysicalType;
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::ColumnDescriptor;

use super::hints::note;
use crate::formats::columnar::zone_names;
use crate::values::calendar::MICROS_PER_DAY;

/// Field metadata, with one of the two values below.
const KEY: &str = "flow.legacy_calendar";
const BY_DAY: &str = "by day";
/// Spark has also moved the times before 1900, by the difference between two Java histories of its zone.
const BY_ZONE: &str = "by zone";

/// In days since 1970.
const FIRST_GREGORIAN_DAY: i64 = -141_427;
const FIRST_DAY_OF_1900: i64 = -25_567;
const JULIAN_MARCH_OF_YEAR_0: i64 = -719_470;

/// Which columns of a file are in that calendar.
pub struct LegacyCalendar {
    int96: bool,
    others: bool,
    is_zoned: bool,
}

impl LegacyCalendar {
    pub fn of(file: &FileMetaData) -> Self {
        let version = note(file, "org.apache.spark.version").and_then(|version| {
            let mut numbers = version.split('.').map(str::parse::<u32>);
            Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
        });
        let is_legacy = |key, since| note(file, key).is_some() || version.is_some_and(|version| version < since);
        Self {
            int96: is_legacy("org.apache.spark.legacyINT96", (3, 1)),
            others: is_legacy("org.apache.spark.legacyDateTime", (3, 0)),
            is_zoned: note(file, "org.apache.spark.timeZone").and_then(zone_names::usual).is_some(),
        }
    }

    /// The metadata for the field of a `column` that needs rebasing.
    pub fn mark(&self, column: &ColumnDescriptor, plain: &DataType) -> Option<(&'static str, &'static str)> {
        let instants = (KEY, if self.is_zoned { BY_ZONE } else { BY_DAY });
        match plain {
            _ if column.physical_type() == PhysicalType::INT96 => self.int96.then_some(instants),
            // Spark never rebases a timestamp without a zone.
            DataType::Timestamp(_, Some(_)) => self.others.then_some(instants),
            DataType::Date32 => self.others.then_some((KEY, BY_DAY)),
            _ => None,
        }
    }
}

pub fn is_legacy(field: &ArrowField) -> bool {
    field.metadata().get(KEY).is_some()
}

/// The values of a `field` that is not nested, in the Gregorian calendar. The error is as in "it holds ...".
pub fn rebase(array: &ArrayRef, field: &ArrowField) -> Result<ArrayRef, &'static str> {
    let Some(mode) = field.metadata().get(KEY) else { return Ok(array.clone()) };
    let by_zone = *mode == *BY_ZONE;
    match array.data_type() {
        DataType::Date32 => {
            let days = array.as_primitive::<Date32Type>();
            Ok(Arc::new(days.unary::<_, Date32Type>(|day| day.saturating_add(shift(day.into()) as i32))))
        }
        DataType::Timestamp(TimeUnit::Millisecond, _) => {
            instants::<TimestampMillisecondType>(array, MICROS_PER_DAY / 1000, by_zone)
        }
        DataType::Timestamp(TimeUnit::Microsecond, _) => {
            instants::<TimestampMicrosecondType>(array, MICROS_PER_DAY, by_zone)
        }
        _ => Ok(array.clone()),
    }
}

fn instants<T: ArrowTimestampType>(array: &ArrayRef, per_day: i64, by_zone: bool) -> Result<ArrayRef, &'static str> {
    let rebased = array.as_primitive::<T>().try_unary::<_, T, _>(|ticks| match ticks.div_euclid(per_day) {
        ..FIRST_DAY_OF_1900 if by_zone => Err(
            "a time before 1900 in Spark's legacy calendar and a local zone, which only Spark can convert; its rebase \
             mode CORRECTED writes the usual calendar",
        ),
        day => Ok(ticks.saturating_add(shift(day) * per_day)),
    })?;
    Ok(Arc::new(rebased.with_data_type(array.data_type().clone())))
}

/// The days to add. A leap day that only the Julian calendar has becomes 1 March, as in Spark.
fn shift(day: i64) -> i64 {
    if day >= FIRST_GREGORIAN_DAY {
        return 0;
    }
    // Of years that start in March, so that a leap day is the last of its century.
    let century = (day - JULIAN_MARCH_OF_YEAR_0).div_euclid(36_525);
    2 - century + century.div_euclid(4)
}
