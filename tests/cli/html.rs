//! The page, as Chromium shows it.

use crate::support::*;
use serde_json::{Value, json};

/// Loads the page in a frame of a phone's width, follows a cell, and reports what it sees.
const PROBE: &str = r#"<iframe src="page.html" width="360" height="640"></iframe><pre id="seen"></pre><script>
onload = () => {
  const frame = frames[0], page = frame.document, all = selector => [...page.querySelectorAll(selector)];
  const isShown = element => element.getClientRects().length > 0;
  const runsBefore = all('.run').filter(isShown).length;
  const cell = all('tbody a.cell').pop();
  cell.focus();
  const takesFocus = page.activeElement === cell;
  frame.location.hash = cell.hash;
  seen.textContent = 'SEEN' + encodeURIComponent(JSON.stringify({
    rows: all('tbody tr').map(row => [...row.cells].map(cell => cell.innerText.trim()).join(' ')),
    runsBefore, takesFocus,
    run: all('.run').filter(isShown).map(run => run.innerText).join(),
    brokenLinks: all('a[href^="\\23"]').filter(link => !page.getElementById(link.hash.slice(1))).length,
    foreignElements: all('script, img, iframe').length,
    overflows: page.documentElement.scrollWidth > frame.innerWidth,
  })) + 'SEEN';
};
</script>"#;

#[cfg(unix)]
#[test]
fn the_grid_leads_to_findings_and_a_log_stays_text() {
    if !has_tools(&["chromium"]) {
        return;
    }
    let markup = "<script>alert(1)</script><img src=x>";
    let broken = format!("{} {markup}\n{ERROR_LOG}", "long".repeat(100));
    let passed = "program finished with exit code 0\n";
    let folder = Folder::with(&[("probe.html", PROBE)]);
    for (builder, logs) in [("<b>mac", [LINK_LOG, passed, passed]), ("x86", [passed, &broken, &broken])] {
        for (day, log) in (1..).zip(logs) {
            folder.write(&format!("logs/2026-03-0{day}/{builder}.log"), log);
        }
    }
    folder.run(&["--history", "logs", "--output", "html=page.html"], "");
    // Chromium does not start as root with its sandbox.
    let (_, dump) = folder.shell(
        "timeout 100 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --user-data-dir=profile --allow-file-access-from-files \
            $([ $(id -u) != 0 ] || echo --no-sandbox) --dump-dom \"file://$PWD/probe.html\"",
    );
    let encoded = dump.split("SEEN").nth(1).unwrap_or_else(|| panic!("{dump}"));
    let mut seen: Value =
        serde_json::from_str(&percent_encoding::percent_decode_str(encoded).decode_utf8_lossy()).unwrap();
    let run = seen["run"].take();
    for wanted in ["2026-03-03/x86.log", "'total' undeclared", markup] {
        assert_has(&run, wanted);
    }
    let expected = json!({"rows": ["<b>mac B ✓ ✓", "x86 ✓ A A"], "runsBefore": 0, "takesFocus": true, "run": null,
        "brokenLinks": 0, "foreignElements": 0, "overflows": false});
    assert_eq!(seen, expected);
}

#[test]
fn one_log_is_its_finding_and_a_stored_report_needs_no_log() {
    let page = run(&["--format", "html"], ERROR_LOG).out;
    assert_has(&page, "<code>src/cart.c:3:5</code>");
    assert_has(&page, "[1/2] CC cart.o");
    let from_report = run(&["--format", "html"], run(&["--format", "json"], ERROR_LOG).out);
    assert_has(from_report.out, "error: 'total' undeclared");
    assert_eq!(from_report.err, "");
}
