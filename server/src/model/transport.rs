//! HTTP clients, and response bodies read within bounds.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use futures::{Stream, TryStreamExt};
use reqwest::{ClientBuilder, Response, Url};
use tokio::io::AsyncReadExt;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};
use tokio_util::io::StreamReader;

use super::MAX_REPLY_BYTES;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// One event or one JSON body. A whole reply fits even if JSON escapes every character.
pub const MAX_MESSAGE_BYTES: usize = 8 * MAX_REPLY_BYTES;

/// A client for one server. A proxy is never used to reach this machine.
pub fn client_for(url: &Url) -> ClientBuilder {
    let builder = crate::tools::http_client().connect_timeout(CONNECT_TIMEOUT);
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_here = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    if is_here { builder.no_proxy() } else { builder }
}

pub fn lines(response: Response) -> impl Stream<Item = Result<String, LinesCodecError>> + Unpin {
    FramedRead::new(reader(response), LinesCodec::new_with_max_length(MAX_MESSAGE_BYTES))
}

/// As much of the body as arrives, up to the limit.
pub async fn text(response: Response) -> String {
    let mut bytes = Vec::new();
    let _ = reader(response).take(MAX_MESSAGE_BYTES as u64).read_to_end(&mut bytes).await;
    String::from_utf8_lossy(&bytes).into_owned()
}

fn reader(response: Response) -> impl tokio::io::AsyncRead + Unpin {
    StreamReader::new(response.bytes_stream().map_err(io::Error::other))
}

/// The innermost cause, such as "Connection refused". Unlike the outer ones it holds no URL.
pub fn cause(error: reqwest::Error) -> String {
    anyhow::Error::from(error.without_url()).root_cause().to_string()
}
