//! Against a real master and worker on loopback.

use crate::support::*;
use serde_json::Value;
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

fn get(url: &str) -> Option<String> {
    ureq::get(url).call().ok()?.body_mut().read_to_string().ok()
}

#[test]
fn builds_are_read_and_compared_and_the_recipe_runs() {
    if !has_tools(&["buildbot", "buildbot-worker", "make", "cc"]) {
        return;
    }
    let folder = Folder::with(&[("project/Makefile", "all:\n\tcc -fsyntax-only cart.c\n")]);
    let [web_port, worker_port] = [(); 2]
        .map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap())
        .map(|socket| socket.local_addr().unwrap().port().to_string());
    assert!(
        folder
            .shell(&format!(
                "buildbot create-master master; buildbot-worker create-worker worker \
        127.0.0.1:{worker_port} worker-1 password"
            ))
            .0
    );
    folder.write("master/master.cfg", fixture("tests/buildbot/master.cfg"));
    let path =
        format!("{}:{}", std::path::Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let start = |program: &str, name: &str| {
        let mut command = Command::new(program);
        command
            .args(["start", "--nodaemon", name])
            .current_dir(folder.path(""))
            .env_clear()
            .env("PROJECT", folder.path("project"));
        command.envs([
            ("PATH", path.as_str()),
            ("WEB_PORT", &web_port),
            ("WORKER_PORT", &worker_port),
            ("DEPLOY_TOKEN", "not-for-printing"),
        ]);
        Service(command.stdout(Stdio::null()).spawn().unwrap())
    };
    let _master = start("buildbot", "master");
    wait_until(|| {
        std::fs::read_to_string(folder.path("master/twistd.log"))
            .is_ok_and(|log| log.contains("BuildMaster is running"))
    });
    let _worker = start("buildbot-worker", "worker");

    let base = format!("http://127.0.0.1:{web_port}");
    let build = |number: u32, source: &str| {
        folder.write("project/cart.c", source);
        let change = [
            ("author", "dev"),
            ("comments", "Edit the cart"),
            ("branch", "main"),
            ("revision", &format!("r{number}")),
            ("files", "[\"cart.c\"]"),
        ];
        ureq::post(format!("{base}/change_hook/base")).send_form(change).unwrap();
        let record = || serde_json::from_str::<Value>(&get(&format!("{base}/api/v2/builders/1/builds/{number}"))?).ok();
        wait_until(|| record().is_some_and(|record| record["builds"][0]["complete"] == true));
        format!("{base}/#/builders/1/builds/{number}")
    };
    let [green, red, still_red] = [build(1, "int n;\n"), build(2, "int n = total;\n"), build(3, "int n = total;\n")];

    assert_eq!(run(&[&green], "").code, 0);
    let direct = run(&["--all", "--format", "json", &red], "");
    let report = &direct.json()["reports"][0];
    assert_eq!(
        (&report["build"]["worker"], &report["build"]["previous"], &report["build"]["revision"]),
        (&"worker-1".into(), &"passed".into(), &"r2".into())
    );
    assert_eq!(report["findings"].as_array().unwrap().len(), 1, "{report:#}");
    assert_eq!(
        (&report["findings"][0]["location"]["file"], &report["findings"][0]["change"]["relation"]),
        (&"cart.c".into(), &"related".into())
    );
    assert!(!direct.out.contains("not-for-printing"));

    let novelty =
        |args: &[&str], stdin: String| run(&[&["--format", "json"], args].concat(), stdin).top()["baseline"].take();
    let mail = |url: &str| {
        format!(
            "A failed build has been detected on builder shop while building shop.\n\
                Full details are available at: {url}\n"
        )
    };
    assert_eq!(novelty(&["--fetch"], mail(&red)), "new");
    assert_eq!(novelty(&["--fetch"], mail(&still_red)), "existing");
    assert_eq!(novelty(&[&still_red, "--baseline", &red], String::new()), "existing");
    assert_has(run(&[&format!("{base}/#/builders/1/builds/99")], "").err, "404");
    assert_has(get(&format!("{base}/api/v2/builders/1/builds/2/steps/1/logs/diagnosis/raw")).unwrap(), "cart.c:1:9");
}
