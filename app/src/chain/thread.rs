//! A worker that holds a `shared::session::Session`. It starts when it is first asked, and again
//! after it was stopped or has crashed.

use std::sync::Arc;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::session::{Inputs, Request};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(js_namespace = adapters)]
extern "C" {
    #[derive(Clone, PartialEq)]
    type Thread;
    #[wasm_bindgen(constructor, catch)]
    fn new() -> Result<Thread, JsValue>;
    #[wasm_bindgen(method)]
    fn ask(this: &Thread, request: &str, progress: JsValue) -> js_sys::Promise;
    #[wasm_bindgen(method)]
    fn stop(this: &Thread, cause: &str);
}

/// What a session is opened with.
pub struct Setup {
    pub inputs: Arc<Inputs>,
    /// The server's JSON, which only the worker needs to read.
    pub analysis: Arc<str>,
}

/// The running worker, and what it has open.
#[derive(Clone, Copy)]
pub struct Worker(StoredValue<Option<(Thread, Arc<Setup>)>, LocalStorage>);

impl Worker {
    pub fn new() -> Self {
        Self(StoredValue::new_local(None))
    }

    pub async fn ask<T: DeserializeOwned>(
        self,
        setup: &Arc<Setup>,
        request: &Request,
        on_progress: impl Fn(String) + 'static,
    ) -> Result<T, String> {
        let (thread, open) = self.0.get_value().unzip();
        let thread = thread.map_or_else(Thread::new, Ok).map_err(crashed)?;
        let is_open = open.is_some_and(|open| Arc::ptr_eq(&open, setup));
        self.0.set_value(Some((thread.clone(), setup.clone())));
        let opening = (!is_open).then(|| (&*setup.inputs, &*setup.analysis));
        let job = serde_json::to_string(&(opening, request)).map_err(|error| error.to_string())?;
        let progress = Closure::<dyn Fn(String)>::new(on_progress).into_js_value();
        // Its own task sees a crash even when this future has been dropped.
        let (sender, reply) = futures::channel::oneshot::channel();
        let asked = JsFuture::from(thread.ask(&job, progress));
        leptos::task::spawn_local(async move {
            let reply = asked.await;
            if reply.is_err() {
                self.0.write_value().take_if(|(running, _)| *running == thread);
            }
            _ = sender.send(reply);
        });
        let reply = reply.await.unwrap_or(Err(JsValue::NULL)).map_err(crashed)?;
        serde_json::from_str(&reply.as_string().unwrap_or_default())
            .map_err(|_| "FSM-SCG has been updated. Reload the page.".to_owned())?
    }

    /// Ends whatever it is doing.
    pub fn stop(self) {
        if let Some((thread, _)) = self.0.write_value().take() {
            thread.stop("it was cancelled");
        }
    }
}

fn crashed(cause: JsValue) -> String {
    let cause = cause.as_string().unwrap_or_else(|| "it could not be started".into());
    format!("The chain's worker stopped ({cause}). Nothing is lost, so try again.")
}
