//! What the extractors and the loaders share. The library makes one from the options that it has planned, and gives
//! it to a pipeline. A script makes one for a file.

use std::path::PathBuf;

use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, Zval};

use super::arguments::{self, Options, forbidden, is_allowed, local_path, refusal};
use super::convert::{exception, guarded, parse};
use super::rows::Rows;
use super::to_php;
use crate::formats::FormatOptions;
use crate::standalone::{Extractor, Loader, csv};
use crate::values::{Batch, Field, Result};

pub enum Handle<File> {
    Planned(FormatOptions),
    Open(File),
    Closed,
}

impl<File> Handle<File> {
    pub fn planned(options: &str) -> PhpResult<Self> {
        guarded(|| parse(options).map(Self::Planned))
    }

    pub fn open(path: &[u8], open: impl FnOnce(PathBuf) -> Result<File>) -> PhpResult<Self> {
        let path = local_path(path)?;
        if !is_allowed(&path) {
            return Err(forbidden(&path));
        }
        guarded(|| open(path).map(Self::Open).map_err(exception))
    }

    pub fn options(&self) -> Option<FormatOptions> {
        if let Self::Planned(options) = self { Some(options.clone()) } else { None }
    }

    /// It stays closed unless `work` succeeds, so that nothing goes on after a gap.
    fn with_file<T>(&mut self, work: impl FnOnce(&mut File) -> Result<T>) -> PhpResult<T> {
        let mut file = self.take()?;
        let outcome = guarded(|| work(&mut file)).map_err(exception)?;
        *self = Self::Open(file);
        Ok(outcome)
    }

    fn take(&mut self) -> PhpResult<File> {
        match std::mem::replace(self, Self::Closed) {
            Self::Open(file) => Ok(file),
            _ => Err(PhpException::from_message("The file is closed, by close() or by an earlier failure.".into())),
        }
    }
}

impl Handle<Extractor> {
    pub fn schema(&mut self) -> PhpResult<ZBox<ZendHashTable>> {
        self.with_file(|Extractor { fields, .. }| {
            Ok(to_php::map(
                fields.iter().map(|field| (field.name.as_bytes(), to_php::string(field.ty.name().as_bytes()))),
            ))
        })
    }

    pub fn read(&mut self) -> PhpResult<Option<Rows>> {
        let is_empty = |batch: &Result<Batch>| batch.as_ref().is_ok_and(|batch| batch.rows == 0);
        Ok(self.with_file(|file| file.batches.find(|batch| !is_empty(batch)).transpose())?.map(Rows))
    }
}

impl Handle<Loader> {
    pub fn write(&mut self, rows: &Rows) -> PhpResult<()> {
        self.with_file(|loader| loader.write(&rows.0))
    }

    pub fn close(&mut self) -> PhpResult<()> {
        let loader = self.take()?;
        guarded(|| loader.close()).map_err(exception)
    }
}

pub fn columns(options: &Options) -> PhpResult<Option<Vec<String>>> {
    let is_distinct = |names: &Vec<String>| foldhash::HashSet::from_iter(names).len() == names.len();
    options.get("columns", "a list of distinct names", |names| arguments::list(names, Zval::string).filter(is_distinct))
}

pub fn csv_settings(options: &Options, fields: &[Field]) -> PhpResult<csv::Settings> {
    if let Some(Field { name, ty, .. }) = fields.iter().find(|field| field.ty.storage().is_nested()) {
        return Err(refusal(format!("A CSV cell cannot hold \"{name}\", which is {}. Use json.", ty.name())));
    }
    let byte = |name| {
        options.get(name, "one byte, and no line break", |value| match arguments::bytes(value)?[..] {
            [byte] if byte != b'\n' && byte != b'\r' => Some(byte),
            _ => None,
        })
    };
    let settings = csv::Settings {
        separator: byte("separator")?,
        enclosure: byte("enclosure")?.unwrap_or(b'"'),
        has_header: options.flag("header", true)?,
        verbatim: options.flag("verbatim", false)?,
    };
    match settings.dialect().separator == settings.enclosure {
        true => Err(refusal("The separator and the enclosure must differ.".into())),
        false => Ok(settings),
    }
}
