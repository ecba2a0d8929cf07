//! Tells from an object's path which CMake or Meson target, or which gn label, it belongs to.

use crate::support::text::{file_name, non_empty};

/// Also takes a gn stamp, or a target's folder of objects.
pub fn target_of_object(path: &str) -> Option<String> {
    let path = path.replace('\\', "/") + "/";
    if let Some((_, rest)) = path.rsplit_once("CMakeFiles/") {
        return rest.split_once(".dir/").and_then(|(target, _)| non_empty(target));
    }
    if let Some((directory, _)) = path.split_once(".p/") {
        return non_empty(file_name(directory));
    }
    let path = path.strip_prefix("obj/")?.trim_end_matches('/');
    let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
    match name.split('.').collect::<Vec<_>>()[..] {
        [target, "stamp"] | [target, _, "o" | "obj"] => Some(format!("//{directory}:{target}")),
        // Chromium gives each target a folder of its own.
        [_, "o" | "obj"] => directory.rsplit_once('/').map(|(directory, target)| format!("//{directory}:{target}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::target_of_object;

    #[test]
    fn reads_each_generator() {
        assert_eq!(target_of_object(r"lib\CMakeFiles\Shop.dir\cart.cpp.obj").unwrap(), "Shop");
        assert_eq!(target_of_object("obj/lib/shop/Shop.cart.o").unwrap(), "//lib/shop:Shop");
        assert_eq!(target_of_object("obj/lib/shop/cart.o").unwrap(), "//lib:shop");
        assert_eq!(target_of_object("src/till.p/main.c.o").unwrap(), "till");
        assert_eq!(target_of_object("out/cart.o"), None);
    }
}
