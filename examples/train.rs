//! Fits the judge's weights on folders of labelled logs, and prints how they do on projects that they were not fitted on.
//!
//! `cargo run --release --features trainer --example train -- FOLDER...`

const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/extractor/judge/fitted/weights.txt");

fn main() -> anyhow::Result<()> {
    let folders: Vec<_> = std::env::args_os().skip(1).collect();
    anyhow::ensure!(!folders.is_empty(), "name one or more folders that have a cases.jsonl");
    let (weights, figures) = buildtriage::train(&folders)?;
    std::fs::write(WEIGHTS, weights)?;
    print!("{figures}");
    Ok(())
}
