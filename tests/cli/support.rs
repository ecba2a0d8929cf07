use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_buildtriage");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const ERROR_LOG: &str = "[1/2] CC cart.o\nFAILED: cart.o \ncc -c src/cart.c\n\
    src/cart.c:3:5: error: 'total' undeclared\nninja: build stopped: subcommand failed.\n";

pub const LINK_LOG: &str = "FAILED: shop \ncc cart.o -o shop\nld.lld: error: undefined symbol: weigh\n\
    >>> referenced by cart.c\nninja: build stopped: subcommand failed.\n";

pub const GN_TOOLCHAIN: &str = r#"toolchain("host") {
  tool("cc") {
    command = "cc {{include_dirs}} -c {{source}} -o {{output}}"
    outputs = [ "{{source_out_dir}}/{{label_name}}.{{source_name_part}}.o" ]
  }
  tool("cxx") {
    command = "c++ {{include_dirs}} -c {{source}} -o {{output}}"
    outputs = [ "{{source_out_dir}}/{{label_name}}.{{source_name_part}}.o" ]
  }
  tool("alink") {
    command = "rm -f {{output}} && ar rcsT {{output}} {{inputs}}"
    outputs = [ "lib/lib{{target_output_name}}.a" ]
  }
  tool("link") {
    command = "cc -o {{output}} {{inputs}} {{libs}}"
    lib_switch = "-l"
    outputs = [ "bin/{{target_output_name}}" ]
  }
  tool("stamp") {
    command = "touch {{output}}"
  }
}
"#;

/// With any of these set, a report would be named after the job that runs the tests.
const JOB_VARIABLES: &[&str] = &[
    "GITHUB_ACTIONS", "GITHUB_JOB", "GITLAB_CI", "CI_JOB_NAME", "JENKINS_URL", "JOB_NAME", "BUILDKITE",
    "BUILDKITE_LABEL",
];

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }

    /// The first finding of the first report.
    #[track_caller]
    pub fn top(&self) -> Value {
        self.json()["reports"][0]["findings"][0].take()
    }
}

pub fn run_in(folder: impl AsRef<Path>, args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    let mut command = Command::new(BINARY);
    for name in JOB_VARIABLES {
        command.env_remove(name);
    }
    command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command.current_dir(folder).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut pipe, bytes) = (child.stdin.take().unwrap(), stdin.as_ref().to_vec());
    // It may end without reading them.
    std::thread::spawn(move || pipe.write_all(&bytes));
    child.wait_with_output().unwrap().into()
}

/// With no variable but these and `PATH`, and so with none of the user's tokens or proxies.
pub fn run_with(variables: &[(&str, &str)], program: &str, args: &[&str]) -> Ran {
    let home = Folder::with(&[]);
    let mut command = Command::new(program);
    command.env_clear().env("PATH", std::env::var("PATH").unwrap()).env("HOME", home.path(""));
    command.envs(variables.iter().copied()).current_dir(home.path("")).args(args).output().unwrap().into()
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

pub fn run(args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    run_in(ROOT, args, stdin)
}

#[track_caller]
pub fn report(log: impl AsRef<[u8]>) -> Value {
    run(&["--format", "json"], log).json()["reports"][0].take()
}

#[track_caller]
pub fn top(log: impl AsRef<[u8]>) -> Value {
    run(&["--format", "json"], log).top()
}

/// Paths relative to the project.
pub fn fixtures() -> Vec<String> {
    let list = |folder: &'static str| {
        std::fs::read_dir(Path::new(ROOT).join(folder))
            .unwrap()
            .map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    let mut paths: Vec<String> = list("fixtures/real").chain(list("fixtures/written")).collect();
    paths.sort();
    paths
}

pub fn fixture(path: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// The report for one log of the project, without the cost of a process.
pub fn diagnose_file(path: &str) -> Value {
    let log = std::fs::File::open(Path::new(ROOT).join(path)).unwrap_or_else(|error| panic!("{path}: {error}"));
    let mut diagnosis = buildtriage::diagnose(path, log).unwrap_or_else(|error| panic!("{path}: {error}"));
    diagnosis["reports"][0].take()
}

/// The elements of a JSON array. An empty array may have been left out.
pub fn items(array: &Value) -> &[Value] {
    array.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    for (name, text) in members {
        archive
            .start_file(
                *name,
                zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated),
            )
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn path_with_binary() -> String {
    format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap())
}

/// Says so if one is missing. `.ci/run` installs them all, and there a skip is a failure.
pub fn has_tools(tools: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let Some(missing) =
        tools.iter().find(|tool| !std::env::split_paths(&path).any(|folder| folder.join(tool).is_file()))
    else {
        return true;
    };
    assert!(std::env::var_os("BUILDTRIAGE_NO_SKIPS").is_none(), "{missing} is not installed");
    // Not eprintln, which the test harness would swallow.
    let notice = format!("skipped {}: {missing} is not installed\n", std::thread::current().name().unwrap());
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    false
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
        run_in(self.path(""), args, stdin)
    }

    /// Whether the script passed, and all that it printed.
    pub fn shell(&self, script: &str) -> (bool, String) {
        let output = Command::new("bash")
            .args(["-ec", &format!("exec 2>&1; unset {}\n{script}", JOB_VARIABLES.join(" "))])
            .env("LC_ALL", "C")
            .env("BUILDTRIAGE", BINARY)
            .env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .current_dir(self.path(""))
            .output()
            .unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

#[track_caller]
pub fn assert_has(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}

/// A git repository in `shop`, beside folders of its own for the cache and for temporary files.
pub struct Checkout(pub Folder);

impl Checkout {
    /// The files are committed, and tagged `start`.
    pub fn with(files: &[(&str, &str)], tools: &[&str]) -> Option<Self> {
        if !has_tools(&["git", "cc"]) || !has_tools(tools) {
            return None;
        }
        let checkout = Self(Folder::with(&[("tmp/.keep", "")]));
        files.iter().for_each(|(name, text)| checkout.0.write(&format!("shop/{name}"), text));
        checkout.must("git init -qb main; git config user.name dev; git config user.email dev@example.org");
        checkout.commit("Start", "true");
        checkout.must("git tag start");
        Some(checkout)
    }

    /// `buildtriage` is in its `PATH`, and it does not run in a CI job.
    pub fn command(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        for name in JOB_VARIABLES.iter().chain(&["CI"]) {
            command.env_remove(name);
        }
        command.env("PATH", path_with_binary()).env("LC_ALL", "C").env("OUTSIDE", self.0.path(""));
        command.env("XDG_CACHE_HOME", self.0.path("cache")).env("TMPDIR", self.0.path("tmp"));
        command.args(["-ec", script]).current_dir(self.0.path("shop")).stdin(Stdio::null());
        command
    }

    pub fn sh(&self, script: &str) -> Ran {
        self.command(script).output().unwrap().into()
    }

    #[track_caller]
    pub fn must(&self, script: &str) -> String {
        let ran = self.sh(script);
        assert_eq!(ran.code, 0, "{script}: {}{}", ran.out, ran.err);
        ran.out
    }

    #[track_caller]
    pub fn commit(&self, subject: &str, script: &str) {
        self.must(&format!("{script}; git add -A; git commit -qm '{subject}'"));
    }
}
