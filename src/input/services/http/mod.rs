//! Requests to one CI service. They never wait for ever, and its token goes nowhere else.

mod credentials;
mod origin;
mod pause;
mod proxy;
mod quota;

pub use credentials::Credentials;
pub use origin::Origin;

use crate::input::files::unpack::{decoded, peek, whole};
use crate::support::text::{clipped, flattened};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use ureq::Body;
use ureq::http::{Response, StatusCode};

/// How long a server may be silent.
const PATIENCE: Duration = Duration::from_secs(20);
/// Buildbot before 4.1 sends nothing until it has put the whole log together.
const PATIENCE_FOR_LOG: Duration = Duration::from_secs(120);
/// Ends a download that trickles.
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);
/// Enough for a moved path and a trailing slash; more is likely a loop.
const MOST_REDIRECTS: usize = 3;
/// Records in one answer, and answers for one list.
pub const PAGE: usize = 100;
pub const MOST_PAGES: usize = 50;
/// Of a server's own words on an error.
const REASON_BYTES: usize = 200;

const JSON: &str = "application/json";

pub struct Client {
    /// As messages name it.
    service: &'static str,
    origin: Origin,
    credentials: Credentials,
    agent: ureq::Agent,
    /// The jobs of a run ask for the same records, and services count requests.
    answers: Mutex<HashMap<String, Arc<Answer>>>,
    quota: Mutex<quota::Quota>,
}

struct Answer {
    json: Value,
    announces_more: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Request {
    Api {
        accept: &'static str,
    },
    Log,
    /// The service keeps its logs on another host, and redirects there.
    StoredLog,
}

/// A status other than success, with what to do about it.
#[derive(Debug)]
struct Refusal {
    status: StatusCode,
    message: String,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

/// No server answered at all.
#[derive(Debug)]
pub struct Unreachable(String);

impl std::fmt::Display for Unreachable {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "the connection {}", self.0)
    }
}

impl std::error::Error for Unreachable {}

/// Whether the server said that it has no such thing, or no longer.
pub fn is_missing(error: &anyhow::Error) -> bool {
    error
        .downcast_ref()
        .is_some_and(|Refusal { status, .. }| matches!(*status, StatusCode::NOT_FOUND | StatusCode::GONE))
}

/// Whether the server said that it had the thing once.
pub fn is_gone(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|Refusal { status, .. }| *status == StatusCode::GONE)
}

impl Client {
    pub fn new(service: &'static str, origin: Origin, credentials: Credentials) -> Result<Self> {
        Ok(Self {
            service,
            agent: agent_for(&origin)?,
            origin,
            credentials,
            answers: Mutex::default(),
            quota: Mutex::default(),
        })
    }

    /// `path` starts at the origin, with a slash.
    pub fn json(&self, path: &str) -> Result<Value> {
        Ok(self.answer(path)?.json.clone())
    }

    /// Every page of a list, as GitHub and GitLab number them. `key` is empty where an answer is the list itself.
    pub fn pages(&self, path: &str, key: &str) -> Result<Vec<Value>> {
        let separator = if path.contains('?') { '&' } else { '?' };
        let mut records = Vec::new();
        for page in 1..=MOST_PAGES {
            let answer = self.answer(&format!("{path}{separator}per_page={PAGE}&page={page}"))?;
            let list = if key.is_empty() { &answer.json } else { &answer.json[key] };
            let list = list.as_array().with_context(|| self.not_json())?;
            records.extend_from_slice(list);
            if list.is_empty() || !answer.announces_more && list.len() != PAGE {
                return Ok(records);
            }
        }
        bail!("{} lists more than {MOST_PAGES} pages", self.service)
    }

    pub fn text(&self, path: &str, accept: &'static str) -> Result<String> {
        let body = whole(self.get(path, Request::Api { accept })?.into_body().into_reader())?;
        Ok(String::from_utf8_lossy(&body).into_owned())
    }

    pub fn log(&self, path: &str) -> Result<Box<dyn Read>> {
        text_of(self.get(path, Request::Log)?)
    }

    /// Follows a redirect to another host, which gets no credentials.
    pub fn stored_log(&self, path: &str) -> Result<Box<dyn Read>> {
        text_of(self.get(path, Request::StoredLog)?)
    }

    /// As it is, from wherever the server keeps it.
    pub fn file(&self, path: &str) -> Result<Box<dyn Read>> {
        Ok(Box::new(Download(self.get(path, Request::StoredLog)?.into_body().into_reader())))
    }

    /// How long to wait before making this client's requests again.
    pub fn pause(&self) -> Duration {
        self.quota.lock().unwrap_or_else(PoisonError::into_inner).pause()
    }

