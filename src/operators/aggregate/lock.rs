use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic while it was held has already failed the run.
pub fn lock<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
