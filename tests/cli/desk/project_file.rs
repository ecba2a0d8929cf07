use super::{broken_shop, shop};
use crate::support::*;
use serde_json::json;

#[test]
fn it_gives_rules_and_defaults_and_options_come_first() {
    let Some(checkout) = broken_shop(&["make"]) else { return };
    let file = "[defaults]\nsince = 'start'\nbuild-dir = 'doc'\nlines = 6\n\n\
        [[known]]\npattern = 'total'\nlink = 'https://example.org/7'\n";
    checkout.0.write("shop/.buildtriage.toml", file);
    let report = checkout.sh("cd doc; buildtriage run -q --format json -- make -C ..").json()["reports"][0].take();
    assert_eq!(report["detected"], json!(["--source ..", "--since start", "--build-dir ."]));
    assert_eq!(report["findings"][0]["known_issue"], "https://example.org/7");
    assert_eq!(checkout.sh("buildtriage last").out.lines().count(), 6);
    assert!(checkout.sh("buildtriage last --lines 40").out.lines().count() > 6);
    assert!(checkout.sh("make 2>&1 | buildtriage --format json").top()["known_issue"].is_string());
    assert!(checkout.sh("make 2>&1 | buildtriage --format json --no-detect").top()["known_issue"].is_null());
}

#[test]
fn it_cannot_lead_out_of_the_checkout_or_stop_the_build() {
    let Some(checkout) = shop(&[]) else { return };
    checkout.must("ln -s .. away");
    for setting in [
        "source = '..'", "source = '/etc'", "build-dir = 'away'", "build-dir = '.git'", "output = 'json=../x'",
        "no-redact = true", "since = '--output=../x'",
    ] {
        checkout.0.write("shop/.buildtriage.toml", format!("[defaults]\n{setting}\n"));
        let ran = checkout.sh("buildtriage run -- sh -c 'echo built; exit 7'");
        assert!(ran.code == 7 && ran.out.starts_with("built\n") && !ran.err.is_empty(), "{setting}: {}", ran.err);
        assert!(!checkout.0.path("x").exists());
    }
    checkout.0.write("private.toml", "made up = words");
    let ran = checkout.sh("ln -sf ../private.toml .buildtriage.toml; echo | buildtriage");
    assert_has(&ran.err, ".buildtriage.toml is no file of the checkout");
}
