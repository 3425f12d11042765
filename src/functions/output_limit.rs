//! A kernel that makes text gives up once it has made too much, so that its caller can come back with fewer rows.

use std::cell::Cell;

/// For a caller that sets none, and takes giving up for any other decline.
const DEFAULT_BYTES: usize = 16 << 20;

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(DEFAULT_BYTES) };
    static IS_EXCEEDED: Cell<bool> = const { Cell::new(false) };
}

/// Also says whether a kernel gave up because its result would be more than `bytes`.
pub fn with_output_limit<T>(bytes: usize, evaluate: impl FnOnce() -> T) -> (T, bool) {
    BYTES.set(bytes);
    IS_EXCEEDED.set(false);
    let result = evaluate();
    BYTES.set(DEFAULT_BYTES);
    (result, IS_EXCEEDED.get())
}

#[derive(Clone, Copy)]
pub struct OutputLimit(usize);

impl OutputLimit {
    pub const NONE: Self = Self(usize::MAX);

    pub fn current() -> Self {
        Self(BYTES.get())
    }

    #[inline]
    pub fn check(self, bytes: usize) -> Option<()> {
        if bytes > self.0 {
            IS_EXCEEDED.set(true);
            return None;
        }
        Some(())
    }
}
