use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use ext_php_rs::binary::Binary;
use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, Zval};
use foldhash::HashSet;

use super::arguments::{self, Options, forbidden, is_allowed, local_path, refusal};
use super::convert::{exception, guarded, on_workers};
use super::to_php;
use crate::listing::{Entry, Pattern, Value, Walk};
use crate::store::{LocalDisk, on_disk};
use crate::values::Error;

#[php_class]
#[php(name = "Flow\\Native\\Listing")]
pub struct Listing {
    walk: Walk,
    threads: usize,
}

#[php_impl]
impl Listing {
    pub fn __construct(pattern: BinarySlice<u8>, options: Option<&ZendHashTable>) -> PhpResult<Self> {
        guarded(|| {
            let options = Options::new(options, &["extensions", "signature", "threads"])?;
            let extensions = options.strings("extensions")?.unwrap_or_default();
            let signature = options.get("signature", "a string", arguments::bytes)?;
            let threads = options.get("threads", "a count", |count| usize::try_from(count.long()?).ok())?;
            let path = local_path(&pattern)?;
            // Under open_basedir, a signature could tell what the target of a link starts with.
            if signature.is_some() && !is_allowed(Path::new("/")) {
                return Err(refusal("The option \"signature\" cannot be used under open_basedir.".into()));
            }
            let pattern = Pattern::parse(path.as_os_str().as_bytes(), &LocalDisk, &extensions, signature);
            is_allowed(on_disk(&pattern.root)).then_some(()).ok_or_else(|| forbidden(&path))?;
            Ok(Self { walk: Walk::new(pattern, Box::new(LocalDisk)), threads: threads.unwrap_or(0) })
        })
    }

    pub fn files(&mut self, partitions: Option<&ZendHashTable>) -> PhpResult<ZBox<ZendHashTable>> {
        guarded(|| {
            let wanted = partitions.into_iter().flat_map(arguments::by_name).map(wanted_values);
            let wanted = wanted.collect::<PhpResult<Vec<_>>>()?;
            let passes = |entry: &Entry, is_file: bool| {
                wanted.iter().all(|(column, values)| match entry.partitions.get(column) {
                    Some(value) => values.contains(value),
                    None => !is_file || values.contains(&None),
                })
            };
            self.walk.start();
            while !self.walk.level.is_empty() {
                self.walk.level.retain(|directory| passes(directory, false));
                let paths: Vec<_> = self.walk.level.iter().map(|directory| directory.path.clone()).collect();
                let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
                for (path, outcome) in paths.iter().zip(self.read_anew(&paths)?) {
                    outcome.map_err(|cause| exception(Error::io("list", on_disk(path), &cause)))?;
                }
                self.walk.descend();
            }
            let files = self.walk.files();
            let is_unknown = |column: &[u8]| files.iter().all(|file| file.partitions.get(column).is_none());
            if let Some((column, _)) = wanted.iter().find(|(column, _)| !files.is_empty() && is_unknown(column)) {
                return Err(refusal(format!("No file has a partition \"{}\".", String::from_utf8_lossy(column))));
            }
            Ok(by_path(files.into_iter().filter(|file| passes(file, true))))
        })
    }

    pub fn root(&self) -> Binary<u8> {
        Binary::new(self.walk.pattern.root.clone())
    }

    pub fn start(&mut self) {
        self.walk.start();
    }

    pub fn level(&self) -> ZBox<ZendHashTable> {
        guarded(|| to_php::list(self.walk.level.iter().map(|directory| to_php::string(&directory.path))))
    }

    pub fn distinct(&self, columns: Vec<BinarySlice<u8>>) -> ZBox<ZendHashTable> {
        guarded(|| {
            let mut seen = HashSet::default();
            by_path(self.walk.level.iter().filter(|directory| seen.insert(values_of(directory, &columns))))
        })
    }

    pub fn keep(&mut self, columns: Vec<BinarySlice<u8>>, directories: Vec<BinarySlice<u8>>) {
        guarded(|| {
            let paths: HashSet<&[u8]> = directories.iter().map(|path| **path).collect();
            let named = self.walk.level.iter().filter(|directory| paths.contains(&directory.path[..]));
            let kept: HashSet<_> = named.map(|directory| values_of(directory, &columns)).collect();
            self.walk.level.retain(|directory| kept.contains(&values_of(directory, &columns)));
        })
    }

    pub fn read(&mut self, directories: Vec<BinarySlice<u8>>) -> PhpResult<ZBox<ZendHashTable>> {
        guarded(|| {
            let paths: Vec<&[u8]> = directories.iter().map(|path| **path).collect();
            let outcomes = self.read_anew(&paths)?;
            let names = paths.iter().zip(outcomes).map(|(path, outcome)| match (outcome, self.walk.contents(path)) {
                (Err(cause), _) => to_php::string(cause.to_string().as_bytes()),
                (Ok(()), found) => {
                    let names = found.map_or([&[][..]; 2], |found| [&found.files, &found.directories]);
                    to_php::array(to_php::list(names.into_iter().map(to_php::strings)))
                }
            });
            Ok(to_php::list(names))
        })
    }

    pub fn descend(&mut self) -> bool {
        guarded(|| self.walk.descend());
        !self.walk.level.is_empty()
    }

    pub fn found(&self) -> ZBox<ZendHashTable> {
        guarded(|| by_path(self.walk.files().into_iter()))
    }
}

impl Listing {
    fn read_anew(&mut self, directories: &[&[u8]]) -> PhpResult<Vec<io::Result<()>>> {
        if let Some(outside) = directories.iter().map(|path| on_disk(path)).find(|path| !is_allowed(path)) {
            return Err(forbidden(outside));
        }
        on_workers(directories.len(), self.threads, || self.walk.read(directories))
    }
}

fn wanted_values((column, given): (Vec<u8>, &Zval)) -> PhpResult<(Vec<u8>, HashSet<Value>)> {
    let value = |value: &Zval| match value.long() {
        Some(number) => Some(Some(number.to_string().into_bytes())),
        None if value.is_null() => Some(None),
        None => arguments::bytes(value).map(Some),
    };
    match arguments::list(given, value).or_else(|| Some(vec![value(given)?])) {
        Some(values) => Ok((column, values.into_iter().collect())),
        None => Err(refusal(format!(
            "The partition \"{}\" must be a string, an integer, null or a list of those.",
            String::from_utf8_lossy(&column)
        ))),
    }
}

fn values_of(entry: &Entry, columns: &[BinarySlice<u8>]) -> Vec<Value> {
    columns.iter().map(|column| entry.partitions.get(column).cloned().flatten()).collect()
}

/// The partition values of each. The files of one directory share an array.
fn by_path<'a>(entries: impl Iterator<Item = &'a Entry>) -> ZBox<ZendHashTable> {
    let mut last: Option<(&Entry, Zval)> = None;
    to_php::map(entries.map(|entry| {
        last.take_if(|(other, _)| !Arc::ptr_eq(&other.partitions, &entry.partitions));
        let values = entry.partitions.0.iter();
        let values =
            values.map(|(column, value)| (&column[..], value.as_deref().map_or_else(Zval::null, to_php::string)));
        (&entry.path[..], last.get_or_insert_with(|| (entry, to_php::array(to_php::map(values)))).1.shallow_clone())
    }))
}
