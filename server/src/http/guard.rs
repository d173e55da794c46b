//! Refuses other sites' requests: a page elsewhere must not spend the user's key or CPU.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use reqwest::Url;

use super::error::ApiError;
use super::{App, Site};

impl Site {
    /// An unknown name may be another site's, pointed at this machine. An address cannot be.
    fn answers_to(&self, name: &str) -> bool {
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if self.public_url.as_ref().and_then(Url::host_str) == Some(name) => true,
            Ok(address) => address.is_loopback() || !self.is_loopback(),
            Err(_) => name == "localhost" || name.eq_ignore_ascii_case(&self.host),
        }
    }

    fn check(&self, headers: &HeaderMap, is_api: bool) -> Result<(), &'static str> {
        let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let own = asked_url(headers)
            .filter(|own| own.host_str().is_some_and(|name| self.answers_to(name)))
            .ok_or("This server does not answer to that name. To allow it, give --public-url.")?;
        let is_ours = |origin: Url| {
            std::iter::once(&own).chain(&self.public_url).any(|url| url.origin() == origin.origin())
        };
        let is_foreign = match header(ORIGIN.as_str()) {
            Some(origin) => !Url::parse(origin).is_ok_and(is_ours),
            // A link from elsewhere may open the page, but nothing from elsewhere may call the API.
            None => is_api && matches!(header("sec-fetch-site"), Some("cross-site" | "same-site")),
        };
        if is_foreign {
            return Err(
                "Requests from other sites are refused. Behind a proxy, give --public-url.",
            );
        }
        Ok(())
    }
}

/// The name and port by which the request came.
pub fn asked_url(headers: &HeaderMap) -> Option<Url> {
    Url::parse(&format!("http://{}", headers.get(HOST)?.to_str().ok()?)).ok()
}

pub async fn refuse_other_sites(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Response {
    match app.site.check(request.headers(), request.uri().path().starts_with("/api/")) {
        Ok(()) => next.run(request).await,
        Err(reason) => ApiError::refused(StatusCode::FORBIDDEN, reason).into_response(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_network_addresses_work_and_unknown_names_do_not() {
        let site = Site { host: "0.0.0.0".into(), bound: ([0; 4], 8080).into(), public_url: None };
        let allows = |host: &str| {
            let origin = format!("http://{host}").parse().unwrap();
            let headers = HeaderMap::from_iter([(HOST, host.parse().unwrap()), (ORIGIN, origin)]);
            site.check(&headers, true).is_ok()
        };
        assert!(allows("192.0.2.7:8080") && allows("[2001:db8::7]:8080") && allows("localhost"));
        assert!(!allows("other.example:8080"));
    }
}
