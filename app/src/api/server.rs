//! Whether the server is there, what it lets this browser do, and who the browser says it is.

use std::{sync::OnceLock, time::Duration};

use gloo_net::http::Method;
use leptos::{prelude::*, task::spawn_local};
use shared::wire::{Access, Failure, FailureKind, Status, header};

use super::call::{Call, read};
use crate::{share::address, shell::Kept, task::sleep};

#[derive(Clone, Copy)]
pub struct Server {
    /// Absent until the server has answered.
    pub status: RwSignal<Option<Result<Status, Failure>>>,
    /// Absent while there is no server.
    pub access: Memo<Option<Access>>,
    /// It is there, and this browser may use its model, its tools and its store.
    pub is_usable: Memo<bool>,
    /// Words on each request that waits for its turn.
    pub waits: RwSignal<Vec<String>>,
    /// Whether the dialog for the access code is open.
    pub joining: RwSignal<bool>,
    /// What the teacher sees in the queue.
    pub name: Kept,
    /// The access code, or the teacher's key.
    pub code: Kept,
    id: Kept,
    is_anonymous: bool,
}

/// The page's root calls this first, so that the signals last as long as the page.
pub fn server() -> Server {
    static SERVER: OnceLock<Server> = OnceLock::new();
    *SERVER.get_or_init(Server::new)
}

impl Server {
    fn new() -> Self {
        let status = RwSignal::new(None::<Result<Status, Failure>>);
        let access = Memo::new(move |_| Some(status.read().as_ref()?.as_ref().ok()?.access));
        Self {
            status,
            access,
            is_usable: Memo::new(move |_| access.get() >= Some(Access::Student)),
            waits: RwSignal::default(),
            joining: RwSignal::default(),
            name: Kept::new("student-name"),
            // One host may serve several classes, each under a path of its own.
            code: Kept::new(&format!("code.{}", address::base())),
            id: Kept::new("client-id"),
            // Another site frames an embed, and must not borrow what this browser may do.
            is_anonymous: address::is_embed(),
        }
    }

    pub(super) fn headers(self) -> Vec<(&'static str, String)> {
        if self.is_anonymous {
            return Vec::new();
        }
        if self.id.get().is_empty() {
            self.id.set(&format!("{:016x}", (js_sys::Math::random() * 2f64.powi(53)) as u64));
        }
        vec![
            (header::ACCESS_CODE, self.code.get()),
            (header::CLIENT_ID, self.id.get()),
            (header::CLIENT_NAME, js_sys::encode_uri_component(&self.name.get()).into()),
        ]
    }

    pub fn refresh(self) {
        spawn_local(Box::pin(self.ask_status()));
    }

    pub async fn ask_status(self) {
        let code = self.code.get();
        let status = status_with(if self.is_anonymous { "" } else { &code }).await;
        if self.code.get() != code {
            return self.refresh();
        }
        // A code that has lapsed would count as a guess each time that it was sent.
        if status.as_ref().is_ok_and(|it| it.access == Access::Visitor) && !self.is_anonymous {
            self.code.set("");
        }
        if self.status.read_untracked().as_ref() != Some(&status) {
            self.status.set(Some(status));
        }
    }

    /// Keeps the code if it gives the access that is `wanted`. A teacher stays a teacher.
    pub async fn join(self, code: &str, wanted: Access) -> Result<(), Failure> {
        let status = status_with(code).await?;
        if status.access < wanted {
            let message = match wanted {
                Access::Teacher => "That is not this server's teacher key.",
                _ => "That is not this server's access code. Ask your teacher for the current one.",
            };
            return Err(Failure::new(FailureKind::Locked, message));
        }
        if self.access.get_untracked() <= Some(status.access) {
            self.code.set(code);
            self.status.set(Some(Ok(status)));
        }
        Ok(())
    }

    /// Whether a code was given before the dialog closed.
    pub(super) async fn ask_for_code(self) -> bool {
        let refused = self.code.get();
        self.joining.set(true);
        while self.joining.get_untracked() {
            sleep(Duration::from_millis(200)).await;
        }
        ![refused, String::new()].contains(&self.code.get())
    }
}

async fn status_with(code: &str) -> Result<Status, Failure> {
    let call = Call::new(Method::GET, "api/status".into());
    read(&call.with(header::ACCESS_CODE, code).text().await?)
}
