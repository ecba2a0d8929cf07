//! Times the release binary beside ripgrep on generated logs, and checks each answer.
//!
//! `cargo bench` makes logs of 200 MB, and `cargo bench -- MEGABYTES` of another size.
//! It needs `rg`, and GNU `time` for the CPU time and the peak memory.

use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

const BINARY: &str = env!("CARGO_BIN_EXE_buildtriage");
const RIPGREP: [&str; 3] = ["rg", "-n", "error:|FAILED"];
const FAILURE: &str = "FAILED: bin/till \nc++ main.o -o bin/till\n\
    main.cpp:(.text+0x9): undefined reference to `shop::total(int)'\nninja: build stopped: subcommand failed.\n";
const CAUSE_WITHIN_FAILURE: usize = 3;
/// Names that hold the words which a careless search would stop at.
const NAMES: [&str; 7] = ["Basket", "ErrorTable", "Ledger", "FailureMode", "Scales", "FatalDialog", "Receipt"];

/// A name, and the text of the entry with a given number.
type Shape = (&'static str, fn(usize) -> String);

const HEALTHY: [Shape; 6] = [
    ("a whole pipeline", pipeline),
    ("status lines", status),
    ("full commands", |n| {
        format!(
            "[{n}/9999999] c++ {}-c /src/{}.cpp\n",
            "-I/src/shop/include -Werror=return-type -DNDEBUG ".repeat(20),
            name(n)
        )
    }),
    ("warnings", |n| {
        format!(
            "{}/src/{}.h:{n}:9: warning: unused 'error_{n}' [-Wunused]\n  12 | int error_{n};\n     |     ^~~~~\n",
            status(n),
            name(n + 1)
        )
    }),
    ("lit results", |n| {
        format!("{}: Shop :: {}/case{n}.ll ({n} of 9999999)\n", if n % 25 == 0 { "XFAIL" } else { "PASS" }, name(n))
    }),
    ("timestamps", |n| format!("2026-03-02T10:00:00.{:07}Z {}", n % 9_999_999, status(n))),
];

/// Every line of these becomes a candidate.
const FLOODS: [Shape; 2] = [
    ("a million errors", |n| format!("src/f{n}.c:1:1: error: unknown name 'n{n}'\n")),
    ("a million failed edges", |n| {
        format!("{}FAILED: f{n}.o \ncc -c f{n}.c\nf{n}.c:1:1: error: unknown name 'n{n}'\n", status(n))
    }),
];

fn name(n: usize) -> &'static str {
    NAMES[n % NAMES.len()]
}

fn status(n: usize) -> String {
    format!("[{n}/9999999] Building CXX object lib/{0}/CMakeFiles/{0}.dir/{1}{n}.cpp.o\n", name(n), name(n / 7))
}

/// What the real tools in `fixtures` print in builds that pass, mixed, and with a runner's time on each line.
/// It is full of `error` in names, flags, warnings and quoted source.
fn pipeline(n: usize) -> String {
    static PASSING_LOGS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
        let cases = std::fs::read_to_string(fixtures.join("cases.jsonl")).expect("the labelled cases");
        let cases = cases.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).expect("a case"));
        let passing = cases.filter(|case| case["verdict"] == "passed");
        let logs = passing.map(|case| std::fs::read_to_string(fixtures.join(case["file"].as_str().expect("a file"))));
        // Those of CI systems would end the job.
        logs.flatten().filter(|log| log.starts_with("+ ")).collect()
    });
    let log = &PASSING_LOGS[n % PASSING_LOGS.len()];
    log.lines().map(|line| format!("2026-03-02T10:00:00.{:07}Z {line}\n", n % 9_999_999)).collect()
}

fn main() -> Result<()> {
    let megabytes: usize = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(200);
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("build.log");
    println!("{:24}{:>10}{:>10}{:>8}{:>11}{:>10}", "log", "ours, ms", "rg, ms", "ratio", "CPU ratio", "peak, MB");
    let mut product = 1.0;
    for (label, entry) in HEALTHY {
        let lines = write_log(&log, entry, |_, bytes| bytes < megabytes * 1_000_000, FAILURE)?;
        product *= compare(label, &log, lines + CAUSE_WITHIN_FAILURE, 7)?;
    }
    println!("{:44}{:8.2}", "geometric mean", product.powf(1.0 / HEALTHY.len() as f64));
    let lines = write_log(&log, status, |entries, _| entries < 100, FAILURE)?;
    compare("a hundred lines", &log, lines + CAUSE_WITHIN_FAILURE, 101)?;
    for (label, entry) in FLOODS {
        write_log(&log, entry, |entries, _| entries < 1_000_000, "")?;
        compare(label, &log, entry(0).lines().count(), 1)?;
    }
    Ok(())
}

/// Returns the number of lines before the ending.
fn write_log(
    path: &Path,
    entry: fn(usize) -> String,
    goes_on: impl Fn(usize, usize) -> bool,
    ending: &str,
) -> Result<usize> {
    let mut file = BufWriter::new(File::create(path)?);
    let (mut entries, mut bytes, mut lines) = (0, 0, 0);
    while goes_on(entries, bytes) {
        let text = entry(entries);
        file.write_all(text.as_bytes())?;
        (entries, bytes, lines) = (entries + 1, bytes + text.len(), lines + text.lines().count());
    }
    file.write_all(ending.as_bytes())?;
    file.into_inner()?.sync_all()?;
    Ok(lines)
}

/// Prints one row of medians, and returns the ratio.
fn compare(label: &str, log: &Path, cause_line: usize, runs: usize) -> Result<f64> {
    let (own, of_ripgrep) = (usage(&[BINARY, "--format", "json"], log)?, usage(&RIPGREP, log)?);
    let answer: serde_json::Value = serde_json::from_slice(&own.output)?;
    ensure!(answer["reports"][0]["findings"][0]["log_line"] == cause_line, "{label}: the wrong cause");
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        ours.push(milliseconds(Command::new(BINARY).arg(log))?);
        theirs.push(milliseconds(Command::new(RIPGREP[0]).args(&RIPGREP[1..]).arg(log)).context("ripgrep is needed")?);
    }
    let [ours, theirs] = [ours, theirs].map(|mut times| *times.select_nth_unstable_by(runs / 2, f64::total_cmp).1);
    // GNU time counts in hundredths of a second.
    let cpu_ratio = if of_ripgrep.cpu_seconds < 0.02 {
        "-".to_owned()
    } else {
        format!("{:.1}", own.cpu_seconds / of_ripgrep.cpu_seconds)
    };
    println!("{label:24}{ours:10.1}{theirs:10.1}{:8.2}{cpu_ratio:>11}{:10.1}", ours / theirs, own.peak_megabytes);
    Ok(ours / theirs)
}

struct Usage {
    output: Vec<u8>,
    cpu_seconds: f64,
    peak_megabytes: f64,
}

fn usage(words: &[&str], log: &Path) -> Result<Usage> {
    let ran =
        Command::new("time").args(["-f", "%U %S %M"]).args(words).arg(log).output().context("GNU time is needed")?;
    let last_line = String::from_utf8(ran.stderr)?.lines().last().unwrap_or_default().to_owned();
    let figures = last_line.split(' ').map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let [user, system, kilobytes] = figures[..] else { bail!("GNU time printed {last_line}") };
    Ok(Usage { output: ran.stdout, cpu_seconds: user + system, peak_megabytes: kilobytes / 1000.0 })
}

fn milliseconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}
