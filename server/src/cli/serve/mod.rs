//! `fsm-scg serve`: runs the page and its backend until it is told to stop.

mod welcome;

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::num::NonZero;

use anyhow::{Context, ensure};
use axum::serve::ListenerExt;
use futures::StreamExt;
use reqwest::Url;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use shared::wire::{TokenSettings, Tokens};
use tokio::net::TcpListener;

use super::Outcome;
use super::progress::Meter;
use crate::analysis::{Analyzer, Cache, Limits, MAX_CACHE_BYTES};
use crate::config::{Config, ModelFlags};
use crate::http::{self, AccessCode, App, Door, Site, code_letters, is_plain};
use crate::model::Models;
use crate::queue::{DEFAULT_PARALLEL_CHATS, MIN_PARALLEL_ANALYSES, PARALLEL_PROOFS, Queues};
use crate::store::{self, Store};
use crate::tools::Tools;

const DEFAULT_PORT: u16 = 8080;
/// How many ports from the default on are tried.
const PORT_TRIES: u16 = 20;
const MIN_CODE_LETTERS: usize = 6;
/// Longer, since the right key passes however many guesses came before it.
const MIN_KEY_LETTERS: usize = 16;
/// Not a flag: other users of the machine can read those.
const KEY_VARIABLE: &str = "FSM_SCG_TEACHER_KEY";
/// Each connection is one, and a shell's usual 256 or 1,024 are too few for a lecture hall.
const OPEN_FILES: u64 = 10_240;

#[derive(clap::Args)]
pub struct Arguments {
    /// The address to listen on; 0.0.0.0 lets in everyone on the network who has the access code
    #[arg(long, default_value = "127.0.0.1")]
    host: String,

    /// 0 takes any free port [default: 8080, or the next that is free]
    #[arg(long)]
    port: Option<u16>,

    /// The address at which people reach this server through a proxy or a host name
    #[arg(long, value_name = "URL", value_parser = web_address)]
    public_url: Option<Url>,

    /// The code that lets a student in [default: a generated one, and none on plain loopback]
    #[arg(long, value_name = "CODE", env = "FSM_SCG_ACCESS_CODE", hide_env_values = true)]
    access_code: Option<String>,

    /// Replace the generated access code and teacher's key, which otherwise stay across restarts
    #[arg(long)]
    new_codes: bool,

    /// Refuse chats once this many tokens are spent; the teacher's page can change it
    #[arg(long, value_name = "TOKENS")]
    token_cap: Option<u64>,

    /// How many chats go to the configured model servers at once; the others wait
    #[arg(long, value_name = "COUNT", default_value_t = DEFAULT_PARALLEL_CHATS)]
    parallel_chats: NonZero<u16>,

    /// How large the store of short links may grow
    #[arg(long, value_name = "MIB", default_value_t = store::DEFAULT_MAX_MIB)]
    store_mib: u32,

    /// Start solc and Slither on first use instead of at once, which saves memory until then
    #[arg(long)]
    lazy_tools: bool,

    #[command(flatten)]
    models: ModelFlags,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let tools = Tools::locate()?;
    let config = Config::load(&arguments.models)?;
    let store = Store::open(&config.data_dir, u64::from(arguments.store_mib) << 20)?;
    let token_cap = arguments.token_cap.or(config.token_cap);
    let models = Models::from_config(config, tools.clone())?;
    let parallel_analyses = Limits::default().parallel_jobs.max(MIN_PARALLEL_ANALYSES);
    // The queues decide who runs. A proof compiles its source too, and must not hold up an analysis.
    let parallel_jobs = parallel_analyses + PARALLEL_PROOFS;
    let limits = Limits { parallel_jobs, parallel_proofs: PARALLEL_PROOFS, ..Limits::default() };
    let analyzer = Analyzer::with_limits(tools, limits);
    allow_many_connections();
    // Before the URL is printed, so that whoever reads it can already stop us cleanly.
    let stopped = super::stop_signal()?;
    let listener = listen(&arguments.host, arguments.port).await?;
    let site = Site {
        host: arguments.host.clone(),
        bound: listener.local_addr()?,
        public_url: arguments.public_url.clone(),
    };
    let (code, teacher_key) = codes(&arguments, &site, &store).await?;
    welcome::print(&site, code.as_ref(), &teacher_key);
    if token_cap.is_some() {
        store.set_tokens(TokenSettings { cap: token_cap, reset: false }).await?;
    }
    if let Tokens { spent, cap: Some(cap) } = store.tokens().await? {
        eprintln!("{spent} tokens are spent, of a cap of {cap}.");
    }
    if let Some(note) = http::missing_page_note() {
        eprintln!("{note}");
    }
    println!("{}", site.own_url());

