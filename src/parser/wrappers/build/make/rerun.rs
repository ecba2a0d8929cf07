//! make's command line, and the commands for makefiles written by hand, by CMake, by Automake and for Debian.

use crate::model::Kind;
use crate::rerun::side_log::SideLog;
use crate::rerun::{Command, Invocation, Program, Scene, Subject, Value, Word};
use crate::rerun::{is_compiled, is_plain, is_product, names_a_deed, stands_in_sources, variables};
use crate::support::object_path::target_of_object;
use crate::support::text::{extension, file_name};

const BUILD_FILE: &str = "Makefile";
const MAKEFILE: &[&str] = &["-f", "--file", "--makefile"];
/// With one of these make runs no recipe.
const IDLING: &[&str] = &["-n", "--dry-run", "--just-print", "--recon", "-q", "--question", "-t", "--touch"];
/// The goals in which Automake's tests fail.
const TEST_GOALS: &[&str] = &["check-TESTS", "test-suite.log"];

pub const MAKE: Program = Program {
    is_alias: |name| matches!(name, "gmake" | "mingw32-make"),
    is_flag: |flag| {
        matches!(flag, "-e" | "-r" | "-R" | "-B" | "-k" | "-s" | "-w" | "--keep-going" | "SUBDIRS=")
            || flag.strip_prefix("TESTS=").is_some_and(is_test_name)
    },
    options: &[
        ("-C", Value::Folder),
        ("--directory", Value::Folder),
        ("-f", Value::Passing(is_makefile)),
        ("--file", Value::Passing(is_makefile)),
        ("--makefile", Value::Passing(is_makefile)),
        ("-I", Value::Path),
        ("-j", Value::Count),
        ("--jobs", Value::Count),
        ("-l", Value::Count),
        ("-o", Value::UsersOwn),
        ("-W", Value::UsersOwn),
        ("-E", Value::UsersOwn),
        ("--eval", Value::UsersOwn),
    ],
    takes_variables: true,
    build_file: Some(BUILD_FILE),
    ..Program::new(&["make"], Value::Goal)
};

/// These goals install only below `debian`.
pub const DEBIAN_RULES: Program = Program::new(
    &["debian/rules"],
    Value::Passing(|goal| {
        matches!(goal, "build" | "build-arch" | "build-indep" | "binary" | "binary-arch" | "binary-indep")
    }),
);

/// make runs a test by this name, which a shell reads.
fn is_test_name(name: &str) -> bool {
    is_plain(name) && !name.starts_with('/') && !name.contains("..")
}

fn is_makefile(path: &str) -> bool {
    let is_named_so = file_name(path).to_lowercase().contains("makefile") || matches!(extension(path), "mk" | "mak");
    is_test_name(path) && is_named_so && !names_a_deed(path)
}

#[derive(Debug)]
pub struct Failure {
    /// The recipe that failed, then those of the makes around it. Empty if make refused the makefile.
    pub recipes: Vec<Recipe>,
    /// Where the outermost make ran.
    pub top_folder: Option<String>,
    /// Of the makes that say where they run, the outermost one's folder.
    pub first_entered: Option<String>,
}

#[derive(Debug)]
pub struct Recipe {
    /// Empty before make 4.2.
    pub makefile: String,
    pub goal: String,
    /// How many makes are around it.
    pub depth: u32,
    /// The log shows a compiler that writes the goal.
    pub is_linked: bool,
}

#[derive(Debug)]
pub struct AutomakeTest {
    pub name: String,
    pub top_folder: Option<String>,
    pub has_subfolders: bool,
}

/// make in `folder`, with the makefile and the allowed variables of the command that ran.
fn make_in(scene: &Scene, folder: &Word, ran: Option<&Invocation>) -> Option<Command> {
    let make = scene.command(&MAKE, ran).with_folder("-C", folder);
    let Some(ran) = ran else { return Some(make) };
    if IDLING.iter().any(|flag| ran.has(flag)) {
        return None;
    }
    let flags = ["-e", "-r", "-R", "-B"].into_iter().filter(|flag| ran.has(flag));
    let mut variables = scene.variables(&MAKE, ran);
    variables.retain(|variable| !variable.as_str().starts_with("TESTS="));
    let files = [scene.options(&MAKE, ran, MAKEFILE)?, scene.options(&MAKE, ran, &["-I"])?].concat();
    Some(make.with(files).with(flags).with(variables))
}

