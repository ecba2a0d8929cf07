//! How often the same requests can be made again, within what a service allows.

use super::header;
use std::time::{Duration, UNIX_EPOCH};
use ureq::Body;
use ureq::http::Response;

/// The rest is left to the user's other programs, and to the logs that a failure will need.
const SHARE_OF_QUOTA: f64 = 0.5;
/// A quota lasts an hour at most.
const LONGEST_PAUSE: f64 = 3600.0;

#[derive(Default)]
pub struct Quota {
    requests: u32,
    /// The requests that are left, and the seconds until there are new ones.
    left: Option<(f64, f64)>,
    asked_seconds: f64,
}

impl Quota {
    /// GitHub's headers start with `x-`, and GitLab's do not.
    pub fn note(&mut self, response: &Response<Body>) {
        let number = |name: &str| {
            let value = header(response, &format!("x-{name}")).or(header(response, name))?;
            value.parse::<u32>().ok().map(f64::from)
        };
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        let left = number("ratelimit-remaining").zip(number("ratelimit-reset").map(|reset| (reset - now).max(0.0)));
        self.requests += 1;
        self.left = left.or(self.left);
        self.asked_seconds = self.asked_seconds.max(number("poll-interval").unwrap_or(0.0));
    }

    pub fn pause(&self) -> Duration {
        let share = |(left, seconds): (f64, f64)| {
            let rounds = left * SHARE_OF_QUOTA / f64::from(self.requests);
            seconds / rounds.max(1.0)
        };
        Duration::from_secs_f64(self.left.map_or(0.0, share).max(self.asked_seconds).min(LONGEST_PAUSE))
    }
}
