use std::io;

use ext_php_rs::binary::Binary;
use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;
use ext_php_rs::types::Zval;

use super::convert::{guarded, on_workers};
use super::to_php;
use crate::formats::{codec, encoding};

/// What counts as one item of work for the workers.
const ITEM_BYTES: usize = 32 << 10;

#[php_class]
#[php(name = "Flow\\Native\\Codec")]
pub struct Codec(codec::Codec);

fn failure(cause: io::Error) -> PhpException {
    PhpException::from_message(cause.to_string())
}

#[php_impl]
impl Codec {
    pub fn start(format: &str, compress: bool) -> PhpResult<Codec> {
        guarded(|| codec::Codec::new(format, compress).map(Self).map_err(failure))
    }

    pub fn update(&mut self, bytes: BinarySlice<u8>, threads: usize) -> PhpResult<Binary<u8>> {
        let bytes: &[u8] = &bytes;
        let items = if threads != 1 && matches!(self.0, codec::Codec::Gzip(_)) { bytes.len() / ITEM_BYTES } else { 0 };
        guarded(|| on_workers(items, threads, || Ok(self.0.update(bytes)))?.map(Binary::new).map_err(failure))
    }

    pub fn finish(&mut self) -> PhpResult<Binary<u8>> {
        guarded(|| self.0.finish().map(Binary::new).map_err(failure))
    }

    pub fn decode(encoding: &str, bytes: BinarySlice<u8>) -> PhpResult<Zval> {
        guarded(|| {
            Ok(encoding::decode(encoding, &bytes).map_or_else(Zval::null, |text| to_php::string(text.as_bytes())))
        })
    }
}
