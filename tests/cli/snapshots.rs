use crate::support::*;

/// A located error, a link error, a test, a timeout, a failure without a cause, and a pass that tested nothing.
const IN_EVERY_FORMAT: &[&str] = &[
    "fixtures/written/actions-msvc.log",
    "fixtures/written/llvm-comment.txt",
    "fixtures/real/lit-filecheck.log",
    "fixtures/written/buildbot-timeout.log",
    "fixtures/written/cause-not-in-excerpt.txt",
    "fixtures/written/gn-bot.log",
];

#[test]
fn text_of_every_fixture() {
    for path in fixtures() {
        let text = run(&[&path], "").out;
        assert!(text.lines().count() <= 25, "{text}");
        insta::assert_snapshot!(path.rsplit('/').next().unwrap(), text);
    }
}

#[test]
fn every_format() {
    for format in ["json", "markdown", "github", "sarif", "junit", "gitlab"] {
        let outputs: Vec<String> = IN_EVERY_FORMAT
            .iter()
            .map(|path| format!("==> {path}\n{}", run(&["--format", format, path], "").out))
            .collect();
        insta::assert_snapshot!(
            format!("format-{format}"),
            outputs.join("\n").replace(env!("CARGO_PKG_VERSION"), "[version]")
        );
    }
}

#[test]
fn a_batch() {
    let logs = ["undefined-bfd", "undefined-gold", "undefined-lld", "gcc-error", "passed"]
        .map(|name| format!("fixtures/real/{name}.log"));
    insta::assert_snapshot!("batch", run(&logs.each_ref().map(String::as_str), "").out);
}

#[test]
fn the_readme_shows_real_output() {
    assert_has(fixture("README.md"), &run(&["fixtures/written/llvm-comment.txt"], "").out);
}