    let router = http::router(App {
        site,
        door: Door::new(code, teacher_key),
        store,
        models: models.clone(),
        analyzer: analyzer.clone(),
        cache: Cache::new(MAX_CACHE_BYTES),
        queues: Queues::new(arguments.parallel_chats.get().into(), parallel_analyses),
        link_reader: Default::default(),
    });
    // Tokens are small and should not wait for one another.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let service = router.into_make_service_with_connect_info::<SocketAddr>();
    // Open replies are not waited for: a model may take minutes.
    tokio::select! {
        served = axum::serve(listener, service) => served?,
        never = set_up(&models, (!arguments.lazy_tools).then_some(&analyzer)) => match never {},
        () = stopped => {}
    }
    models.shutdown().await;
    Ok(Outcome::Fine)
}

/// The access code, if one is needed, and the teacher's key.
async fn codes(
    arguments: &Arguments,
    site: &Site,
    store: &Store,
) -> anyhow::Result<(Option<AccessCode>, String)> {
    let code = chosen(arguments.access_code.clone(), MIN_CODE_LETTERS).context("--access-code")?;
    let key = chosen(std::env::var(KEY_VARIABLE).ok(), MIN_KEY_LETTERS).context(KEY_VARIABLE)?;
    let generated = store.secrets(arguments.new_codes).await?;
    let key = key.unwrap_or(generated.teacher_key);
    let is_private = site.is_loopback() && site.public_url.is_none();
    let code = match code {
        Some(text) => {
            let is_key = code_letters(text.as_bytes()) == code_letters(key.as_bytes());
            ensure!(!is_key, "the access code must differ from the teacher's key");
            Some(AccessCode { text, is_chosen: true })
        }
        None if is_private => None,
        None => Some(AccessCode { text: generated.access_code, is_chosen: false }),
    };
    Ok((code, key))
}

/// An empty variable is one that is not set.
fn chosen(code: Option<String>, letters: usize) -> anyhow::Result<Option<String>> {
    let Some(code) = code.as_deref().map(str::trim).filter(|code| !code.is_empty()) else {
        return Ok(None);
    };
    ensure!(
        is_plain(code) && code_letters(code.as_bytes()).len() >= letters,
        "it takes at least {letters} ASCII letters or digits, and nothing else but - and _"
    );
    Ok(Some(code.into()))
}

fn allow_many_connections() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(OPEN_FILES).min(OPEN_FILES);
    if current.is_some_and(|current| current < wanted) {
        // Where this fails, further connections wait to be accepted.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

/// Warms the analysers, and shows on stderr what they and the local model have to install.
async fn set_up(models: &Models, analyzer: Option<&Analyzer>) -> Infallible {
    let meter = Meter::default();
    let warm = async {
        if let Some(analyzer) = analyzer
            && let Err(failure) = analyzer.warm(&|step| meter.say(step)).await
        {
            meter.say(failure);
        }
    };
    tokio::join!(warm, models.progress().for_each(|step| async { meter.show(step) }));
    std::future::pending().await
}

async fn listen(host: &str, wanted: Option<u16>) -> anyhow::Result<TcpListener> {
    let mut port = wanted.unwrap_or(DEFAULT_PORT);
    loop {
        let may_move = wanted.is_none() && port < DEFAULT_PORT + PORT_TRIES;
        match TcpListener::bind((host.trim_matches(['[', ']']), port)).await {
            Err(error) if error.kind() == ErrorKind::AddrInUse && may_move => {
                eprintln!("Port {port} is taken.");
                port += 1;
            }
            bound => return bound.with_context(|| format!("cannot listen on {host} port {port}")),
        }
    }
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("it must start with https:// or http://")?;
    // Links are built on it.
    let has_more =
        url.query().is_some() || url.fragment().is_some() || url.authority().contains('@');
    if has_more {
        return Err("it must hold only a host, a port and a path");
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}
