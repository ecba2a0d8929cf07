//! GET requests that stay on one host and never wait for ever.

use anyhow::{Context, Result, bail};
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;
use ureq::http::Uri;

/// How long a master may be silent.
const PATIENCE: Duration = Duration::from_secs(15);
/// Ends a download that trickles.
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);
/// Enough for a moved path and a trailing slash; more is likely a loop.
const MOST_REDIRECTS: usize = 3;
/// A download runs ahead of its reader by at most this many chunks of this size.
const CHUNKS_AHEAD: usize = 4;
const CHUNK_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct Client(ureq::Agent);

impl Client {
    pub fn new() -> Self {
        let config = ureq::Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_resolve(Some(PATIENCE))
            .timeout_connect(Some(PATIENCE))
            .timeout_global(Some(LONGEST_DOWNLOAD))
            .user_agent(concat!("buildtriage/", env!("CARGO_PKG_VERSION")));
        Self(config.build().into())
    }

    /// ureq can limit a whole download but not a silence in it, so a thread does the waiting.
    pub fn get(&self, url: &str) -> Download {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        let client = self.clone();
        let url = url.to_owned();
        std::thread::spawn(move || {
            if let Err(error) = client.send_body(&url, &sender) {
                // If the reader has given up, nobody is left to tell.
                let _ = sender.send(Err(io::Error::other(format!("{error:#}"))));
            }
        });
        Download { chunks, current: io::Cursor::default() }
    }

    /// Stops early if the reader has gone.
    fn send_body(&self, url: &str, sender: &SyncSender<io::Result<Vec<u8>>>) -> Result<()> {
        let mut body = self.follow(url)?;
        loop {
            let mut chunk = vec![0; CHUNK_BYTES];
            let count = body.read(&mut chunk).context("the connection dropped")?;
            chunk.truncate(count);
            if count == 0 || sender.send(Ok(chunk)).is_err() {
                return Ok(());
            }
        }
    }

    /// The body at the end of the redirects.
    fn follow(&self, url: &str) -> Result<impl Read + use<>> {
        let mut uri: Uri = url.parse()?;
        for _ in 0..=MOST_REDIRECTS {
            let response = self
                .0
                .get(&uri)
                .header("Accept", "application/json, text/plain")
                .call()
                .context("the connection failed")?;
            match response.status().as_u16() {
                200 => return Ok(response.into_body().into_reader()),
                301..=308 => {
                    let location = response.headers().get("location").context("a redirect without a target")?;
                    uri = redirect(&uri, location.to_str()?)?;
                }
                404 => bail!("the master has no such build or log (HTTP 404)"),
                status @ (401 | 403) => bail!("the master denies access (HTTP {status})"),
                status => bail!("the master answered with HTTP {status}"),
            }
        }
        bail!("the master redirects more than {MOST_REDIRECTS} times")
    }
}

/// Refuses another host, and a step from https down to http.
fn redirect(from: &Uri, location: &str) -> Result<Uri> {
    let origin =
        format!("{}://{}", from.scheme_str().unwrap_or("http"), from.authority().context("a URL without a host")?);
    let to: Uri = if location.starts_with('/') && !location.starts_with("//") {
        format!("{origin}{location}").parse()?
    } else {
        location.parse()?
    };
    let is_downgrade = from.scheme_str() == Some("https") && to.scheme_str() != Some("https");
    if to.authority() != from.authority() || is_downgrade {
        bail!("the master redirects to another host, which is not followed: {location}");
    }
    Ok(to)
}

/// A body as it arrives. A request that failed shows as an error of the first read.
pub struct Download {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: io::Cursor<Vec<u8>>,
}

impl Read for Download {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = match self.chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => io::Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(io::Error::other(format!(
                        "timed out: the master sent nothing for {} seconds",
                        PATIENCE.as_secs()
                    )));
                }
            };
        }
        self.current.read(buffer)
    }
}