fn given(ran: Option<&Invocation>) -> Option<(&Invocation, String)> {
    ran.map(|ran| (ran, MAKE.folder(ran)))
}

/// A trace shows each `cd` but not the end of its subshell, so their sum can be a folder that never was.
fn is_contradicted(ran: &Invocation, entered: Option<&str>) -> bool {
    let Some(entered) = entered.filter(|_| !ran.is_wrapped && !ran.directory.starts_with('.')) else { return false };
    let passes_through = |folder: &str| format!("{entered}/").contains(&format!("/{}/", folder.trim_matches('/')));
    passes_through(file_name(&ran.directory)) && !passes_through(&ran.directory)
}

/// A recipe hands its goal to a shell, so that only a plain one will do.
fn goal_of(scene: &Scene, goal: &str) -> Option<Word> {
    scene.goal(goal).filter(|_| is_plain(goal))
}

/// A variable that is left out may be what kept a goal from doing more.
fn keeps_all_variables(ran: &Invocation) -> bool {
    let assignments = ran.arguments.iter().filter(|word| word.contains('=') && !word.starts_with('-'));
    ran.is_wrapped
        || ran.variables.iter().chain(assignments).all(|word| variables::is_allowed(word) || (MAKE.is_flag)(word))
}

impl Recipe {
    /// Any other may have come with `-f`.
    fn has_default_makefile(&self) -> bool {
        matches!(file_name(&self.makefile), "" | "<builtin>" | "Makefile" | "makefile" | "GNUmakefile")
    }

    /// The goal, if it is a file that a compiler or a generator of code writes.
    fn product(&self, scene: &Scene) -> Option<Word> {
        if self.is_linked || is_product(&self.goal) { scene.product(&self.goal) } else { None }
    }

    fn cmake_target(&self) -> Option<String> {
        let is_cmakes = |path: &&String| path.contains("CMakeFiles/") && path.contains(".dir/");
        target_of_object([&self.makefile, &self.goal].into_iter().find(is_cmakes)?)
    }
}

impl Subject for Failure {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        if let Some(target) = self.recipes.iter().find_map(Recipe::cmake_target) {
            return Some(vec![self.cmake_target(scene, &target)?]);
        }
        let tool = scene.build_tool(|program| program.build_file == Some(BUILD_FILE) || program.narrow.is_some());
        let command = match &tool {
            Some((program, ran)) if program.narrow.is_some() => {
                return Some(vec![scene.repeated(program, ran).filter(|_| !self.is_in_deed())?]);
            }
            Some((_, ran)) => self.as_it_ran(scene, ran).or_else(|| self.product_alone(scene, Some(ran)))?,
            // A script may give make variables that the log does not show.
            None if !scene.wrapped.is_empty() => return None,
            None => match self.recipes.last() {
                Some(outer) if outer.makefile.ends_with(DEBIAN_RULES.start[0]) => {
                    let goal = scene.word(DEBIAN_RULES.operand, &outer.goal)?;
                    return Some(vec![Command::new(&DEBIAN_RULES).with([goal])]);
                }
                _ => self.outermost_recipe(scene).or_else(|| self.product_alone(scene, None))?,
            },
        };
        Some(vec![if self.may_leave_its_output(scene) { command.with_first("-B") } else { command }])
    }
}

impl Failure {
    /// Whether one of the makes was doing more than building or testing.
    fn is_in_deed(&self) -> bool {
        self.recipes.iter().any(|recipe| !is_product(&recipe.goal) && names_a_deed(&recipe.goal))
    }

