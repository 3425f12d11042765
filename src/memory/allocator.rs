//! The allocator keeps freed memory for a while, since fresh pages are slow to touch.

use std::ffi::{c_int, c_long};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc's `mi_option_purge_delay`, in milliseconds.
const PURGE_DELAY: c_int = 15;

/// Under such a budget, the size of the process matters more than its speed.
const SMALL_BUDGET: usize = 256 << 20;

unsafe extern "C" {
    safe fn mi_option_set(option: c_int, value: c_long);
}

pub fn suit_budget(bytes: usize) {
    mi_option_set(PURGE_DELAY, if bytes < SMALL_BUDGET { 0 } else { 1000 });
}
