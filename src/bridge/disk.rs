use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;

use crate::pipeline::sync::sync_all;

#[php_class]
#[php(name = "Flow\\Native\\Disk")]
pub struct Disk;

#[php_impl]
impl Disk {
    pub fn sync(paths: Vec<BinarySlice<u8>>) -> Vec<Option<String>> {
        let paths: Vec<_> = paths.iter().map(|path| Path::new(OsStr::from_bytes(path))).collect();
        sync_all(&paths).into_iter().map(|outcome| outcome.err().map(|cause| cause.to_string())).collect()
    }
}