    /// CMake's top makefile knows every target, and builds what it depends on first.
    fn cmake_target(&self, scene: &Scene, target: &str) -> Option<Command> {
        // The target of an ExternalProject is the outer one.
        let outermost = self.recipes.iter().rev().find_map(Recipe::cmake_target).filter(|outer| outer != target);
        let stated = if outermost.is_some() { self.top_folder.as_deref() } else { scene.folder };
        let goal = goal_of(scene, outermost.as_deref().unwrap_or(target))?;
        if let Some((Program { narrow: Some(narrow), .. }, ran)) = scene.build_tool(|program| program.narrow.is_some())
        {
            return narrow(scene, &ran, stated, goal);
        }
        let ran = scene.invocation(|command| MAKE.ran(command));
        // A makefile written by hand may be around CMake's, and one of CMake's may be in a subfolder.
        let is_in_top = |ran: &&Invocation| {
            stated.is_none_or(|stated| !ran.is_wrapped || scene.local(stated) == scene.local(&MAKE.folder(ran)))
        };
        let folder = scene.generated_folder(given(ran.as_ref().filter(is_in_top)), stated)?;
        if folder.is_here() && ran.is_none() && stands_in_sources() {
            return None;
        }
        Some(make_in(scene, &folder, ran.as_ref())?.with([goal]))
    }

    fn top(&self, scene: &Scene, ran: Option<&Invocation>) -> Option<Word> {
        if ran.is_some_and(|ran| is_contradicted(ran, self.first_entered.as_deref())) {
            return None;
        }
        let stated = self.top_folder.as_deref();
        // A tree of hand-written makefiles may be entered anywhere.
        let subfolder = stated.filter(|_| ran.is_none()).and_then(|stated| scene.below_build_dir(stated));
        if self.is_automake(scene) || self.is_kbuild() {
            subfolder.or_else(|| scene.generated_folder(given(ran), stated))
        } else {
            subfolder.or_else(|| scene.build_folder(given(ran), stated))
        }
    }

    /// The same for a goal that is no file, which does whatever its folder is for.
    fn top_for_phony(&self, scene: &Scene, ran: Option<&Invocation>) -> Option<Word> {
        // Modules are built with the kernel's makefiles too, from a makefile of their own.
        if self.is_kbuild() {
            scene.build_folder(given(ran), self.top_folder.as_deref())?;
        }
        self.top(scene, ran).filter(|top| !self.is_in_deed() && !names_a_deed(file_name(top.as_str())))
    }

    /// A goal or an outer make can set variables for what it needs, so only a plain `make` is narrowed to the recipe.
    fn as_it_ran(&self, scene: &Scene, ran: &Invocation) -> Option<Command> {
        let top = self.top_for_phony(scene, Some(ran)).filter(|_| keeps_all_variables(ran))?;
        let own_product = |goal: &str| self.recipes.iter().find(|recipe| recipe.goal == goal)?.product(scene);
        let mut goals = MAKE.goals(ran);
        match self.recipes.first().filter(|recipe| recipe.depth == 0 && goals.is_empty()) {
            Some(recipe) => goals.push(&recipe.goal),
            None if ran.is_wrapped => return scene.repeated(&MAKE, ran),
            None => {}
        }
        let goals = goals.into_iter().map(|goal| own_product(goal).or_else(|| goal_of(scene, goal)));
        Some(make_in(scene, &top, Some(ran))?.with(goals.collect::<Option<Vec<_>>>()?))
    }

    fn outermost_recipe(&self, scene: &Scene) -> Option<Command> {
        let (inner, outer) = (self.recipes.first()?, self.recipes.last()?);
        let (recipe, folder) = match outer.depth {
            0 => (outer, self.top_for_phony(scene, None)?),
            _ => (inner, self.inner_folder(scene, None).filter(|_| !self.is_in_deed())?),
        };
        let goal = match recipe.goal.as_str() {
            goal if TEST_GOALS.contains(&goal) => "check",
            goal if self.is_automake(scene) => {
                goal.strip_suffix("-recursive").or(goal.strip_suffix("-am")).unwrap_or(goal)
            }
            goal => goal,
        };
        Some(make_in(scene, &folder, None)?.with([recipe.product(scene).or_else(|| goal_of(scene, goal))?]))
    }

