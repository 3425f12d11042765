//! A kernel that makes text gives up once it has made too much, so that its caller can come back with fewer rows.

#[derive(Clone, Copy)]
pub struct OutputLimit(usize);

impl OutputLimit {
    pub const NONE: Self = Self(usize::MAX);

    pub fn current() -> Self {
        Self(1 << 30)
    }

    #[inline]
    pub fn check(self, bytes: usize) -> Option<()> {
        (bytes <= self.0).then_some(())
    }
}
