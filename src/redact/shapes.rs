//! Tokens that say by their start what they are.

use super::names::is_name_byte;
use super::values::{CUT, is_opaque, is_random};
use super::{Spans, runs};
use crate::support::text::{starts_with_any, strip_any};

/// The starts of one issuer's tokens, and the fewest characters that follow.
const SHAPES: &[(&[&str], usize)] = &[
    // GitHub
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 12),
    // GitLab
    (&["glpat-", "gldt-", "glrt-", "glcbt-", "glptt-", "glft-", "gloas-", "glsoat-", "glagent-", "GR1348941"], 12),
    // Slack
    (&["xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-"], 10),
    // npm, PyPI, RubyGems, Docker Hub, Hugging Face, Artifactory
    (&["npm_", "pypi-", "rubygems_", "dckr_pat_", "hf_", "AKCp"], 20),
    // Google
    (&["AIza", "ya29.", "GOCSPX-"], 16),
    // Stripe, OpenAI and Anthropic, SendGrid
    (&["sk_live_", "sk_test_", "rk_live_", "whsec_", "sk-", "SG."], 16),
    // Vault, Buildkite, CircleCI, Sonar, Sentry, DigitalOcean, age
    (&["hvs.", "bkua_", "CCIPAT_", "sqp_", "squ_", "sqa_", "sntrys_", "dop_v1_", "AGE-SECRET-KEY-"], 16),
    // A JSON Web Token, whose header starts with `{"`
    (&["eyJ"], 16),
    // A PEM file in base64, as Kubernetes keeps a key
    (&["LS0tLS1CRUdJTi"], 16),
];
/// Programs start their own names in these ways too. In a token, only letters and digits follow.
const UNBROKEN_STARTS: &[&str] = &["hf_", "npm_", "rubygems_", "sqp_", "squ_", "sqa_"];
/// So do packages and hosts. In a token, a long random stretch follows.
const COMMON_STARTS: &[&str] = &["sk-", "SG.", "pypi-", "hvs."];
const AWS_KEY_STARTS: &[&str] = &["AKIA", "ASIA"];
const AWS_KEY_LENGTH: usize = 20;
const SHORTEST: usize = 8;

pub fn find(line: &str, spans: &mut Spans) {
    for word in runs(line, is_name_byte) {
        if word.len() < SHORTEST {
            continue;
        }
        let is_cut = line[word.end..].starts_with(CUT);
        let end = word.start + line[word.clone()].trim_end_matches('.').len();
        // A token may be joined to an option's letter, to `%3A` or to `\n`.
        let joined = match line[..word.start].bytes().next_back() {
            Some(b'\\') => 1,
            Some(b'%') => 2,
            _ if line[word.clone()].starts_with('-') => 2,
            _ => 0,
        };
        let mut starts = [word.start, word.start + joined].into_iter();
        if let Some(start) = starts.find(|start| *start < end && is_token(&line[*start..end], is_cut)) {
            spans.push(start..end);
        }
    }
}

fn is_token(word: &str, is_cut: bool) -> bool {
    if AWS_KEY_STARTS.iter().any(|start| word.starts_with(start)) {
        let is_upper_case = word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        return is_upper_case && (is_cut || word.len() >= AWS_KEY_LENGTH);
    }
    SHAPES.iter().any(|(starts, fewest)| {
        let Some(rest) = strip_any(word, starts) else { return false };
        // Names such as `npm_config_registry` and `pypi-publish` start in these ways too.
        let is_name = !is_random(rest) && rest.contains(|c: char| c.is_ascii_lowercase());
        if starts_with_any(word, UNBROKEN_STARTS)
            && rest.bytes().take(*fewest).any(|byte| !byte.is_ascii_alphanumeric())
        {
            return false;
        }
        if is_cut {
            // Too little may be left to look random.
            return !is_name || rest.contains(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit());
        }
        let may_be_name = starts_with_any(word, COMMON_STARTS) && !rest.split('.').any(is_opaque);
        rest.len() >= *fewest && !is_name && !may_be_name
    })
}
