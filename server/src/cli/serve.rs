//! `fsm-scg serve`: runs the page and its backend until it is told to stop.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Context;
use axum::serve::ListenerExt;
use futures::StreamExt;
use reqwest::Url;
use tokio::net::TcpListener;

use super::Outcome;
use super::progress::Meter;
use crate::analysis::Analyzer;
use crate::config::ModelFlags;
use crate::http::{self, Site};
use crate::model::Models;
use crate::tools::Tools;

const DEFAULT_PORT: u16 = 8080;
/// How many ports from the default on are tried.
const PORT_TRIES: u16 = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The address to listen on; 0.0.0.0 lets everyone on the network use the app and its models
    #[arg(long, default_value = "127.0.0.1")]
    host: String,

    /// 0 takes any free port [default: 8080, or the next that is free]
    #[arg(long)]
    port: Option<u16>,

    /// The address at which people reach this server through a proxy or a host name
    #[arg(long, value_name = "URL", value_parser = web_address)]
    public_url: Option<Url>,

    #[command(flatten)]
    models: ModelFlags,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let Arguments { host, port, public_url, models } = arguments;
    let tools = Tools::locate()?;
    let models = Models::new(&models, tools.clone())?;
    let analyzer = Analyzer::new(tools);
    // Before the URL is printed, so that whoever reads it can already stop us cleanly.
    let stopped = super::stop_signal()?;
    let listener = listen(&host, port).await?;
    let mut address = listener.local_addr()?;
    let is_loopback = address.ip().is_loopback();
    if !is_loopback {
        eprintln!("Everyone who can reach {address} can use this server and its models.");
    }
    if address.ip().is_unspecified() {
        address = SocketAddr::new(Ipv4Addr::LOCALHOST.into(), address.port());
    }
    if let Some(url) = &public_url {
        eprintln!("Also answering as {url}");
    }
    if let Some(note) = http::missing_page_note() {
        eprintln!("{note}");
    }
    println!("http://{address}/");

    let site = Site { host, is_loopback, public_url };
    let router = http::router(site, models.clone(), analyzer.clone());
    // Tokens are small and should not wait for one another.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    // Open replies are not waited for: a model may take minutes.
    tokio::select! {
        served = axum::serve(listener, router) => served?,
        never = set_up(&models, &analyzer) => match never {},
        () = stopped => {}
    }
    models.shutdown().await;
    Ok(Outcome::Fine)
}

/// Warms the analysers, and shows on stderr what they and the local model have to install.
async fn set_up(models: &Models, analyzer: &Analyzer) -> Infallible {
    let meter = Meter::default();
    let warm = async {
        if let Err(failure) = analyzer.warm(&|step| meter.say(step)).await {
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
    url.ok_or("it must start with https:// or http://")
}
