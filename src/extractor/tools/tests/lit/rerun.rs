//! lit's command line, and the command for one test. A filter that matches nothing is an error to lit, so none of these
//! can pass by running nothing.

use crate::rerun::{Command, Program, Scene, Subject, Value, Word};
use crate::support::pattern::pattern;
use crate::support::text::file_name;

/// It knows where the build put each suite's configuration.
const OWN_LIT: &str = "bin/llvm-lit";
const VERBOSE: &[&str] = &["-v", "-sv", "-vv", "-a", "--verbose"];

pub const LIT: Program = Program {
    is_alias: |name| name == "lit",
    is_own_file: true,
    is_flag: |flag| {
        VERBOSE.contains(&flag) || matches!(flag, "-s" | "--succinct" | "--no-progress-bar" | "--time-tests")
    },
    options: &[
        ("--filter", Value::Text),
        ("--order", Value::Name),
        ("-j", Value::Count),
        ("--workers", Value::Count),
        ("--timeout", Value::Count),
        ("--xunit-xml-output", Value::Needless),
        ("--param", Value::UsersOwn),
    ],
    filter_variable: Some("LIT_FILTER"),
    ..Program::on_file(&["llvm-lit"])
};

#[derive(Debug)]
pub struct Test {
    /// A pattern for its path within its suite. A unit test has none that lit could select it by.
    pub path: Option<String>,
    pub file: Option<String>,
}

impl Subject for Test {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        let filter = self.path.as_ref().and_then(|path| scene.word(Value::Text, &format!(":: {path}$")));
        let command = as_it_ran(scene, filter.clone()).or_else(|| check_target(scene, filter));
        Some(vec![command.or_else(|| on_file(scene, self.file.as_deref()?))?])
    }
}

fn as_it_ran(scene: &Scene, filter: Option<Word>) -> Option<Command> {
    let ran = scene.invocation(|command| LIT.ran(command))?;
    let is_verbose = VERBOSE.iter().any(|flag| ran.has(flag));
    let command = scene.repeated(&LIT, &ran)?.with((!is_verbose).then_some("-v"));
    Some(command.with(filter.into_iter().flat_map(|filter| ["--filter".into(), filter])))
}

/// The build's own target for the tests, which rebuilds the tools that they run.
fn check_target(scene: &Scene, filter: Option<Word>) -> Option<Command> {
    let is_check = |output: &String| file_name(output).starts_with("check");
    let mut checks = scene.report.failed_edges.iter().filter(|edge| edge.outputs.first().is_some_and(is_check));
    let only_check = checks.next().filter(|_| checks.next().is_none());
    let rerun = scene.report.edge_of(scene.finding).or(only_check)?.rerun.as_ref()?;
    let command = rerun.subject.commands(&scene.of(rerun))?.pop()?;
    Some(filter.into_iter().fold(command, |command, filter| command.with_variable(filter.after("LIT_FILTER="))))
}

fn on_file(scene: &Scene, file: &str) -> Option<Command> {
    let lit = match scene.build_dir() {
        Some(folder) if scene.trees.build_has(OWN_LIT) => Command::of_file(folder.join(OWN_LIT)?),
        _ if !scene.wrapped.is_empty() => return None,
        _ => Command::new(&LIT),
    };
    // Some of LLVM's builders call the checkout `llvm`.
    let in_llvm = || scene.local(pattern!(r"/llvm/([\w-]+/test/.+)$").groups(file).map(|[path]| path)?);
    Some(lit.with_option("-v", scene.source_file(file).or_else(in_llvm)?))
}
