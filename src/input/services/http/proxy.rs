//! Chooses the proxy as curl does. ureq alone would use one variable for both schemes.

use super::Origin;
use crate::support::environment::variable;
use anyhow::{Context, Result};
use std::net::IpAddr;

pub fn for_origin(origin: &Origin) -> Result<Option<ureq::Proxy>> {
    let exceptions = variable("no_proxy").or_else(|| variable("NO_PROXY")).unwrap_or_default();
    if exceptions.split([',', ' ']).any(|exception| covers(exception, origin)) {
        return Ok(None);
    }
    // A CGI program gets a client's `Proxy:` header as HTTP_PROXY, so that spelling is not read.
    let own: &[&str] = if origin.is_https() { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let setting = own.iter().chain(&["all_proxy", "ALL_PROXY"]).find_map(|name| Some((name, variable(name)?)));
    setting
        .map(|(name, url)| ureq::Proxy::new(&url).with_context(|| format!("{name} is not a proxy's URL")))
        .transpose()
}

fn covers(exception: &str, origin: &Origin) -> bool {
    if exception == "*" {
        return true;
    }
    if let Some(address) = origin.address() {
        return is_in_network(address, exception).unwrap_or(false);
    }
    let domain = exception.trim_matches('.').to_ascii_lowercase();
    !domain.is_empty() && format!(".{}", origin.host().trim_end_matches('.')).ends_with(&format!(".{domain}"))
}

/// `network` is an address, perhaps with the length of its prefix.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let Some((first, length)) = network.split_once('/') else { return Some(network.parse() == Ok(address)) };
    let equal_bits = match (address, first.parse().ok()?) {
        (IpAddr::V4(address), IpAddr::V4(first)) => (address.to_bits() ^ first.to_bits()).leading_zeros(),
        (IpAddr::V6(address), IpAddr::V6(first)) => (address.to_bits() ^ first.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(equal_bits >= length.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_covers_a_domain_or_a_network() {
        let is_covered = |url, exception| covers(exception, &Origin::split(url).unwrap().0);
        assert!(is_covered("http://ci.example.org", "example.org"));
        assert!(is_covered("http://example.org:81", ".Example.org"));
        assert!(is_covered("http://10.1.2.3", "10.1.0.0/16"));
        assert!(is_covered("http://[::1]:81", "::1"));
        assert!(!is_covered("http://myexample.org", "example.org"));
        assert!(!is_covered("http://10.2.2.3", "10.1.0.0/16"));
        assert!(!is_covered("http://example.org", ""));
    }
}
