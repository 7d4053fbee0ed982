//! Imports point one way.

use std::fs;
use std::path::Path;

/// Each folder of `src`, with those that it may name.
const LAYERS: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("syntax", &["base"]),
    ("ir", &["base"]),
    ("automata", &["base"]),
    ("plain", &["base", "ir"]),
    ("formats", &["base"]),
    ("check", &["base", "syntax", "ir"]),
    ("logic", &["base", "ir", "plain", "automata"]),
    ("walnut", &["base", "syntax", "formats"]),
    ("learning", &["base", "ir", "automata", "logic"]),
    ("driver", &["base", "syntax", "ir", "check", "logic", "learning", "formats", "walnut"]),
    ("cli", &["base", "syntax", "ir", "check", "learning", "formats", "driver"]),
];

#[test]
fn imports_point_one_way_and_only_the_command_line_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for folder in root.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let (layer, allowed) = LAYERS
            .iter()
            .find(|(name, _)| folder.ends_with(name))
            .unwrap_or_else(|| panic!("{folder:?} has no layer"));
        visit(&folder, &|path, code| {
            for rest in code.split("crate::").skip(1) {
                let named = rest
                    .strip_prefix('{')
                    .map_or(vec![rest], |group| group.split('}').next().unwrap().split(", ").collect());
                for name in
                    named.into_iter().map(|name| name.split(|c: char| !c.is_alphanumeric()).next().unwrap())
                {
                    assert!(name == *layer || allowed.contains(&name), "{path:?} names {name}");
                }
            }
            let prints = ["println!", "print!", "dbg!", "io::stdout", "io::stderr"]
                .iter()
                .any(|call| code.contains(call));
            assert!(*layer == "cli" || !prints, "{path:?} prints");
        });
    }
}

/// Gives each file's code, without its comments and its tests.
fn visit(path: &Path, inspect: &dyn Fn(&Path, &str)) {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return;
    }
    if let Ok(entries) = path.read_dir() {
        return entries.for_each(|entry| visit(&entry.unwrap().path(), inspect));
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .take_while(|line| *line != "mod tests {")
        .filter(|line| !line.trim_start().starts_with("//"));
    inspect(path, &lines.collect::<Vec<_>>().join("\n"));
}
