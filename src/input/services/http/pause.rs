//! Waits as long as a busy server says, a few times and within a bound.

use super::header;
use anyhow::{Result, bail};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use ureq::Body;
use ureq::http::{Response, StatusCode};

const MOST_RETRIES: u32 = 4;
/// In all, for one request.
const MOST_SECONDS: u64 = 90;

pub fn patiently(service: &str, send: impl Fn() -> Result<Response<Body>>) -> Result<Response<Body>> {
    let (mut retries, mut waited) = (0, 0);
    loop {
        let response = send()?;
        if !is_busy(&response) {
            return Ok(response);
        }
        let seconds = seconds_asked(&response).unwrap_or(1 << retries);
        if retries == MOST_RETRIES || seconds > MOST_SECONDS - waited {
            let status = response.status().as_u16();
            bail!("{service} is busy or limits requests (HTTP {status}); try again in {} s", seconds.max(1));
        }
        std::thread::sleep(Duration::from_secs(seconds));
        retries += 1;
        waited += seconds;
    }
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
        Some(date) => mail_parser::DateTime::parse_rfc822(date)?.to_timestamp().try_into().ok()?,
        None if has_spent_quota(response) => header(response, "x-ratelimit-reset")?.parse().ok()?,
        None => return None,
    };
    Some(until.saturating_sub(SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs()))
}
