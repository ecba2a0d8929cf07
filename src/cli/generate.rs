//! The man page, the JSON schema and shell completions, all made from the definitions in use.

use super::args::Generated;
use super::help;
use crate::model::Diagnosis;
use clap_complete::Shell;

pub fn generate(what: Generated) -> anyhow::Result<Vec<u8>> {
    let mut out = Vec::new();
    let mut complete = |shell| clap_complete::generate(shell, &mut help::command(), "buildtriage", &mut out);
    match what {
        Generated::CompleteBash => complete(Shell::Bash),
        Generated::CompleteZsh => complete(Shell::Zsh),
        Generated::CompleteFish => complete(Shell::Fish),
        Generated::CompletePowershell => complete(Shell::PowerShell),
        Generated::CompleteElvish => complete(Shell::Elvish),
        Generated::Man => clap_mangen::Man::new(help::command()).render(&mut out)?,
        Generated::Schema => {
            out = (serde_json::to_string_pretty(&schemars::schema_for!(Diagnosis))? + "\n").into_bytes()
        }
    }
    Ok(out)
}
