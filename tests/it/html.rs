//! `loadlint report`: the page as text, and in a headless browser.

use std::process::Command;

use crate::support::{Run, Tree, require_tool, testdata};

const AWKWARD_FILE: &str =
    "<img src=x onerror=\"document.title='ran'\"> & 100% ::a::\n/</script><!--\u{1b}*b*.m";

/// 2,000 roots, one of which reads a file and lies in a file with an awkward name.
fn large_report() -> (Tree, String) {
    let class = |name: &str, body: &str| {
        format!(
            "@interface {name} : NSObject\n@end\n@implementation {name}\n+ (void)load {{ {body} }}\n@end\n"
        )
    };
    let modules: String = (1..2000).map(|number| class(&format!("Module{number}"), "")).collect();
    let tree = Tree::new(&[
        ("Modules.m", &modules),
        (AWKWARD_FILE, &class("Heavy", "fopen(\"</script>\", \"r\");")),
    ]);
    tree.run(&["report", "-o", "page.html"]).expect_status(0);
    let page = tree.read("page.html");
    (tree, page)
}

#[test]
fn the_page_shows_each_part_of_the_demo() {
    let tree = Tree::copy_of(&testdata("demo"));
    tree.run(&["report", "-o", "page.html"]).expect_status(0);
    let page = tree.read("page.html");
    for (section, text) in [
        ("timeline", "+[SHPMetrics load]"),
        ("owners", "DateKit"),
        ("classes", "SHPMetrics"),
        ("contests", "-[NSDate year]"),
        ("findings", "-[SHPMetrics init]"),
    ] {
        let (_, rest) = page.split_once(&format!("<section class=\"{section}\">")).expect(section);
        assert!(rest.split("</section>").next().unwrap().contains(text), "{text} is not in {section}");
    }
    for reference in [" src=", " href=", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn users_text_stays_text() {
    let (_, page) = large_report();
    assert!(page.contains("&lt;img src=x onerror=&quot;") && page.contains("␊/&lt;/script&gt;&lt;!--␛*b*.m"));
    assert_eq!(page.matches("</script").count(), 1);
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains('\u{1b}'));
}

#[test]
fn a_page_that_cannot_be_written_is_an_error() {
    let tree = Tree::new(&[("main.m", "int main(void) {}")]);
    tree.run(&["report", "-o", "missing/page.html"]).expect_error(&["missing/page.html"]);
}

#[test]
fn the_filter_and_the_theme_work_in_a_browser() {
    let Some(browser) = require_tool(&["chromium", "chromium-browser", "google-chrome"]) else { return };
    let (tree, page) = large_report();
    let visit = format!("<script type=\"module\">{}</script></body>", include_str!("html_visit.js"));
    tree.write("page.html", page.replace("</body>", &visit));
    let mut command = Command::new(browser);
    command.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    command.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    command.arg(format!("--user-data-dir={}", tree.root().join("profile").display()));
    // Chromium does not start as root with its sandbox on.
    if Run::of(Command::new("id").arg("-u")).stdout.trim() == "0" {
        command.arg("--no-sandbox");
    }
    let seen = Run::of(command.arg(tree.root().join("page.html"))).expect_status(0).stdout;
    for line in [
        "[] shows 2000 roots (2000) and 1 findings",
        "[MODULE1999 load] shows 1 roots (1 of 2000) and 0 findings",
        "[heavy] shows 1 roots (1 of 2000) and 1 findings",
        "[.*] shows 0 roots (0 of 2000) and 0 findings",
        "2 backgrounds, 0 images",
    ] {
        assert!(seen.contains(line), "`{line}` is not in:\n{seen}");
    }
}
