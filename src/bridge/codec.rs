use std::io;

use ext_php_rs::binary::Binary;
use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;

use super::convert::guarded;
use crate::formats::codec;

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

    pub fn update(&mut self, bytes: BinarySlice<u8>) -> PhpResult<Binary<u8>> {
        guarded(|| self.0.update(&bytes).map(Binary::new).map_err(failure))
    }

    pub fn finish(&mut self) -> PhpResult<Binary<u8>> {
        guarded(|| self.0.finish().map(Binary::new).map_err(failure))
    }
}
