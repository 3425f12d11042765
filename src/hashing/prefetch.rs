/// How many rows ahead a loop asks for the memory that it will need.
pub const AHEAD: usize = 24;

/// A table of this size stays in a core's cache, so asking ahead would only cost time.
pub const CACHED_BYTES: usize = 128 << 10;

/// Starts loading an item, so that a loop over a table larger than the cache does not wait for each in turn.
#[inline(always)]
pub fn prefetch<T>(items: *const T, index: usize) {
    // SAFETY: a prefetch is only a hint, and cannot fault on any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(items.wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}
