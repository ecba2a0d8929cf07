//! A build inside a build, whose log comes from another folder than the reader's.

use super::*;

#[test]
fn an_inner_ninjas_edge_is_built_in_the_readers_own_inner_folder() {
    for console in ["YES", "NO"] {
        let outer = lists(&format!(
            "include(ExternalProject)\nExternalProject_Add(inner SOURCE_DIR ${{CMAKE_SOURCE_DIR}}/inner \
                BINARY_DIR ${{CMAKE_BINARY_DIR}}/bins INSTALL_COMMAND \"\" BUILD_ALWAYS YES USES_TERMINAL_BUILD {console})"
        ));
        let inner = lists("add_executable(till till.c)");
        let files = [("CMakeLists.txt", &outer[..]), ("inner/CMakeLists.txt", &inner), ("inner/till.c", GOOD)];
        let setup = "cmake -B out -G Ninja && ninja -C out && cmake -B bot -G Ninja";
        let Some(shop) = project(&["cmake", "ninja"], &files, setup) else { return };
        shop.edit("inner/till.c", UNDECLARED);
        let finding = shop.piped("--build-dir out", "cd bot && ninja");
        let command = "ninja -C out/bins CMakeFiles/till.dir/till.c.o";
        shop.fails_until(&finding, command, "ounces", ("inner/till.c", GOOD));
    }
}
