use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;

use super::convert::{as_paths, guarded};
use crate::pipeline::sync::sync_all;

#[php_class]
#[php(name = "Flow\\Native\\Disk")]
pub struct Disk;

#[php_impl]
impl Disk {
    pub fn sync(paths: Vec<BinarySlice<u8>>) -> Vec<Option<String>> {
        guarded(|| {
            sync_all(&as_paths(&paths))
                .into_iter()
                .map(|outcome| outcome.err().map(|cause| cause.to_string()))
                .collect()
        })
    }
}
