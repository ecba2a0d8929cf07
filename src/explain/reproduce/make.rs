//! make: makefiles written by hand, by CMake and by Automake, and `debian/rules`.

use super::cmake;
use super::invocation::{Invocation, is_variable};
use super::scene::{Scene, stands_in_sources};
use crate::model::{Kind, MakeFailure, Recipe};
use crate::target::target_of_object;
use crate::text::{extension, file_name};

const FOLDER: &[&str] = &["-C", "--directory"];
const MAKEFILE: &[&str] = &["-f", "--file", "--makefile"];
const WITH_VALUE: &[&str] = &["-C", "--directory", "-f", "--file", "--makefile", "-I", "-o", "-W"];
const DEBIAN_RULES: &str = "debian/rules";
/// The goals in which Automake's tests fail.
const TEST_GOALS: &[&str] = &["check-TESTS", "test-suite.log"];

pub fn goals(make: &Invocation) -> Vec<&str> {
    make.operands(WITH_VALUE).into_iter().filter(|word| !word.contains('=')).collect()
}

fn is_make(command: &Invocation) -> bool {
    command.tool() == "make"
}

/// make in `folder`, with all that the command which ran told it but its goals.
fn make_in(scene: &Scene, folder: &str, ran: Option<&Invocation>) -> Invocation {
    let make = scene.command("make", ran).with_folder("-C", folder);
    let Some(ran) = ran else { return make };
    let variables = ran.operands(WITH_VALUE).into_iter().filter(|word| word.contains('='));
    let flags = ["-e", "-r", "-R", "-B"].into_iter().filter(|flag| ran.has(flag));
    make.with(ran.options(MAKEFILE)).with(ran.options(&["-I"])).with(flags).with(variables)
}

fn top_folder(scene: &Scene, ran: Option<&Invocation>, stated: Option<&str>) -> Option<String> {
    scene.build_folder(ran.map(|ran| (ran, ran.folder(FOLDER))), stated)
}

/// A word with `=` would set a variable.
fn with_goal(make: Invocation, goal: &str) -> Option<Invocation> {
    if goal.contains('=') { None } else { make.with_operand(goal) }
}

pub fn build(scene: &Scene, failure: &MakeFailure) -> Option<Invocation> {
    if let Some(target) = failure.recipes.iter().find_map(cmake_target) {
        return cmake_build(scene, failure, &target);
    }
    let ran = scene.invocation(|command| is_make(command) || cmake::is_build(command));
    let mut command = match &ran {
        Some(ran) if cmake::is_build(ran) => return scene.repeated(ran),
        Some(ran) => as_it_ran(scene, failure, ran)?,
        // A script may give make variables that the log does not show.
        None if !scene.wrapped.is_empty() => return None,
        None => from_recipes(scene, failure)?,
    };
    if is_make(&command) && !command.has("-B") && may_leave_its_output(scene, failure) {
        command.arguments.insert(0, "-B".to_owned());
    }
    Some(command)
}

fn cmake_target(recipe: &Recipe) -> Option<String> {
    let path = [&recipe.makefile, &recipe.goal]
        .into_iter()
        .find(|path| path.contains("CMakeFiles/") && path.contains(".dir/"))?;
    target_of_object(path)
}

/// CMake's top makefile knows every target, and builds what it depends on first.
fn cmake_build(scene: &Scene, failure: &MakeFailure, target: &str) -> Option<Invocation> {
    // The target of an ExternalProject is the outer one.
    let outermost = failure.recipes.iter().rev().find_map(cmake_target).filter(|outer| outer != target);
    let stated = if outermost.is_some() { failure.top_folder.as_deref() } else { scene.rerun.folder.as_deref() };
    let target = outermost.as_deref().unwrap_or(target);
    if let Some(ran) = scene.invocation(cmake::is_build) {
        let command = with_goal(cmake::build(scene, &ran, stated)?.with(["--target"]), target)?;
        let variables = cmake::native_variables(&ran);
        return Some(if variables.is_empty() { command } else { command.with(["--"]).with(variables) });
    }
    let ran = scene.invocation(is_make);
    // A makefile written by hand may be around CMake's, and one of CMake's may be in a subfolder.
    let is_in_top = |ran: &&Invocation| {
        stated.is_none_or(|stated| {
            let folder = ran.folder(FOLDER);
            !ran.is_wrapped || scene.local(stated) == scene.local(&folder)
        })
    };
    let folder = top_folder(scene, ran.as_ref().filter(is_in_top), stated)?;
    if folder == "." && ran.is_none() && stands_in_sources() {
        return None;
    }
    with_goal(make_in(scene, &folder, ran.as_ref()), target)
}

