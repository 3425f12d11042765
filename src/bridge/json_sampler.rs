use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;

use super::convert::{guarded, parse};
use crate::formats::json::Sampler;

#[php_class]
#[php(name = "Flow\\Native\\JsonSampler")]
pub struct JsonSampler(Sampler);

#[php_impl]
impl JsonSampler {
    pub fn start(limits: &str) -> PhpResult<JsonSampler> {
        parse(limits).map(Sampler::new).map(Self)
    }

    pub fn begin(&mut self, file: &str) -> PhpResult<()> {
        parse(file).map(|file| self.0.begin(file))
    }

    pub fn add(&mut self, bytes: BinarySlice<u8>) -> Option<bool> {
        guarded(|| self.0.add(&bytes))
    }

    pub fn rows(&self) -> usize {
        self.0.rows
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    pub fn places(&self) -> String {
        guarded(|| self.0.places().to_string())
    }
}
