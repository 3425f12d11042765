use std::sync::Arc;

use ext_php_rs::prelude::*;

use super::column::Column;
use super::convert::guarded;
use crate::hashing;

#[php_class]
#[php(name = "Flow\\Native\\KeyFilter")]
pub struct KeyFilter(pub Arc<hashing::KeyFilter>);

#[php_impl]
impl KeyFilter {
    pub fn of(parts: Vec<&Column>) -> PhpResult<KeyFilter> {
        let parts: Vec<_> = parts.iter().map(|part| part.0.clone()).collect();
        guarded(|| Ok(Self(Arc::new(hashing::KeyFilter::of(&parts)))))
    }

    pub fn select(&self, keys: &Column) -> PhpResult<Vec<u32>> {
        guarded(|| Ok(self.0.select(&keys.0)))
    }
}
