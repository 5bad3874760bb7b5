//! `loadlint report`: the page as text, and in browsers.

use std::process::Command;

use crate::support::{LOADLINT, Run, Tree, require_tool, testdata};

const AWKWARD_FILE: &str =
    "<img src=x onerror=\"document.title='ran'\"> & 100% ::a::\n/</script><!--\u{1b}*b*.m";

fn loader(name: &str, body: &str) -> String {
    format!("@interface {name} : NSObject\n@end\n@implementation {name}\n+ (void)load {{ {body} }}\n@end\n")
}

fn page_of(tree: &Tree) -> String {
    tree.run(&["report", "-o", "page.html"]).expect_status(0);
    tree.read("page.html")
}

#[test]
fn the_page_shows_each_part_of_the_demo() {
    let page = page_of(&Tree::copy_of(&testdata("demo")));
    for (view, text) in [
        ("launch", "+[SHPMetrics load]"),
        ("owners", "DateKit"),
        ("classes", "SHPMetrics"),
        ("hooks", "shp_viewDidAppear:"),
        ("contests", "-[NSDate year]"),
        ("findings", "-[SHPMetrics init]"),
    ] {
        let (_, rest) = page.split_once(&format!("<div data-view=\"{view}\">")).expect(view);
        assert!(rest.split("<div data-view=").next().unwrap().contains(text), "{text} is not in {view}");
    }
    for reference in [" src=", " href=", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn users_text_stays_text() {
    let page = page_of(&Tree::new(&[(AWKWARD_FILE, &loader("Heavy", "fopen(\"</script>\", \"r\");"))]));
    assert!(page.contains("&lt;img src=x onerror=&quot;") && page.contains("␊/&lt;/script&gt;&lt;!--␛*b*.m"));
    assert_eq!(page.matches("</script").count(), page.matches("<script type=\"module\">").count());
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains('\u{1b}'));
}

#[test]
fn a_page_that_cannot_be_written_is_an_error() {
    let tree = Tree::new(&[("main.m", "int main(void) {}")]);
    tree.run(&["report", "-o", "missing/page.html"]).expect_error(&["missing/page.html"]);
}

#[test]
fn what_programs_and_classes_share_is_written_once() {
    let image = |name| {
        format!("[[image]]\nname = '{name}'\nkind = 'executable'\nsources = ['main.m']\ndeps = ['Kit']\n")
    };
    let config =
        image("One") + &image("Two") + "[[image]]\nname = 'Kit'\nkind = 'dylib'\nsources = ['A.m']\n";
    let lazy: String = (0..500)
        .map(|n| format!("@interface Lazy{n} : NSObject\n@end\n@implementation Lazy{n}\n@end\n"))
        .collect();
    let source = loader("Store", "") + &lazy;
    let page =
        page_of(&Tree::new(&[("loadlint.toml", &config), ("A.m", &source), ("main.m", "int main(void) {}")]));
    for text in ["Lazy499", "UISwitch\n", "is lazy: it has no +load", "Deleting it saves"] {
        assert_eq!(page.matches(text).count(), 1, "{text}");
    }
}

#[test]
fn the_page_works_in_chromium() {
    run_browser_tests("chromium", &["chromedriver"]);
}

#[test]
fn the_page_works_in_webkit() {
    run_browser_tests("webkit", &["WebKitWebDriver", "xvfb-run"]);
}

fn run_browser_tests(engine: &str, tools: &[&str]) {
    let Some(node) = require_tool(&["node"]) else { return };
    if tools.iter().all(|tool| require_tool(&[tool]).is_some()) {
        let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/report.mjs");
        Run::of(Command::new(node).args([tests, engine, LOADLINT])).expect_status(0);
    }
}
