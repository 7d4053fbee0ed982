//! The folders in which foal keeps files between runs.

use std::path::PathBuf;
use std::{env, fs};

/// For files that can be made again.
pub fn cache() -> Option<PathBuf> {
    folder("XDG_CACHE_HOME", ".cache")
}

/// For the prompt's history.
pub fn state() -> Option<PathBuf> {
    folder("XDG_STATE_HOME", ".local/state")
}

/// Made if it is missing; none if that fails.
fn folder(variable: &str, below_home: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = chosen.or_else(|| Some(env::home_dir()?.join(below_home)))?.join("foal");
    fs::create_dir_all(&folder).ok().map(|()| folder)
}
