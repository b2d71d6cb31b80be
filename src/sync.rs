//! Sharing state between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes a lock, even a poisoned one: the panic that poisoned it has been reported already.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
