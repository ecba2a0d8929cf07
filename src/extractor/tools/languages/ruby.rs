//! Ruby's uncaught exceptions, Rake and Bundler.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "ruby/uncaught",
        fit: Fit::Exact,
        literals: &[":in `", ":in '"],
        examples: &[gives(
            "cart.rb:3:in `total': undefined method `euros' for nil (NoMethodError)",
            Kind::CommandError,
            "undefined method `euros' for nil (NoMethodError)",
        )
        .at("cart.rb:3")],
        read: Reading::With(read_uncaught),
    },
    Rule {
        name: "rake/aborted",
        fit: Fit::Status,
        literals: &["rake aborted!", "rails aborted!"],
        examples: &[gives("rake aborted!\nNo Rakefile found", Kind::CommandError, ITS_LINE)],
        read: Reading::With(read_aborted),
    },
    Rule {
        name: "bundler/conflict",
        fit: Fit::Exact,
        literals: &[
            "^Could not find ",
            "^Bundler could not find",
            "^Your Ruby version is ",
            "^Your bundle ",
            "^You are trying to install in deployment",
            "^The gemspecs for path gems changed",
            "^The dependencies in your gemfile changed",
            " requires ruby version ",
        ],
        examples: &[gives("Could not find gem 'till' in locally installed gems.", Kind::ConfigureError, ITS_LINE)],
        read: Reading::With(read_conflict),
    },
    Rule {
        name: "bundler/install",
        fit: Fit::Exact,
        literals: &["^An error occurred while installing ", "^Make sure that `gem install"],
        examples: &[fails("An error occurred while installing pg (1.5.4), and Bundler cannot continue.")],
        read: Reading::Matching(
            pattern!(r"^An error occurred while installing .*Bundler|^Make sure that `gem install"),
            Meaning::Failure,
        ),
    },
]);

fn is_library(file: &str) -> bool {
    contains_any(file, &["/gems/", "/lib/ruby/", "<internal:", "/usr/local/bundle/", "/usr/local/bin/", "/usr/bin/"])
}

fn read_uncaught(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, message] = pattern!(r"^(\S+):(\d+):in [`'][^']*': (.* \([A-Z][\w:]+\))$").groups(at.text())?;
    let callers = at.after().map_while(|line| pattern!(r"^from (.+?):(\d+):in ").groups(line.trimmed()));
    let own = std::iter::once([file, line]).chain(callers).find(|[file, _]| !is_library(file));
    let [file, line] = own.unwrap_or([file, line]);
    let finding = found(at, Kind::CommandError, message).located(file, line, "");
    notes.problem(finding, Strength::Exception)
}

fn read_aborted(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().ends_with("rake aborted!") && !at.text().ends_with("rails aborted!") {
        return None;
    }
    let reason = at.downwards().next()?;
    let frames = reason.after().take(10).filter(|line| !is_library(line.text()));
    let place = frames.filter_map(|line| pattern!(r"^(\S+):(\d+):in ").groups(line.trimmed())).next();
    let [file, line] = place.unwrap_or_default();
    let finding = found(reason, Kind::CommandError, reason.text()).located(file, line, "");
    if pattern!(r"(?i)\bfailed\b").matches(reason.text()) {
        return notes.consequence(finding);
    }
    notes.problem(finding, Strength::Exception);
    notes.failure()
}

fn read_conflict(at: Cursor, notes: &mut Notes) -> Option<Role> {
    starting_with!(
        r"Could not find (?:gem '|compatible versions|\S+(?:, \S+)* in (?:any of the sources|locally installed))",
        r"Bundler could not find compatible|Your Ruby version is .*, but|Your bundle (?:only supports|is locked to)",
        r"You are trying to install in deployment|The (?:gemspecs for path gems|dependencies in your gemfile) changed",
        r"\S+ requires ruby version ",
    )
    .find(at.text())?;
    notes.problem(found(at, Kind::ConfigureError, at.text()).quoting(at.after().take(2)), Strength::Telling)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn an_exception_in_the_standard_library_is_placed_at_its_caller() {
        let log = "/usr/lib/ruby/3.1.0/set.rb:8:in `add': frozen set (FrozenError)\n\tfrom /usr/lib/ruby/3.1.0/set.rb:2:in `merge'\n\tfrom cart.rb:5:in `<main>'";
        assert_eq!(place(&failed(log).findings[0]), "cart.rb:5");
    }
}
