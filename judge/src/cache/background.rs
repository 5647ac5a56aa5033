//! The lock that a process holds while it fills the cache in the background.

use std::fs::{File, TryLockError};
use std::time::Duration;

use super::Cache;

/// The background process of an earlier call, which slows this one's runs as another job would.
pub struct Background(File);

impl Background {
    /// Gives `None` unless one is at work.
    pub fn find(cache: &Cache) -> Option<Self> {
        cache.background_lock().ok().map(Self).filter(Self::is_at_work)
    }

    /// Waits until it has ended, or the caller `gives_up`.
    pub fn wait(&self, gives_up: impl Fn() -> bool) {
        while self.is_at_work() && !gives_up() {
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn is_at_work(&self) -> bool {
        let attempt = self.0.try_lock_shared();
        let _ = self.0.unlock();
        matches!(attempt, Err(TryLockError::WouldBlock))
    }
}
