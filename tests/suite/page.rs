//! `foal run --report`, as headless Chromium shows it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const SOURCE: &str = r#"
type Unary = re"0*"
family UpTo(a: Unary) = { x: Unary | x <= a }
family Unused(a: Unary) = { x: Unary | x != a }
learner Longest for UpTo {
  memory a: Unary = ""
  on datum x {
    ask old = seen(x)
    when x > a => a := x, guess x
    otherwise => guess a
  }
}
check "\</h2>\<script>document.title = 1\</script> &amp;": forall x: Unary. len(x) < 2
show re"<img src=x onerror=alert(1)>&"
analyze UpTo
run Longest on UpTo("00") text ["0", #, "0"]
learn re"(ab)*"
show re"0{500}"
"#;

/// Describes the frame's page as the browser has laid it out.
const PROBE: &str = r#"<iframe src="report.html" width="1200" height="900" onload="
  const page = contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const inside = (text) => {
    const box = text.getBoundingClientRect(), frame = text.closest('svg').getBoundingClientRect();
    return box.width > 0 && box.left >= frame.left && box.right <= frame.right && box.bottom <= frame.bottom;
  };
  document.body.textContent = 'FOUND' + encodeURIComponent(JSON.stringify({
    headings: texts('h2'),
    verdicts: all('section').map((section) => section.className),
    witness: texts('#s1 .result'),
    labels: texts('#s2 svg text'),
    pictures: all('section').map((section) => section.querySelectorAll('svg').length),
    inclusions: all('#s3 figure:last-child polygon').length,
    timeline: all('#s4 tr').map((row) => [...row.cells].map((cell) => cell.textContent)),
    excuse: texts('#s6 figure p'),
    foreign: all('script, img, link, [src], [href]:not([href^=\'#\'])').length,
    textsFit: all('svg text').every(inside),
    pageFits: page.documentElement.scrollWidth <= page.documentElement.clientWidth,
  })) + 'FOUND'"></iframe>"#;

fn report(folder: &Path, source: &str) -> std::process::Output {
    fs::write(folder.join("input.foal"), source).unwrap();
    let arguments = ["run", "input.foal", "--report", "report.html"];
    Command::new(env!("CARGO_BIN_EXE_foal")).args(arguments).current_dir(folder).output().unwrap()
}

/// None if no browser is installed.
fn probe(folder: &Path) -> Option<Value> {
    fs::write(folder.join("probe.html"), PROBE).unwrap();
    let run = |name: &str| {
        let mut browser = Command::new(name);
        browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
        browser.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--allow-file-access-from-files",
        ]);
        // Chromium refuses to start as root with its sandbox. The test's own folder shows who is running it.
        #[cfg(unix)]
        browser.args(
            (std::os::unix::fs::MetadataExt::uid(&folder.metadata().unwrap()) == 0).then_some("--no-sandbox"),
        );
        browser.arg(format!("--user-data-dir={}", folder.join("profile").display()));
        browser.arg("--dump-dom").arg(folder.join("probe.html")).output().ok()
    };
    let browsers = ["chromium", "chromium-browser", "google-chrome"];
    let output = browsers.into_iter().find_map(run)?;
    let dom = String::from_utf8(output.stdout).unwrap();
    let encoded =
        dom.split("FOUND").nth(1).unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let mut pieces = encoded.split('%');
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    Some(serde_json::from_slice(&bytes).unwrap())
}

#[test]
fn the_page_shows_every_statement_and_keeps_text_as_text() {
    let folder = TempDir::new().unwrap();
    let output = report(folder.path(), SOURCE);
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(!String::from_utf8(output.stdout).unwrap().contains("datum"), "traces are for the page alone");
    let Some(page) = probe(folder.path()) else {
        assert!(std::env::var_os("CI").is_none(), "this test needs `chromium` on PATH");
        return eprintln!("skipped, since `chromium` is not on PATH");
    };
    assert_eq!(page["headings"][0], "✗ </h2><script>document.title = 1</script> &amp;");
    assert_eq!(page["verdicts"], json!(["bad", "plain", "plain", "good", "good", "plain", "plain"]));
    assert_eq!(page["witness"], json!(["counterexample: x = \"00\""]));
    assert!(page["labels"].as_array().unwrap().contains(&json!("img src=x onerror=alert(1)")));
    assert_eq!((&page["pictures"], &page["inclusions"]), (&json!([1, 1, 2, 1, 1, 0, 2]), &json!(9)));
    let row = |index: usize, cells: usize| json!(page["timeline"][index].as_array().unwrap()[..cells]);
    assert_eq!(row(1, 5), json!(["datum", "", "\"0\"", "pause", "\"0\""]));
    assert_eq!(row(2, 5), json!(["questions", "", "seen(\"0\") no", "", "seen(\"0\") yes"]));
    assert_eq!(page["timeline"][4], json!(["hypothesis", "none", "\"0\"", "\"00\" ✓"]));
    assert!(page["excuse"][0].as_str().unwrap().contains("too large to draw"));
    assert_eq!(
        [&page["foreign"], &page["textsFit"], &page["pageFits"]],
        [&json!(0), &json!(true), &json!(true)]
    );
}

#[test]
fn a_run_that_ends_in_an_error_leaves_the_old_page() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("report.html"), "old").unwrap();
    assert_eq!(report(folder.path(), "show true  learn re\"a\" with nothing").status.code(), Some(2));
    assert_eq!(fs::read_to_string(folder.path().join("report.html")).unwrap(), "old");
}
