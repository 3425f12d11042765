//! The allocator keeps freed memory, since fresh pages are slow to touch. It returns them to the system only in the
//! course of later allocations, or when told to. Its options stay as they are: other threads read them without a lock.

use super::prefault::Prefaulting;

#[global_allocator]
static ALLOCATOR: Prefaulting<mimalloc::MiMalloc> = Prefaulting(mimalloc::MiMalloc);

// SAFETY: any thread may call these at any time. They touch only its own pages, and free ones that they first claim.
unsafe extern "C" {
    safe fn mi_thread_init();
    safe fn mi_collect(force: bool);
}

/// Makes the calling thread's empty pages free for any thread, and for [`release`].
pub fn share_empty_pages() {
    mi_collect(false);
}

/// The bytes of the process that are in memory, where the system tells.
pub fn resident() -> Option<usize> {
    let pages: usize = std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse().ok()?;
    // SAFETY: it only reads a setting.
    Some(pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize)
}

/// Returns all free pages to the system.
pub fn release() {
    // Collecting does nothing on a thread that has never allocated.
    mi_thread_init();
    mi_collect(true);
}