    /// It is sent once, and follows no redirect.
    pub fn submit(&self, method: &str, path: &str, body: &Value) -> Result<()> {
        let mut request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.origin));
        if let Some(value) = self.credentials.header() {
            request = request.header("Authorization", value);
        }
        let request = request.header("Content-Type", JSON).body(body.to_string())?;
        let request = self.agent.configure_request(request).timeout_per_read(Some(PATIENCE)).build();
        let response = self.agent.run(request).context("the connection failed")?;
        if response.status().is_success() { Ok(()) } else { Err(self.refusal(response).into()) }
    }

    pub fn not_json(&self) -> String {
        format!("the answer is not {}'s JSON", self.service)
    }

    fn answer(&self, path: &str) -> Result<Arc<Answer>> {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers().get(path) {
            return Ok(answer.clone());
        }
        let response = self.get(path, Request::Api { accept: JSON })?;
        // The link's own address is not used, so that it cannot lead the token astray.
        let announces_more = header(&response, "link").is_some_and(|links| links.contains("rel=\"next\""))
            || header(&response, "x-next-page").is_some_and(|page| !page.is_empty());
        let body = whole(Download(response.into_body().into_reader()))?;
        ensure!(!body.is_empty(), "{} sent an empty page", self.service);
        let json = serde_json::from_slice(&body).map_err(|_| anyhow!(self.not_json()))?;
        let answer = Arc::new(Answer { json, announces_more });
        answers().insert(path.to_owned(), answer.clone());
        Ok(answer)
    }

    /// The response at the end of the redirects.
    fn get(&self, path: &str, request: Request) -> Result<Response<Body>> {
        let (mut origin, mut path) = (self.origin.clone(), path.to_owned());
        let mut authorization = self.credentials.header();
        for _ in 0..=MOST_REDIRECTS {
            let is_own = origin == self.origin;
            let agent = if is_own { self.agent.clone() } else { agent_for(&origin)? };
            // Another host must not get to choose what is asked with them, so they stay behind for good.
            authorization = authorization.filter(|_| is_own);
            let url = format!("{origin}{path}");
            let response = pause::patiently(self.service, || send(&agent, &url, authorization, request))?;
            self.quota.lock().unwrap_or_else(PoisonError::into_inner).note(&response);
            if response.status() == StatusCode::OK {
                return Ok(response);
            }
            let Some(location) = header(&response, "location").filter(|_| response.status().is_redirection()) else {
                return Err(self.refusal(response).into());
            };
            let (next_origin, next_path) = origin.join(&path, location)?;
            ensure!(next_origin.is_https() || !origin.is_https(), "{} redirects from https to http", self.service);
            ensure!(
                next_origin == origin || request == Request::StoredLog,
                "{} redirects to another host, which is not followed: {next_origin}; {}",
                self.service,
                self.credentials.advice()
            );
            (origin, path) = (next_origin, next_path);
        }
        bail!("{} redirects more than {MOST_REDIRECTS} times", self.service)
    }

    fn refusal(&self, response: Response<Body>) -> Refusal {
        let status = response.status();
        let body: Value = whole(response.into_body().into_reader())
            .ok()
            .and_then(|body| serde_json::from_slice(&body).ok())
            .unwrap_or_default();
        let mut answer = format!("HTTP {}", status.as_u16());
        if let Some(reason) = body["message"].as_str().or(body["error"].as_str()) {
            answer += &format!(": {}", clipped(&flattened(&self.credentials.hidden_in(reason)), REASON_BYTES));
        }
        let (service, advice) = (self.service, self.credentials.advice());
        let message = match status {
            // Azure sends its page for signing in with the last of these.
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NON_AUTHORITATIVE_INFORMATION => {
                format!("{service} denies access ({answer}); {advice}")
            }
            StatusCode::NOT_FOUND => {
                format!("{service} has no such build or log ({answer}); if it is private, {advice}")
            }
            _ => format!("{service} answered with {answer}"),
        };
        Refusal { status, message }
    }
}

fn header<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

fn agent_for(origin: &Origin) -> Result<ureq::Agent> {
    ensure!(cfg!(feature = "https") || !origin.is_https(), "this buildtriage was built without https");
    let config = ureq::Agent::config_builder()
        .max_redirects(0)
        .http_status_as_error(false)
        .proxy(proxy::for_origin(origin)?)
        .timeout_resolve(Some(PATIENCE))
        .timeout_connect(Some(PATIENCE))
        .timeout_global(Some(LONGEST_DOWNLOAD))
        .user_agent(concat!("buildtriage/", env!("CARGO_PKG_VERSION")));
    #[cfg(feature = "https")]
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc takes minutes to build")]
    let config = config.tls_config(
        ureq::tls::TlsConfig::builder()
            .root_certs(ureq::tls::RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .build(),
    );
    Ok(config.build().into())
}

fn send(agent: &ureq::Agent, url: &str, authorization: Option<&str>, request: Request) -> Result<Response<Body>> {
    let (accept, patience) = match request {
        Request::Api { accept } => (accept, PATIENCE),
        Request::Log | Request::StoredLog => ("*/*", PATIENCE_FOR_LOG),
    };
    let mut call = agent.get(url).config().timeout_per_read(Some(patience)).build().header("Accept", accept);
    if let Some(value) = authorization {
        call = call.header("Authorization", value);
    }
    let what_happened = |error| match error {
        ureq::Error::Timeout(_) => "timed out".to_owned(),
        error if error.to_string().contains("certificate") => {
            format!("failed: {error}; add its authority to the system's certificates, or set SSL_CERT_FILE")
        }
        error => format!("failed: {error}"),
    };
    Ok(call.call().map_err(|error| Unreachable(what_happened(error)))?)
}

fn text_of(response: Response<Body>) -> Result<Box<dyn Read>> {
    let (start, text) = peek(Box::new(Download(response.into_body().into_reader())));
    let start = start.trim_ascii_start().to_ascii_lowercase();
    let is_page = start.starts_with(b"<!doctype html") || start.starts_with(b"<html");
    ensure!(!is_page, "the server sent an HTML page in place of the log, perhaps to ask you to sign in");
    Ok(Box::new(decoded(text)))
}

/// A body whose errors say what happened.
struct Download<R>(R);

impl<R: Read> Read for Download<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).map_err(|error| std::io::Error::other(format!("the connection dropped: {error}")))
    }
}