    /// Only the file that failed, for goals that may do more than build.
    fn product_alone(&self, scene: &Scene, ran: Option<&Invocation>) -> Option<Command> {
        let recipe = self.recipes.first()?;
        let goal = recipe.product(scene)?;
        let make = if recipe.depth == 0 || self.is_kbuild() {
            make_in(scene, &self.top(scene, ran)?, ran)?
        } else {
            let variables = ran.map(|ran| scene.variables(&MAKE, ran)).unwrap_or_default();
            scene.command(&MAKE, ran).with_folder("-C", &self.inner_folder(scene, ran)?).with(variables)
        };
        Some(make.with([goal]))
    }

    /// Where the make that failed ran, if it can be started there.
    fn inner_folder(&self, scene: &Scene, ran: Option<&Invocation>) -> Option<Word> {
        let folder = scene.folder.filter(|_| self.recipes.first().is_some_and(Recipe::has_default_makefile))?;
        scene.local(folder).or_else(|| scene.in_build(folder, &self.top(scene, ran)?, self.top_folder.as_deref()))
    }

    /// The kernel's top makefile takes any object as a goal.
    fn is_kbuild(&self) -> bool {
        let is_of_tree =
            |recipe: &Recipe| recipe.makefile.ends_with("scripts/Makefile.build") && recipe.goal.contains('/');
        self.recipes.first().is_some_and(is_of_tree)
    }

    fn is_automake(&self, scene: &Scene) -> bool {
        let is_own_goal = |goal: &str| {
            TEST_GOALS.contains(&goal) || matches!(goal, "all-am" | "check-am" | "all-recursive" | "check-recursive")
        };
        scene.trees.build_has("config.status") || self.recipes.iter().any(|recipe| is_own_goal(&recipe.goal))
    }

    /// `generate > prices.h` leaves a file even when it fails, which make then takes to be up to date.
    fn may_leave_its_output(&self, scene: &Scene) -> bool {
        let Some(recipe) = self.recipes.first() else { return false };
        let is_compilers = extension(&recipe.goal).is_empty() || is_compiled(&recipe.goal);
        let is_from_script =
            !matches!(scene.finding.kind, Kind::CompileError | Kind::MissingHeader | Kind::BuildGraphError);
        // With -B, Automake's makefiles configure the project again.
        !is_compilers && is_from_script && !self.is_automake(scene)
    }
}

impl Subject for AutomakeTest {
    fn side_log(&self) -> Option<&dyn SideLog> {
        Some(self)
    }

    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        // Other runners print `FAIL: name` too.
        let mut outputs = scene.report.failed_edges.iter().flat_map(|edge| &edge.outputs);
        outputs.find(|output| TEST_GOALS.contains(&output.as_str()))?;
        let ran = scene.invocation(|command| MAKE.ran(command));
        if let Some(ran) = ran.as_ref().filter(|ran| MAKE.goals(ran).contains(&"distcheck")) {
            return Some(vec![scene.repeated(&MAKE, ran)?]);
        }
        let tests = scene.word(Value::Passing(is_test_name), &self.name)?.after("TESTS=");
        let stated_top = self.top_folder.as_deref();
        let top = scene.generated_folder(given(ran.as_ref()), stated_top)?;
        let folder = match scene.folder {
            Some(folder) => scene.in_build(folder, &top, stated_top)?,
            None => top.clone(),
        };
        let check = make_in(scene, &folder, ran.as_ref())?.with(["check".into(), tests]);
        let check = check.with(self.has_subfolders.then_some("SUBDIRS="));
        // `check` does not rebuild the libraries of other folders.
        let needs_build = folder != top || self.has_subfolders;
        Some(if needs_build { vec![make_in(scene, &top, ran.as_ref())?, check] } else { vec![check] })
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn a_folder_that_make_contradicts_gives_no_command() {
        let log = |first: &str| {
            format!(
                "+ cd {first}\n+ cd out\n+ make\nmake[1]: Entering directory '/w/shop/out/lib'\n\
    a.c:1:1: error: no name 'n'\nmake[1]: *** [rules.mk:2: a.o] Error 1\nmake: *** [Makefile:2: all] Error 2"
            )
        };
        assert_eq!(command(&log("docs")), None);
        assert_eq!(command(&log("shop")).as_deref(), Some("make -C shop/out"));
    }
}
