//! Follows a model on disk, so that one that is trained again is not served stale.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Local;

pub struct Current {
    local: Mutex<Arc<Local>>,
    pinned: AtomicBool,
}

impl Current {
    pub fn new(local: Local) -> Self {
        Self { local: Mutex::new(Arc::new(local)), pinned: AtomicBool::new(false) }
    }

    /// The model as its files are now. The one that it replaces ends with its last reply.
    pub fn latest(&self) -> Arc<Local> {
        let mut local = self.lock();
        if !self.pinned.load(Ordering::Relaxed)
            && let Some(successor) = local.successor()
        {
            *local = Arc::new(successor);
        }
        local.clone()
    }

    /// The latest model, which is kept from now on.
    pub fn pin(&self) -> Arc<Local> {
        self.latest();
        self.pinned.store(true, Ordering::Relaxed);
        self.in_use()
    }

    pub fn in_use(&self) -> Arc<Local> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Local>> {
        self.local.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::config::HubAccess;
    use crate::tools::Tools;

    #[test]
    fn a_folder_is_followed_while_it_is_whole_and_until_it_is_pinned() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        for name in ["config.json", "tokenizer.json", "model.safetensors"] {
            write(name, "1");
        }
        let (path, tools) = (folder.path(), Tools::locate().unwrap());
        let current =
            Current::new(Local::new(path.to_str(), HubAccess::default(), path, tools).unwrap());
        let key = || current.latest().wanted.key.clone();
        let first = key();
        assert!(Arc::ptr_eq(&current.latest(), &current.latest()));

        fs::remove_file(path.join("config.json")).unwrap();
        write("model.safetensors", "22");
        assert_eq!(key(), first);
        write("config.json", "1");
        let second = key();
        assert_ne!(second, first);

        current.pin();
        write("model.safetensors", "333");
        assert_eq!(key(), second);
    }
}