/// A goal or an outer make can set variables for what it needs, so only a plain `make` is narrowed to the recipe.
fn as_it_ran(scene: &Scene, failure: &MakeFailure, ran: &Invocation) -> Option<Invocation> {
    let goals = goals(ran);
    let recipe = failure.recipes.first().filter(|recipe| recipe.depth == 0 && goals.is_empty());
    if recipe.is_none() && ran.is_wrapped {
        return scene.repeated(ran);
    }
    let make = make_in(scene, &top_folder(scene, Some(ran), failure.top_folder.as_deref())?, Some(ran));
    match recipe {
        Some(recipe) => with_goal(make, &recipe.goal),
        None => Some(make.with(goals)),
    }
}

fn from_recipes(scene: &Scene, failure: &MakeFailure) -> Option<Invocation> {
    let (inner, outer) = (failure.recipes.first()?, failure.recipes.last()?);
    if outer.makefile.ends_with(DEBIAN_RULES) {
        return with_goal(Invocation::new(DEBIAN_RULES), &outer.goal);
    }
    let (recipe, folder) = if outer.depth == 0 {
        // A tree of hand-written makefiles may be entered anywhere.
        let stated = failure.top_folder.as_deref();
        let subfolder = stated.and_then(|stated| scene.below_build_dir(stated));
        (outer, subfolder.or_else(|| top_folder(scene, None, stated))?)
    } else {
        // Any other makefile may have come with `-f`.
        let is_default = matches!(&inner.makefile[..], "" | "<builtin>" | "Makefile" | "makefile" | "GNUmakefile");
        (inner, scene.local(scene.rerun.folder.as_deref().filter(|_| is_default)?)?)
    };
    let goal = match recipe.goal.as_str() {
        goal if TEST_GOALS.contains(&goal) => "check",
        goal => goal
            .strip_suffix("-recursive")
            .or(goal.strip_suffix("-am"))
            .filter(|_| is_automake(scene, failure))
            .unwrap_or(goal),
    };
    with_goal(make_in(scene, &folder, None), goal)
}

fn is_automake(scene: &Scene, failure: &MakeFailure) -> bool {
    let is_own_goal = |goal: &str| {
        TEST_GOALS.contains(&goal) || matches!(goal, "all-am" | "check-am" | "all-recursive" | "check-recursive")
    };
    scene.build_has("config.status") || failure.recipes.iter().any(|recipe| is_own_goal(&recipe.goal))
}

/// `generate > prices.h` leaves a file even when it fails, which make then takes to be up to date.
fn may_leave_its_output(scene: &Scene, failure: &MakeFailure) -> bool {
    let Some(recipe) = failure.recipes.first() else { return false };
    let is_compilers =
        matches!(extension(&recipe.goal), "" | "o" | "obj" | "lo" | "la" | "a" | "exe" | "dll" | "dylib")
            || file_name(&recipe.goal).contains(".so");
    let is_from_script =
        !matches!(scene.finding.kind, Kind::CompileError | Kind::MissingHeader | Kind::BuildGraphError);
    // With -B, Automake's makefiles configure the project again.
    !is_compilers && is_from_script && !is_automake(scene, failure)
}

pub fn automake_test(
    scene: &Scene,
    name: &str,
    stated_top: Option<&str>,
    has_subfolders: bool,
) -> Option<Vec<Invocation>> {
    // Other runners print `FAIL: name` too.
    let mut outputs = scene.report.failed_edges.iter().flat_map(|edge| &edge.outputs);
    outputs.find(|output| TEST_GOALS.contains(&output.as_str()))?;
    let ran = scene.invocation(is_make);
    if ran.as_ref().is_some_and(|ran| goals(ran).contains(&"distcheck")) {
        return Some(vec![scene.repeated(&ran?)?]);
    }
    // make would expand the name.
    if !name.chars().all(|c| c.is_alphanumeric() || "-_./+".contains(c)) {
        return None;
    }
    let top = top_folder(scene, ran.as_ref(), stated_top)?;
    let folder = match &scene.rerun.folder {
        Some(folder) => scene.in_build(folder, &top, stated_top)?,
        None => top.clone(),
    };
    let make_in = |folder| {
        let mut make = make_in(scene, folder, ran.as_ref());
        make.arguments.retain(|word| !(is_variable(word) && word.starts_with("TESTS=")));
        make
    };
    let mut check = make_in(&folder).with(["check", &format!("TESTS={name}")]);
    if has_subfolders {
        check = check.with(["SUBDIRS="]);
    }
    // `check` does not rebuild the libraries of other folders.
    Some(if folder == top && !has_subfolders { vec![check] } else { vec![make_in(&top), check] })
}
