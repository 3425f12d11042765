//! The first touch of each page is a fault, which together take a fifth of a short join or sort. One call that maps
//! all the pages of a buffer costs about half as much.

use std::alloc::{GlobalAlloc, Layout};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Those of the columns of a batch. A larger buffer is often room that is never filled.
const SIZES: RangeInclusive<usize> = 2 * STEP..=2 << 20;
const STEP: usize = 16 << 10;

/// Whether each step of the address space has been mapped, so that memory in use again costs no call. A wrong
/// answer, after a release or for an address 2 GiB away, only leaves the pages to their faults.
static MAPPED: [AtomicBool; 1 << 17] = [const { AtomicBool::new(false) }; 1 << 17];

pub struct Prefaulting<Inner>(pub Inner);

// SAFETY: every block comes from the inner allocator and goes back to it with its layout. Mapping changes no content.
unsafe impl<Inner: GlobalAlloc> GlobalAlloc for Prefaulting<Inner> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that the inner allocator needs, here and below.
        let start = unsafe { self.0.alloc(layout) };
        if SIZES.contains(&layout.size()) {
            map(start, layout.size());
        }
        start
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { self.0.dealloc(start, layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above, and a block that is not null has that many bytes.
        unsafe {
            if !SIZES.contains(&layout.size()) {
                return self.0.alloc_zeroed(layout);
            }
            let start = self.alloc(layout);
            if !start.is_null() {
                start.write_bytes(0, layout.size());
            }
            start
        }
    }

    #[inline]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above, and the new block is another one, and the larger.
        unsafe {
            // One that grows by little may stay in its place.
            if layout.size() < *SIZES.start() || size < layout.size() + layout.size() / 4 {
                return self.0.realloc(old, layout, size);
            }
            let start = self.0.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !start.is_null() {
                map(start, layout.size());
                start.copy_from_nonoverlapping(old, layout.size());
                self.0.dealloc(old, layout);
            }
            start
        }
    }
}

#[inline(never)]
fn map(start: *mut u8, bytes: usize) {
    let steps = start.addr().div_ceil(STEP)..(start.addr() + bytes) / STEP;
    let steps = steps.map(|step| &MAPPED[step % MAPPED.len()]);
    if start.is_null() || steps.clone().all(|is_mapped| is_mapped.load(Relaxed)) {
        return;
    }
    steps.for_each(|is_mapped| is_mapped.store(true, Relaxed));
    #[cfg(target_os = "linux")]
    {
        let skipped = start.align_offset(4096);
        // SAFETY: the range is ours, and its content stays. Where the call is refused, the pages fault as usual.
        unsafe { libc::madvise(start.add(skipped).cast(), bytes - skipped, libc::MADV_POPULATE_WRITE) };
    }
}
