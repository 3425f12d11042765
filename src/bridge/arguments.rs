//! Checks what a script passes to the classes that it may use alone. The library checks its own arguments.

use std::ffi::{CString, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, Zval};
use ext_php_rs::zend::ce;

use super::from_php;
use crate::values::{Field, Type};

unsafe extern "C" {
    fn php_check_open_basedir_ex(path: *const c_char, warn: c_int) -> c_int;
}

pub fn refusal(message: String) -> PhpException {
    PhpException::new(message, 0, ce::value_error())
}

/// Absolute, so that it outlasts a `chdir()`.
pub fn local_path(path: &[u8]) -> PhpResult<PathBuf> {
    let path = Path::new(OsStr::from_bytes(path));
    let text = path.to_string_lossy();
    if text.is_empty() || text.contains('\0') {
        return Err(refusal("A path cannot be empty or hold a NUL byte.".into()));
    }
    if let Some((scheme, _)) = text.split_once("://").filter(|(scheme, _)| !scheme.contains('/')) {
        return Err(refusal(format!("This class takes local paths only. Use the library for {scheme}://.")));
    }
    match path.is_absolute() {
        true => Ok(path.into()),
        false => std::path::absolute(path).map_err(|cause| format!("Cannot find \"{text}\": {cause}.").into()),
    }
}

/// Holds the extension to the bounds that PHP's own functions have.
pub fn is_allowed(path: &Path) -> bool {
    // SAFETY: this is PHP's thread and the text ends in NUL. Without a warning, no PHP code is called.
    CString::new(path.as_os_str().as_bytes())
        .is_ok_and(|text| unsafe { php_check_open_basedir_ex(text.as_ptr(), 0) } == 0)
}

pub fn forbidden(path: &Path) -> PhpException {
    PhpException::from_message(format!("Cannot use \"{}\": it is outside open_basedir.", path.display()))
}

pub fn bytes(value: &Zval) -> Option<Vec<u8>> {
    Some(value.dereference().zend_str()?.as_bytes().to_vec())
}

pub fn list<T>(value: &Zval, item: impl Fn(&Zval) -> Option<T>) -> Option<Vec<T>> {
    from_php::values(value.dereference().array()?).map(|value| item(value.dereference())).collect()
}

/// Keys that PHP has turned into integers are text again.
pub fn by_name(table: &ZendHashTable) -> impl Iterator<Item = (Vec<u8>, &Zval)> {
    let name = |key: Zval| key.long().map_or_else(|| bytes(&key).unwrap_or_default(), |key| key.to_string().into());
    from_php::entries(table).map(move |(key, value)| (name(key), value.dereference()))
}

pub fn type_named(name: &str) -> PhpResult<Type> {
    Type::from_name(name).ok_or_else(|| {
        refusal(format!(
            "There is no type \"{name}\". Use boolean, integer, float, decimal(10,2), string, binary, json, uuid, date, \
             datetime, time, list<T>, map<string, T> or structure{{name: T}}."
        ))
    })
}

/// From the names of columns to those of their types.
pub fn schema(table: &ZendHashTable) -> PhpResult<Vec<Field>> {
    let field = |(name, ty): (Vec<u8>, &Zval)| match (String::from_utf8(name), ty.str()) {
        (Ok(name), Some(ty)) => Ok(Field::nullable(name, type_named(ty)?)),
        _ => Err(refusal("A schema maps names in UTF-8 to types, as in ['id' => 'integer'].".into())),
    };
    by_name(table).map(field).collect()
}

pub struct Options<'a>(Vec<(Vec<u8>, &'a Zval)>);

impl<'a> Options<'a> {
    pub fn new(given: Option<&'a ZendHashTable>, known: &[&str]) -> PhpResult<Self> {
        let given: Vec<_> = given.into_iter().flat_map(by_name).collect();
        match given.iter().find(|(name, _)| !known.iter().any(|known| known.as_bytes() == name)) {
            Some((name, _)) => {
                Err(refusal(format!("There is no option \"{}\". Use {}.", name.escape_ascii(), known.join(", "))))
            }
            None => Ok(Self(given)),
        }
    }

    /// `read` gives `None` for a value that is not what is `expected`.
    pub fn get<T>(&self, name: &str, expected: &str, read: impl Fn(&'a Zval) -> Option<T>) -> PhpResult<Option<T>> {
        let value = self.0.iter().find(|(given, value)| given == name.as_bytes() && !value.is_null());
        let misfit = || refusal(format!("The option \"{name}\" must be {expected}."));
        value.map(|(_, value)| read(value).ok_or_else(misfit)).transpose()
    }

    pub fn flag(&self, name: &str, default: bool) -> PhpResult<bool> {
        Ok(self.get(name, "true or false", Zval::bool)?.unwrap_or(default))
    }

    pub fn strings(&self, name: &str) -> PhpResult<Option<Vec<Vec<u8>>>> {
        self.get(name, "a list of strings", |value| list(value, bytes))
    }
}
