use std::sync::Arc;

use ext_php_rs::prelude::*;

use crate::memory::{self, Reservation};

/// What the pipelines of one query share.
#[php_class]
#[php(name = "Flow\\Native\\Budget")]
pub struct Budget {
    pub(super) shared: Arc<memory::Budget>,
    in_php: Reservation,
}

#[php_impl]
impl Budget {
    pub fn of(bytes: usize) -> Budget {
        let shared = memory::Budget::new(bytes);
        Self { in_php: shared.reservation(), shared }
    }

    pub fn hold_in_php(&mut self, bytes: usize) {
        self.in_php.set(bytes);
    }

    pub fn kept(&self) -> usize {
        self.shared.kept() - self.in_php.bytes()
    }

    pub fn used(&self) -> usize {
        self.shared.used() - self.in_php.bytes()
    }
}
