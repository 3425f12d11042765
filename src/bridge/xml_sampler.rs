use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;

use super::convert::{guarded, parse};
use crate::formats::xml;

#[php_class]
#[php(name = "Flow\\Native\\XmlSampler")]
pub struct XmlSampler;

#[php_impl]
impl XmlSampler {
    pub fn sample(request: &str, bytes: BinarySlice<u8>) -> PhpResult<Option<String>> {
        let request = parse(request)?;
        Ok(guarded(|| xml::sample(&request, &bytes).map(|found| found.to_string())))
    }
}
