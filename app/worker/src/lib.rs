//! The page's worker: it holds one [`Session`], and answers requests in JSON.
#![cfg(target_arch = "wasm32")]

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::json;
use shared::recover::recover;
use shared::session::{Inputs, Request, Session};
use shared::wire::Analysis;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = adapters)]
extern "C" {
    fn progress(json: &str);
}

/// A request, after what to open if that has changed: the inputs and their analysis as JSON.
type Job = (Option<(Inputs, String)>, Request);

thread_local! {
    static SESSION: RefCell<Result<Session, String>> = const { RefCell::new(Err(String::new())) };
}

/// Throws when the job cannot be read.
#[wasm_bindgen]
pub fn answer(job: &str) -> Result<String, JsError> {
    console_error_panic_hook::set_once();
    let (opening, request): Job = serde_json::from_str(job)
        .map_err(|_| JsError::new("it is newer than this page, which needs a reload"))?;
    if let (Some((inputs, analysis)), Request::Recover) = (&opening, &request) {
        return Ok(json!(read(analysis).map(|it| recover(&it, &inputs.source))).to_string());
    }
    if let Some((inputs, analysis)) = opening {
        SESSION.set(read(&analysis).and_then(|analysis| Session::open(inputs, analysis)));
    }
    Ok(SESSION.with_borrow_mut(|session| match session {
        Ok(session) => session.answer(request, &|it| progress(&json!(it).to_string())),
        Err(why) => json!({ "Err": why }).to_string(),
    }))
}

/// A long expression nests deeper than the reader usually allows.
fn read(analysis: &str) -> Result<Analysis, String> {
    let mut reader = serde_json::Deserializer::from_str(analysis);
    reader.disable_recursion_limit();
    Analysis::deserialize(&mut reader)
        .map_err(|_| "This address did not answer as `fsm-scg serve` does.".into())
}
