//! Makes `DateTimeImmutable` objects by copying one, which skips PHP's parser and its zone lookup.

use ext_php_rs::boxed::ZBox;
use ext_php_rs::types::{ZendObject, Zval};

use crate::values::calendar::{Date, MICROS_PER_SECOND, SECONDS_PER_DAY};

#[repr(C)]
struct Moment {
    year: i64,
    month: i64,
    day: i64,
    second_of_day: i64,
    microsecond: i64,
    timestamp: i64,
}

unsafe extern "C" {
    fn flow_datetime_like(template: *const ZendObject, moment: &Moment) -> *mut ZendObject;
    fn flow_is_datetime(object: *const ZendObject) -> bool;
}

pub struct Template<'a> {
    object: &'a ZendObject,
    offset_seconds: i64,
}

impl<'a> Template<'a> {
    /// The object's zone must always have this offset.
    pub fn new(object: &'a ZendObject, offset_seconds: i32) -> Option<Self> {
        // SAFETY: the function checks the class before it looks further into the live object.
        unsafe { flow_is_datetime(object) }.then_some(Self { object, offset_seconds: offset_seconds.into() })
    }

    pub fn at(&self, micros: i64) -> Zval {
        let timestamp = micros.div_euclid(MICROS_PER_SECOND);
        let local = timestamp + self.offset_seconds;
        let Date { year, month, day } = Date::from_days(local.div_euclid(SECONDS_PER_DAY));
        let (second_of_day, microsecond) = (local.rem_euclid(SECONDS_PER_DAY), micros.rem_euclid(MICROS_PER_SECOND));
        let moment = Moment { year, month: month.into(), day: day.into(), second_of_day, microsecond, timestamp };
        // SAFETY: `new` checked the template, and the copy comes with one reference, which the box takes over.
        super::to_php::object(unsafe { ZBox::from_raw(flow_datetime_like(self.object, &moment)) })
    }
}
