//! Waits as long as a busy server says, a few times and within a bound.

use super::header;
use crate::input::files::unpack::whole;
use anyhow::{Result, bail};
use jiff::fmt::rfc2822::DateTimeParser;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use ureq::Body;
use ureq::http::{Response, StatusCode};

const MOST_RETRIES: u32 = 4;
/// In all, for one request.
const MOST_SECONDS: u64 = 90;
/// What GitHub's manual asks for when a secondary rate limit names no time.
const SECONDARY_LIMIT_SECONDS: u64 = 60;

pub fn patiently(service: &str, send: impl Fn() -> Result<Response<Body>>) -> Result<Response<Body>> {
    let (mut retries, mut waited) = (0, 0);
    loop {
        let mut response = send()?;
        let is_secondary = is_secondary_limit(&mut response);
        if !is_secondary && !is_busy(&response) {
            return Ok(response);
        }
        let usual_seconds = if is_secondary { SECONDARY_LIMIT_SECONDS } else { 1 << retries };
        let seconds = seconds_asked(&response).unwrap_or(usual_seconds);
        if retries == MOST_RETRIES || seconds > MOST_SECONDS - waited {
            let status = response.status().as_u16();
            bail!("{service} is busy or limits requests (HTTP {status}); try again in {} s", seconds.max(1));
        }
        std::thread::sleep(Duration::from_secs(seconds));
        retries += 1;
        waited += seconds;
    }
}

/// Only the body tells it from a refusal. The body is put back, for the message of one.
fn is_secondary_limit(response: &mut Response<Body>) -> bool {
    if !matches!(response.status(), StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS) {
        return false;
    }
    let body = whole(response.body_mut().as_reader()).unwrap_or_default();
    let is_secondary = memchr::memmem::find(&body, b"secondary rate limit").is_some();
    *response.body_mut() = Body::builder().data(body);
    is_secondary
}

fn is_busy(response: &Response<Body>) -> bool {
    match response.status() {
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => true,
        // GitHub gives this too for its rate limits.
        StatusCode::FORBIDDEN => header(response, "retry-after").is_some() || has_spent_quota(response),
        _ => false,
    }
}

fn has_spent_quota(response: &Response<Body>) -> bool {
    header(response, "x-ratelimit-remaining") == Some("0")
}

fn seconds_asked(response: &Response<Body>) -> Option<u64> {
    let until: u64 = match header(response, "retry-after") {
        Some(value) if let Ok(seconds) = value.parse() => return Some(seconds),
        Some(date) => {
            DateTimeParser::new().relaxed_weekday(true).parse_timestamp(date).ok()?.as_second().try_into().ok()?
        }
        None if has_spent_quota(response) => header(response, "x-ratelimit-reset")?.parse().ok()?,
        None => return None,
    };
    Some(until.saturating_sub(SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs()))
}
