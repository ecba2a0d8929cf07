//! A generator that refused the project.

use super::cmake;
use super::invocation::Invocation;
use super::scene::Scene;
use crate::model::Generator;

pub fn again(scene: &Scene, generator: Generator) -> Option<Invocation> {
    // The build tool ran the generator, and will again.
    if scene.report.edge_of(scene.finding).is_some() {
        return None;
    }
    if let Some(ran) = scene.invocation(|command| configures(command, generator)) {
        return scene.repeated(&ran);
    }
    if !scene.wrapped.is_empty() {
        return None;
    }
    // Only a build folder that has kept its options can stand in for the command.
    let (options_file, command) = match generator {
        Generator::Cmake => ("CMakeCache.txt", Invocation::new("cmake")),
        Generator::Gn => ("args.gn", Invocation::new("gn").with(["gen"])),
        Generator::Meson => ("meson-private/coredata.dat", Invocation::new("ninja").with(["reconfigure", "-C"])),
        Generator::Autoconf => return None,
    };
    command.with_operand(&scene.build_dir().filter(|_| scene.build_has(options_file))?)
}

fn configures(command: &Invocation, generator: Generator) -> bool {
    match generator {
        Generator::Cmake => {
            let is_other_mode = ["--install", "--version", "-E"].iter().any(|mode| command.has(mode));
            command.tool() == "cmake" && !cmake::is_build(command) && !is_other_mode
        }
        Generator::Gn => command.tool() == "gn" && (command.has("gen") || command.has("check")),
        Generator::Meson => {
            let is_other_mode =
                ["compile", "test", "install", "--version"].iter().any(|mode| command.is("meson", mode));
            command.tool() == "meson" && !is_other_mode
        }
        Generator::Autoconf => command.tool() == "configure",
    }
}
