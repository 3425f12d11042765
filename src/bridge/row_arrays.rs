//! One PHP array for each row. Each starts as a copy of a template, so no key is hashed, and its values are
//! written straight into their slots.

use ext_php_rs::boxed::ZBox;
use ext_php_rs::types::{ZendHashTable, Zval};

use super::from_php::{self, PACKED};
use super::to_php::{self, Reader};

unsafe extern "C" {
    fn flow_array_like(template: &ZendHashTable) -> *mut ZendHashTable;
}

/// Where the values of one column come from.
pub enum Values<'a> {
    Native(Reader<'a>),
    Php(Box<dyn Iterator<Item = &'a Zval> + 'a>),
}

/// `None` unless the template holds one null for each column.
pub fn build(template: &ZendHashTable, mut columns: Vec<Values>, rows: usize) -> Option<ZBox<ZendHashTable>> {
    if template.len() != columns.len() || !from_php::values(template).all(Zval::is_null) {
        return None;
    }
    Some(to_php::list((0..rows).map(|row| {
        // SAFETY: the template holds only nulls, and its copy belongs to nobody else.
        let mut array = unsafe { ZBox::from_raw(flow_array_like(template)) };
        for (slot, column) in null_slots(&mut array).zip(&mut columns) {
            let value = match column {
                Values::Native(reader) => reader.value(row),
                Values::Php(values) => values.next().map_or_else(Zval::null, Zval::shallow_clone),
            };
            // The slot takes the value over. The rest of it links it into the table.
            let value = std::mem::ManuallyDrop::new(value);
            (slot.value, slot.u1) = (value.value, value.u1);
        }
        to_php::array(array)
    })))
}

/// Holes are undefined, not null, so they are left out.
fn null_slots(array: &mut ZendHashTable) -> impl Iterator<Item = &mut Zval> {
    // SAFETY: the flag says which of the two views of the data is in use, and `nNumUsed` slots of it are initialised.
    let slots = (0..array.nNumUsed as usize).map(|position| unsafe {
        match array.u.flags & PACKED {
            0 => &mut (*array.__bindgen_anon_1.arData.add(position)).val,
            _ => &mut *array.__bindgen_anon_1.arPacked.add(position),
        }
    });
    // SAFETY: every view of this union is plain bits.
    slots.filter(|slot| unsafe { slot.u1.type_info } == ext_php_rs::ffi::IS_NULL)
}
