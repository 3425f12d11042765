//! Arrow arrays to physical values in PHP.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, BinaryViewArray, BooleanArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::ffi::{IS_DOUBLE, IS_FALSE, IS_LONG, IS_TRUE, zend_value};
use ext_php_rs::flags::ZvalTypeFlags;
use ext_php_rs::types::{ArrayKey, ZendHashTable, ZendObject, ZendStr, Zval};

use crate::values::{decimal, parse};

unsafe extern "C" {
    safe fn flow_list_for(length: u32) -> *mut ZendHashTable;
    safe fn flow_is_over_memory_limit() -> bool;
}

const FULL: &str = "a PHP array takes any value";

#[inline(always)]
pub fn integer(value: i64) -> Zval {
    made(zend_value { lval: value }, IS_LONG)
}

#[inline(always)]
pub fn boolean(value: bool) -> Zval {
    made(zend_value { lval: 0 }, if value { IS_TRUE } else { IS_FALSE })
}

#[inline(always)]
pub fn string(bytes: &[u8]) -> Zval {
    // PHP shares the shortest strings, and they must not be counted.
    if bytes.len() <= 1 {
        let mut zval = Zval::new();
        zval.set_zend_string(ZendStr::new(bytes, false));
        return zval;
    }
    made(zend_value { str_: ZendStr::new(bytes, false).into_raw() }, ZvalTypeFlags::StringEx.bits())
}

#[inline(always)]
pub fn array(table: ZBox<ZendHashTable>) -> Zval {
    made(zend_value { arr: table.into_raw() }, ZvalTypeFlags::ArrayEx.bits())
}

#[inline(always)]
pub fn object(object: ZBox<ZendObject>) -> Zval {
    made(zend_value { obj: object.into_raw() }, ZvalTypeFlags::ObjectEx.bits())
}

pub fn list(values: impl ExactSizeIterator<Item = Zval>) -> ZBox<ZendHashTable> {
    let length = values.len() as u32;
    if length == 0 {
        return ZendHashTable::new();
    }
    // SAFETY: the list is new, and nobody else has it.
    let mut table = unsafe { ZBox::from_raw(flow_list_for(length)) };
    for (count, value) in (1..=length).zip(values) {
        // SAFETY: the list is packed and has room for `length` values. The counts take in only those that are written.
        unsafe { table.__bindgen_anon_1.arPacked.add(count as usize - 1).write(value) };
        (table.nNumUsed, table.nNumOfElements, table.nNextFreeElement) = (count, count, count.into());
        watch_memory(count as usize);
    }
    table
}

pub fn map<'a>(entries: impl Iterator<Item = (&'a [u8], Zval)>) -> ZBox<ZendHashTable> {
    let mut table = ZendHashTable::new();
    for (count, (key, value)) in entries.enumerate() {
        watch_memory(count);
        insert_named(&mut table, key, value);
    }
    table
}

pub fn strings(strings: &[Vec<u8>]) -> Zval {
    array(list(strings.iter().map(|bytes| string(bytes))))
}

/// Some builds of PHP put off their fatal error until we return, and kill the process if we allocate on.
#[inline(always)]
fn watch_memory(count: usize) {
    assert!(count % 256 < 255 || !flow_is_over_memory_limit(), "PHP's memory_limit is exhausted");
}

/// The crate's setters call into Zend to free the old value, which a new zval does not have.
#[inline(always)]
fn made(value: zend_value, type_info: u32) -> Zval {
    let mut zval = Zval::new();
    zval.value = value;
    zval.u1.type_info = type_info;
    zval
}

/// Reads the values of one array, whose type it looks at only once.
pub struct Reader<'a> {
    nulls: Option<NullBuffer>,
    values: Values<'a>,
}

enum Values<'a> {
    Null,
    Booleans(&'a BooleanArray),
    Integers(&'a [i64]),
    Days(&'a [i32]),
    Floats(&'a [f64]),
    Decimals(&'a [i128], i8, Vec<u8>),
    Strings(&'a BinaryViewArray),
    Lists(&'a [i32], Box<Reader<'a>>),
    Maps(&'a [i32], &'a ArrayRef, Box<Reader<'a>>),
    Structures(Vec<Reader<'a>>),
}

impl<'a> Reader<'a> {
    pub fn new(array: &'a ArrayRef) -> Self {
        let values = match array.data_type() {
            DataType::Null => Values::Null,
            DataType::Boolean => Values::Booleans(array.as_boolean()),
            DataType::Int64 => Values::Integers(array.as_primitive::<Int64Type>().values()),
            DataType::Int32 => Values::Days(array.as_primitive::<Int32Type>().values()),
            DataType::Float64 => Values::Floats(array.as_primitive::<Float64Type>().values()),
            &DataType::Decimal128(_, scale) => {
                Values::Decimals(array.as_primitive::<Decimal128Type>().values(), scale, vec![])
            }
            DataType::List(_) => {
                let lists = array.as_list::<i32>();
                Values::Lists(lists.offsets(), Box::new(Self::new(lists.values())))
            }
            DataType::Map(..) => {
                let maps = array.as_map();
                Values::Maps(maps.offsets(), maps.keys(), Box::new(Self::new(maps.values())))
            }
            DataType::Struct(_) => Values::Structures(array.as_struct().columns().iter().map(Self::new).collect()),
            _ => Values::Strings(array.as_binary_view()),
        };
        Self { nulls: array.nulls().cloned(), values }
    }

    #[inline]
    pub fn value(&mut self, row: usize) -> Zval {
        if self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
            return Zval::null();
        }
        let entries = |offsets: &[i32]| offsets[row] as usize..offsets[row + 1] as usize;
        match &mut self.values {
            Values::Null => Zval::null(),
            Values::Booleans(values) => boolean(values.value(row)),
            Values::Integers(values) => integer(values[row]),
            Values::Days(values) => integer(values[row].into()),
            Values::Floats(values) => made(zend_value { dval: values[row] }, IS_DOUBLE),
            Values::Decimals(units, scale, text) => {
                text.clear();
                decimal::write(units[row], *scale, text);
                string(text)
            }
            Values::Strings(values) => string(values.value(row)),
            Values::Lists(offsets, elements) => array(list(entries(offsets).map(|entry| elements.value(entry)))),
            Values::Maps(offsets, keys, values) => {
                let mut table = ZendHashTable::new();
                entries(offsets).for_each(|entry| insert(&mut table, keys, entry, values.value(entry)));
                array(table)
            }
            Values::Structures(fields) => array(list(fields.iter_mut().map(|field| field.value(row)))),
        }
    }
}

fn insert(table: &mut ZendHashTable, keys: &ArrayRef, entry: usize, value: Zval) {
    match keys.as_binary_view_opt() {
        Some(strings) => insert_named(table, strings.value(entry), value),
        None => table.insert_at_index(keys.as_primitive::<Int64Type>().value(entry), value).expect(FULL),
    }
}

fn insert_named(table: &mut ZendHashTable, key: &[u8], value: Zval) {
    // PHP keeps a key such as "1" as an integer, and would never find it otherwise.
    let inserted = match parse::integer(key).filter(|&number| number != i64::MIN) {
        Some(number) => table.insert_at_index(number, value),
        None => table.insert(ArrayKey::ZendString(&ZendStr::new(key, false)), value),
    };
    inserted.expect(FULL);
}
