//! One test for each program under `tests/cases` and `examples`, and for each page of the manual.

mod pages;
mod programs;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> std::process::ExitCode {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).expect("the repository's root");
    let mut trials = Vec::new();
    let mut add = |root: &str, extension: &str, test: fn(&Path) -> Result<(), Failed>| {
        for path in files(Path::new(root), extension) {
            trials.push(Trial::test(path.display().to_string(), move || test(&path)));
        }
    };
    add("tests/cases", "foal", programs::test);
    add("examples", "foal", programs::test);
    add("README.md", "md", pages::test);
    add("docs", "md", pages::test);
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// The files with an extension at or below a path. A folder named `lib` holds only what other programs use.
fn files(path: &Path, extension: &str) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        let is_wanted = path.is_file() && path.extension().is_some_and(|own| own == extension);
        return is_wanted.then(|| path.to_owned()).into_iter().collect();
    };
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.expect("a readable folder").path()).collect();
    paths.sort();
    paths.iter().filter(|path| !path.ends_with("lib")).flat_map(|path| files(path, extension)).collect()
}
