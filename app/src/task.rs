//! Waiting, and work that ends with the effect or the view that started it.

use std::time::Duration;

use futures::future::{AbortHandle, Abortable, LocalBoxFuture};
use leptos::{prelude::*, task::spawn_local};

pub async fn sleep(duration: Duration) {
    let (wake, woken) = futures::channel::oneshot::channel();
    set_timeout(move || _ = wake.send(()), duration);
    _ = woken.await;
}

/// The work is dropped when the effect around this call runs again, or its view goes.
pub fn spawn_until_cleanup(work: LocalBoxFuture<'static, ()>) {
    let (handle, registration) = AbortHandle::new_pair();
    spawn_local(async { _ = Abortable::new(work, registration).await });
    on_cleanup(move || handle.abort());
}
