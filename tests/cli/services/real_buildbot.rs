//! Against a real master and worker on loopback.

use crate::server::diagnoses;
use crate::support::*;
use serde_json::{Value, json};
use std::process::{Child, Command, Stdio};

struct Service(Child);

impl Drop for Service {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    for _ in 0..600 {
        if is_done() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    panic!("Buildbot did not get there");
}

struct Buildbot {
    _services: [Service; 2],
    folder: Folder,
    url: String,
}

impl Buildbot {
    fn start() -> Self {
        let folder = Folder::with(&[("project/Makefile", "all:\n\tcc -fsyntax-only cart.c\n")]);
        let [web_port, worker_port] = [(); 2]
            .map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|socket| socket.local_addr().unwrap().port().to_string());
        let create_worker = format!("buildbot-worker create-worker worker 127.0.0.1:{worker_port} worker-1 password");
        assert!(folder.shell(&format!("buildbot create-master master; {create_worker}")).0);
        folder.write("master/master.cfg", fixture("tests/buildbot/master.cfg"));
        let path = path_with_binary();
        let start = |program: &str, name: &str| {
            let mut command = Command::new(program);
            command.args(["start", "--nodaemon", name]).current_dir(folder.path("")).env_clear();
            command.env("PROJECT", folder.path("project")).envs([
                ("PATH", path.as_str()),
                ("WEB_PORT", &web_port),
                ("WORKER_PORT", &worker_port),
                ("DEPLOY_TOKEN", "not-for-printing"),
            ]);
            Service(command.stdout(Stdio::null()).spawn().unwrap())
        };
        let master = start("buildbot", "master");
        let log = folder.path("master/twistd.log");
        wait_until(|| std::fs::read_to_string(&log).is_ok_and(|log| log.contains("BuildMaster is running")));
        let worker = start("buildbot-worker", "worker");
        Self { _services: [master, worker], folder, url: format!("http://127.0.0.1:{web_port}") }
    }

    fn api(&self, path: &str) -> Option<String> {
        ureq::get(format!("{}/api/v2/{path}", self.url)).call().ok()?.body_mut().read_to_string().ok()
    }

    /// Commits one file, and returns the link to the build of it, as the browser shows it.
    fn build(&self, (builder, number): (&str, u32), [branch, author, subject, file, text]: [&str; 5]) -> String {
        self.folder.write(&format!("project/{file}"), text);
        let (revision, files) = (format!("{branch}-{number}"), json!([file]).to_string());
        let change =
            [("author", author), ("comments", subject), ("branch", branch), ("revision", &revision), ("files", &files)];
        ureq::post(format!("{}/change_hook/base", self.url)).send_form(change).unwrap();
        let record = || serde_json::from_str::<Value>(&self.api(&format!("builders/{builder}/builds/{number}"))?).ok();
        wait_until(|| record().is_some_and(|record| record["builds"][0]["complete"] == true));
        format!("{}/#/builders/{}/builds/{number}", self.url, record().unwrap()["builds"][0]["builderid"])
    }
}

fn as_json(args: &[&str], stdin: &str) -> Ran {
    run(&[&["--format", "json"], args].concat(), stdin)
}

/// One test, since a master takes seconds to start.
#[test]
fn builds_are_read_and_compared_and_the_recipe_runs() {
    if !has_tools(&["buildbot", "buildbot-worker", "make", "cc"]) {
        return;
    }
    let buildbot = Buildbot::start();
    let commits = [
        ["main", "Bo", "Start the cart", "cart.c", "int n;\n"],
        ["main", "Ada", "Count the cart", "cart.c", "int n = total;\n"],
        ["main", "Bo", "Start a till", "till.c", "int m;\n"],
        ["main", "Cy", "Explain the count", "cart.c", "/* Of all items. */\nint n = total;\n"],
        ["main", "Di", "Mend a typo", "README.md", "Shop\n"],
    ];
    let builds: Vec<String> =
        (1..).zip(commits).map(|(number, commit)| buildbot.build(("shop", number), commit)).collect();
    one_build_is_read(&buildbot, &builds);
    a_late_build_names_the_first_bad_one(&buildbot, &builds);
    steps_count_as_the_master_counts_them(&buildbot);
}

