use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::ZendHashTable;

use super::budget::Budget;
use super::convert::{exception, guarded, parse};
use super::to_php;
use crate::formats::archive;
use crate::pipeline::read_ahead::ReadAhead;
use crate::values::ByteString;

#[php_class]
#[php(name = "Flow\\Native\\Archive")]
pub struct Archive(ReadAhead);

#[php_impl]
impl Archive {
    pub fn open(format: &str, path: BinarySlice<u8>, version: &str) -> PhpResult<Option<Archive>> {
        guarded(|| {
            let opened = archive::Archive::open(format, ByteString(path.to_vec()).as_path(), parse(version)?);
            Ok(opened.ok().map(|archive| Self(ReadAhead::new(archive))))
        })
    }

    pub fn read_ahead(&self, threads: usize, budget: &Budget, place: usize) -> PhpResult<bool> {
        guarded(|| self.0.start(threads, &budget.shared, place).map_err(exception))
    }

    pub fn read(&self) -> PhpResult<Option<ZBox<ZendHashTable>>> {
        guarded(|| {
            Ok(self.0.next().map(|piece| {
                to_php::list([to_php::string(&piece.bytes), to_php::integer(piece.position as i64)].into_iter())
            }))
        })
    }
}
