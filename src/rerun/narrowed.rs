//! The user's own command, cut down to what one failure needs.

use super::{Invocation, Program};

/// A script for `sh`: the user's steps up to the one that failed, and then that one for the failing edge or test alone.
/// There is none unless the command is a plain chain, in which just one step runs the program of `reproduce`.
pub fn script(wrapped: &[String], reproduce: &str, programs: &[&'static Program]) -> Option<String> {
    let whole = match wrapped {
        [shell, flag, script] if Invocation::new(shell).is_shell() && flag == "-c" => script.clone(),
        words => shlex::try_join(words.iter().map(String::as_str)).ok()?,
    };
    let program_of = |step: &str| match &Invocation::echoed(step, None)[..] {
        [only] => Program::of(only, programs),
        _ => None,
    };
    let is_plain = |step: &&str| step.starts_with("cd ") || Invocation::echoed(step, None).len() == 1;
    let steps: Vec<&str> = whole.split("&&").map(str::trim).collect();
    let last = reproduce.rsplit(" && ").next()?;
    let program = program_of(last).filter(|program| program.selects_soundly)?;
    if !steps.iter().all(is_plain) || whole.contains([';', '|', '\n']) || reproduce.contains('(') {
        return None;
    }
    let runs_it = |step: &&str| program_of(step).is_some_and(|own| own.start == program.start);
    let failed = steps.iter().position(runs_it).filter(|first| steps.iter().rposition(runs_it) == Some(*first))?;
    if failed == 0 {
        return Some(last.to_owned());
    }
    // `reproduce` starts in the first folder, wherever these steps lead.
    Some(format!("({}) && {last}", steps[..failed].join(" && ")))
}

#[cfg(test)]
mod tests {
    fn narrowed(script: &str, reproduce: &str) -> Option<String> {
        super::script(&["sh", "-c", script].map(str::to_owned), reproduce, &crate::parser::Tool::programs())
    }

    #[test]
    fn the_steps_before_the_failing_one_stay_and_those_after_it_go() {
        let whole = "cmake -B out && ninja -C out && ctest --test-dir out";
        assert_eq!(narrowed(whole, "ninja -C out a.o").unwrap(), "(cmake -B out) && ninja -C out a.o");
        assert_eq!(
            narrowed(whole, "cmake --build out && ctest --test-dir out -R a").unwrap(),
            "(cmake -B out && ninja -C out) && ctest --test-dir out -R a"
        );
    }

    #[test]
    fn nothing_runs_that_the_user_did_not_run() {
        assert_eq!(narrowed("./ci.sh", "ninja -C out a.o"), None);
        assert_eq!(narrowed("ninja -C out check", "ninja -C out && out/check --gtest_filter=a"), None);
        assert_eq!(narrowed("ninja -C a && ninja -C b", "ninja -C b a.o"), None);
        assert_eq!(narrowed("export A=1 && ninja", "ninja a.o"), None);
        assert_eq!(narrowed("make", "make -C lib a.o"), None);
    }
}
