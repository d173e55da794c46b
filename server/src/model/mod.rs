//! Asks models: those of the configured servers, or one that we run ourselves.

mod draft;
mod local;
mod remote;
mod template;
mod thinking;
mod transport;

use std::sync::Arc;

use futures::channel::mpsc;
use futures::future::join_all;
use futures::{FutureExt, Stream, StreamExt, stream};
use shared::wire::{
    ChatEvent, ChatRequest, Failure, FailureKind, ModelChoice, Progress, Reply, Status,
};

use self::draft::Draft;
pub use self::draft::MAX_REPLY_BYTES;
pub use self::local::{COMPANIONS, EPOCH_PREFIX, TRAINING_RECORD, is_hub_name, is_shard};
use self::local::{Current, LOCAL_ID, Local};
pub use self::remote::MAX_RETRIES;
use self::remote::Remote;
pub use self::template::ChatTemplate;
use crate::config::{Config, Endpoint, ModelFlags};
use crate::tools::Tools;

/// Every model that a request may pick. Clones share them.
#[derive(Clone)]
pub struct Models(Arc<Inner>);

pub struct Identity {
    pub name: String,
    /// It differs between models that may answer differently. It may hold an address: never show it.
    pub key: String,
    pub local: bool,
}

struct Inner {
    /// It is the default, if there is one. Otherwise the first remote has the default.
    local: Option<Current>,
    remotes: Vec<Remote>,
}

impl Models {
    /// Reads the config file. Nothing is started or fetched until a model is asked.
    pub fn new(flags: &ModelFlags, tools: Tools) -> anyhow::Result<Self> {
        Self::from_config(Config::load(flags)?, tools)
    }

    pub fn from_config(config: Config, tools: Tools) -> anyhow::Result<Self> {
        let Config { mut endpoints, model, hub, data_dir, .. } = config;
        let runs_here = match &model {
            Some(model) => !prefer(&mut endpoints, model),
            None => endpoints.is_empty(),
        };
        let model = model.as_deref().filter(|model| *model != LOCAL_ID);
        let local = runs_here.then(|| Local::new(model, hub, &data_dir, tools)).transpose()?;
        let remotes = endpoints.into_iter().map(Remote::new).collect::<anyhow::Result<_>>()?;
        Ok(Self(Arc::new(Inner { local: local.map(Current::new), remotes })))
    }

    pub async fn status(&self) -> Status {
        let mut status = Status { version: env!("CARGO_PKG_VERSION").into(), ..Status::default() };
        if let Some(local) = &self.0.local {
            local.latest().describe(&mut status).await;
        }
        let remotes = &self.0.remotes;
        for (remote, models) in
            remotes.iter().zip(join_all(remotes.iter().map(Remote::models)).await)
        {
            match models {
                Ok(models) => status.models.extend(models.iter().map(|name| ModelChoice {
                    id: remote.id_of(name),
                    name: name.clone(),
                    endpoint: remote.endpoint.name.clone(),
                    local: false,
                })),
                Err(failure) => status.notes.push(failure.message),
            }
        }
        status
    }

    /// Which model answers a request that names none. A local one is fetched if need be, and from
    /// then on answers with these weights even if its files change.
    pub async fn identify(
        &self,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Identity, Failure> {
        match (&self.0.local, self.0.remotes.first()) {
            (Some(local), _) => {
                let local = local.pin();
                let (source, prepared) = local.fetch(progress).await?;
                let key = prepared.card.identity_key(&source.key);
                Ok(Identity { name: source.name.clone(), key, local: true })
            }
            (None, Some(remote)) => {
                let name = &remote.models().await?[0];
                let Endpoint { url, max_output_tokens, .. } = &remote.endpoint;
                let key = format!("{url} {name} {max_output_tokens}");
                Ok(Identity { name: remote.id_of(name), key, local: false })
            }
            (None, None) => Err(Failure::new(FailureKind::Refused, "There is no model.")),
        }
    }

    /// Ends with one `Done` or `Failed`. Dropping the stream hangs up on the model server.
    pub fn chat(&self, request: ChatRequest) -> impl Stream<Item = ChatEvent> + Send + use<> {
        let models = self.0.clone();
        let (sender, events) = mpsc::unbounded();
        let work = async move {
            let outcome = models.answer(&request, &mut Draft::new(sender.clone())).await;
            let _ = sender.unbounded_send(outcome.map_or_else(ChatEvent::Failed, ChatEvent::Done));
        };
        // The work runs only while the stream is polled, so no task is left to cancel.
        stream::select(events, work.into_stream().filter_map(|()| async { None })).boxed()
    }

    /// Whether a request that names this model, or none, goes to the one that we run ourselves.
    pub fn runs_here(&self, id: Option<&str>) -> bool {
        self.0.local_for(id).is_some()
    }

    /// Gets now whatever the models would download on first use.
    pub async fn fetch(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<(), Failure> {
        if let Some(local) = &self.0.local {
            local.latest().fetch(progress).await?;
        }
        Ok(())
    }

    /// Whether [`Self::fetch`] has nothing left to get.
    pub async fn is_fetched(&self) -> bool {
        match &self.0.local {
            Some(local) => local.latest().is_fetched().await,
            None => true,
        }
    }

    /// The steps of setting up the local model, whichever request began that.
    pub fn progress(&self) -> impl Stream<Item = Progress> + Send + use<> {
        stream::iter(self.0.local.as_ref().map(|local| local.in_use().progress())).flatten()
    }

    /// Stops whatever was started.
    pub async fn shutdown(&self) {
        if let Some(local) = &self.0.local {
            local.in_use().shutdown().await;
        }
    }
}

impl Inner {
    fn local_for(&self, id: Option<&str>) -> Option<&Current> {
        self.local.as_ref().filter(|_| id.is_none_or(|id| id == LOCAL_ID))
    }

    async fn answer(&self, request: &ChatRequest, draft: &mut Draft) -> Result<Reply, Failure> {
        if request.messages.is_empty() {
            return Err(Failure::new(FailureKind::Refused, "The request has no message."));
        }
        let id = request.model.as_deref();
        if let Some(local) = self.local_for(id) {
            return local.latest().chat(request, draft).await;
        }
        // An id names its endpoint, so that no other is contacted or can fail the request.
        let owns = |remote: &&Remote| id.is_none_or(|id| id.starts_with(&remote.id_of("")));
        let owners = self.remotes.iter().filter(owns);
        if let Some(remote) =
            owners.min_by_key(|remote| id.is_some() && remote.id_of("").is_empty())
        {
            let mut models = remote.models().await?.iter();
            if let Some(model) = models.find(|name| id.is_none_or(|id| id == remote.id_of(name))) {
                return remote.chat(model, request, draft).await;
            }
        }
        let message = "This server does not offer that model. Pick one of those that it lists.";
        Err(Failure::new(FailureKind::Refused, message))
    }
}

/// Makes `model`, a listed name or `endpoint:name`, the default, if an endpoint has it.
fn prefer(endpoints: &mut [Endpoint], model: &str) -> bool {
    let found = endpoints.iter().enumerate().find_map(|(index, endpoint)| {
        let listed = endpoint.models.iter().any(|name| name == model).then_some(model);
        Some((index, listed.or_else(|| model.strip_prefix(&endpoint.name)?.strip_prefix(':'))?))
    });
    let Some((index, name)) = found else { return false };
    endpoints[..=index].rotate_right(1);
    endpoints[0].models.retain(|other| other != name);
    endpoints[0].models.insert(0, name.into());
    true
}