fn one_build_is_read(buildbot: &Buildbot, builds: &[String]) {
    let [green, red, still_red, ..] = builds else { unreachable!() };
    assert_eq!(run(&[green], "").code, 0);
    let direct = as_json(&["--all", red], "");
    let Value::Object(report) = direct.json()["reports"][0].take() else { panic!() };
    let (build, findings) = (&report["build"], items(&report["findings"]));
    assert_eq!(json!([build["worker"], build["previous"], build["revision"]]), json!(["worker-1", "passed", "main-2"]));
    assert_eq!(findings.len(), 1, "{report:#?}");
    assert_eq!(
        json!([findings[0]["location"]["file"], findings[0]["change"]["relation"]]),
        json!(["cart.c", "related"])
    );
    assert!(!direct.out.contains("not-for-printing"));

    let mail = |url: &str| {
        format!(
            "A failed build has been detected on builder shop while building shop.\nFull details are available at: {url}\n"
        )
    };
    assert_eq!(as_json(&["--fetch"], &mail(red)).top()["baseline"], "new");
    assert_eq!(as_json(&["--fetch"], &mail(still_red)).top()["baseline"], "existing");
    assert_eq!(as_json(&[still_red, "--baseline", red], "").top()["baseline"], "existing");
    assert_has(run(&[&format!("{}/#/builders/shop/builds/99", buildbot.url)], "").err, "404");
    let path = red.split_once("#/").unwrap().1;
    assert_has(buildbot.api(&format!("{path}/steps/1/logs/diagnosis/raw")).unwrap(), "cart.c:1:9");
}

fn a_late_build_names_the_first_bad_one(buildbot: &Buildbot, builds: &[String]) {
    let builder = format!("{}/#/builders/shop", buildbot.url);
    for args in [
        &[&*builds[4]][..],
        &[&builds[4], "--fetch"],
        &[&builds[4], "--history"],
        &[&builder],
        &[&builder, "--history"],
    ] {
        let cause = as_json(args, "").json()["causes"][0].take();
        let onset = json!([cause["first_bad"], cause["last_good"], cause["suspects"][0]["revision"]]);
        assert_eq!(onset, json!([builds[1], builds[0], "main-2"]), "{args:?}");
        let text = run(args, "").out;
        assert_has(&text, "\"Count the cart\" by Ada");
        assert!(!text.contains("by Cy"), "{text}");
    }
}

fn steps_count_as_the_master_counts_them(buildbot: &Buildbot) {
    let parent = buildbot.build(("all", 1), ["release", "Bo", "Release", "NEWS", "1.0\n"]);
    // Each builder with the name that its compiler misses.
    let failures = |link: &str| {
        let brief = |line: &String| line.replace(['‘', '’', '\''], "").split(" undeclared").next().unwrap().to_owned();
        let mut failures: Vec<String> = diagnoses(&as_json(&[link], "")).iter().map(brief).collect();
        failures.sort();
        failures
    };
    let url = &buildbot.url;
    assert_eq!(failures(&parent), ["gcc+clang: till", "strict: spare"]);
    assert_eq!(failures(&format!("{url}/#/builders/gcc+clang/builds/1")), ["gcc+clang: till"]);
    assert_eq!(failures(&format!("{url}/#/buildrequests/2?redirect_to_build=true")), ["shop: total"]);
    for master in [url.clone(), format!("{url}/#/waterfall"), format!("{url}/api/v2")] {
        assert_eq!(failures(&master), ["gcc+clang: till", "shop: total", "strict: spare"]);
    }
}
