//! Who is asking, and what their code allows. An address grants nothing: a proxy's is everyone's.

use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, StatusCode};
use hashlink::LruCache;
use percent_encoding::percent_decode;
use sha2::{Digest, Sha256};
use shared::wire::{Access, header};

use super::error::ApiError;
use super::preview::one_line;
use crate::queue::{
    ADDRESS_GUESS_RATE, Busy, CLIENT_GUESS_RATE, Client, Limiter, MAX_REMEMBERED, NEWCOMER_RATE,
    REQUEST_RATE, Student, UPLOAD_RATE,
};

const ID_LENGTHS: std::ops::RangeInclusive<usize> = 8..=64;
const MAX_NAME_CHARACTERS: usize = 40;
const PROXY_HEADERS: [&str; 4] = ["forwarded", "x-forwarded-for", "x-real-ip", "via"];

#[derive(Clone)]
pub struct AccessCode {
    pub text: String,
    /// A person chose it, so it may be short enough to guess.
    pub is_chosen: bool,
}

pub struct Door {
    /// Absent where only this machine can connect.
    pub code: Option<AccessCode>,
    teacher_key: String,
    counts: Mutex<Counts>,
}

struct Counts {
    /// The client ids that have been let in.
    known: LruCache<Client, ()>,
    newcomers: Limiter<IpAddr>,
    client_guesses: Limiter<Client>,
    address_guesses: Limiter<IpAddr>,
    requests: Limiter<Client>,
    uploads: Limiter<Client>,
}

impl Door {
    pub fn new(code: Option<AccessCode>, teacher_key: String) -> Self {
        let counts = Counts {
            known: LruCache::new(MAX_REMEMBERED),
            newcomers: Limiter::new(NEWCOMER_RATE),
            client_guesses: Limiter::new(CLIENT_GUESS_RATE),
            address_guesses: Limiter::new(ADDRESS_GUESS_RATE),
            requests: Limiter::new(REQUEST_RATE),
            uploads: Limiter::new(UPLOAD_RATE),
        };
        Self { code, teacher_key, counts: Mutex::new(counts) }
    }

    pub fn is_teacher(&self, headers: &HeaderMap) -> bool {
        offered(headers).is_some_and(|offered| is_same_code(offered, &self.teacher_key))
    }

    /// A wrong code counts as a guess.
    pub fn access(
        &self,
        headers: &HeaderMap,
        student: &Student,
        now: Instant,
    ) -> Result<Access, Busy> {
        if self.is_teacher(headers) {
            return Ok(Access::Teacher);
        }
        let mut counts = self.counts();
        let is_in = match (&self.code, offered(headers)) {
            // A proxy that nobody told us of would open this server to everyone.
            (None, _) => !PROXY_HEADERS.iter().any(|name| headers.contains_key(*name)),
            (Some(_), None) => false,
            (Some(code), Some(offered)) => counts.try_code(code, offered, student, now)?,
        };
        if !is_in {
            return Ok(Access::Visitor);
        }
        counts.admit(student, now)?;
        Ok(Access::Student)
    }

    /// Why a request that needs more than its sender has is refused.
    pub fn refusal(&self, needed: Access, headers: &HeaderMap) -> ApiError {
        ApiError::locked(match (needed, &self.code, offered(headers)) {
            (Access::Teacher, ..) => {
                "This needs the teacher's link, which `fsm-scg serve` printed."
            }
            (_, None, _) => "This server is behind a proxy. Start it with --public-url.",
            (_, _, None) => "This server needs its access code. Open the join link, or ask for it.",
            _ => "That is not this server's access code. Open the join link, or ask for it.",
        })
    }

    pub fn count_request(&self, student: &Student, now: Instant) -> Result<(), Busy> {
        let taken = self.counts().requests.take(&student.client, 1, now);
        taken.map_err(busy("You have sent too many requests."))
    }

    pub fn count_upload(&self, student: &Student, bytes: usize, now: Instant) -> Result<(), Busy> {
        let taken = self.counts().uploads.take(&student.client, bytes.div_ceil(1024) as u32, now);
        taken.map_err(busy("You have stored too much in a short time."))
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Counts {
    fn try_code(
        &mut self,
        code: &AccessCode,
        offered: &[u8],
        Student { client, address, .. }: &Student,
        now: Instant,
    ) -> Result<bool, Busy> {
        let is_right = is_same_code(offered, &code.text);
        // A guesser must not lock out the class at the same address. Letting the right code pass
        // tells guesses apart without limit, which only a code that cannot be guessed can bear.
        if is_right && (!code.is_chosen || self.known.contains_key(client)) {
            return Ok(true);
        }
        let mut count = || {
            self.client_guesses.check(client, 1, now)?;
            self.address_guesses.check(address, 1, now)?;
            if !is_right {
                self.client_guesses.take(client, 1, now)?;
                self.address_guesses.take(address, 1, now)?;
            }
            Ok(is_right)
        };
        count().map_err(busy("Too many wrong access codes were tried."))
    }

    fn admit(
        &mut self,
        Student { client, address, .. }: &Student,
        now: Instant,
    ) -> Result<(), Busy> {
        if matches!(client, Client::Id(_)) && self.known.get(client).is_none() {
            let taken = self.newcomers.take(address, 1, now);
            taken.map_err(busy("Too many new browsers have joined from this address."))?;
            self.known.insert(client.clone(), ());
        }
        Ok(())
    }
}

pub fn identify(headers: &HeaderMap, address: IpAddr) -> Result<Student, ApiError> {
    let address = address.to_canonical();
    let client = match headers.get(header::CLIENT_ID).map(|id| id.to_str().unwrap_or_default()) {
        None => Client::Unnamed(address),
        Some(id) if ID_LENGTHS.contains(&id.len()) && is_plain(id) => Client::Id(id.into()),
        Some(_) => {
            let message = "X-Client-Id takes 8 to 64 ASCII letters, digits, - or _.";
            return Err(ApiError::refused(StatusCode::BAD_REQUEST, message));
        }
    };
    let name = headers.get(header::CLIENT_NAME).map(|name| {
        one_line(&percent_decode(name.as_bytes()).decode_utf8_lossy(), MAX_NAME_CHARACTERS)
    });
    Ok(Student { client, name: name.filter(|name| !name.is_empty()), address })
}

/// It needs no escaping in a header or an address.
pub fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// What counts of a code, however it was typed.
pub fn code_letters(code: &[u8]) -> Vec<u8> {
    code.iter().filter(|byte| !b" -".contains(byte)).map(u8::to_ascii_lowercase).collect()
}

/// Hashes are compared, so that the time taken says nothing of how much was right.
fn is_same_code(offered: &[u8], code: &str) -> bool {
    Sha256::digest(code_letters(offered)) == Sha256::digest(code_letters(code.as_bytes()))
}

fn offered(headers: &HeaderMap) -> Option<&[u8]> {
    headers.get(header::ACCESS_CODE).map(|code| code.as_bytes()).filter(|code| !code.is_empty())
}

fn busy(cause: &str) -> impl FnOnce(Duration) -> Busy {
    move |retry_after| Busy { cause: cause.into(), retry_after }
}
