//! Several files in one text, with the findings that they must give marked on their lines.
//!
//! `// file: A.m` starts a file. `// expect: WORDS` says that one finding points at the line: the words
//! are a rule's id, a severity or both.

use serde_json::Value;

use crate::support::Tree;

#[derive(Clone)]
pub struct Example {
    /// Each file's path and text.
    pub files: Vec<(String, String)>,
}

impl Example {
    pub fn parse(text: &str) -> Self {
        let mut files = vec![("Example.m".to_owned(), String::new())];
        for line in text.lines() {
            match line.trim_start().strip_prefix("// file: ") {
                Some(path) => files.push((path.to_owned(), String::new())),
                None => files.last_mut().unwrap().1.extend([line, "\n"]),
            }
        }
        files.retain(|(_, text)| !text.trim().is_empty());
        Self { files }
    }

    pub fn tree(&self) -> Tree {
        Tree::new(&Vec::from_iter(self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
    }

    /// How the findings that `counts` differ from the marks. A mark without an id means `rule`.
    pub fn mismatches(&self, rule: &str, counts: impl Fn(&Value) -> bool) -> Vec<String> {
        let output = self.tree().json(&["check"]);
        let mut findings: Vec<_> = output["findings"].as_array().unwrap().iter().collect();
        let problems = output["problems"].as_array().unwrap().iter();
        let mut mismatches: Vec<_> = problems.map(|problem| format!("problem: {problem}")).collect();
        for (file, line, words) in self.marks() {
            let (severities, ids): (Vec<_>, Vec<_>) =
                words.split_whitespace().partition(|word| ["error", "warning", "note"].contains(word));
            let is_marked = |finding: &&Value| {
                finding["rule"] == *ids.first().unwrap_or(&rule)
                    && (severities.is_empty() || severities.iter().any(|it| finding["severity"] == *it))
                    && places(finding).any(|place| place["file"] == file && place["line"] == line)
            };
            match findings.iter().position(is_marked) {
                Some(index) => drop(findings.remove(index)),
                None => mismatches.push(format!("missing: {words} at {file}:{line}")),
            }
        }
        mismatches.extend(findings.into_iter().filter(|finding| counts(finding)).map(|finding| {
            let text = |key| finding[key].as_str().unwrap();
            let place = format!("{}:{}", text("file"), finding["line"]);
            format!("unmarked: {} {} at {place}: {}", text("severity"), text("rule"), text("message"))
        }));
        mismatches
    }

    /// Each mark's file, line and words.
    pub fn marks(&self) -> impl Iterator<Item = (&str, usize, &str)> {
        self.files.iter().flat_map(|(path, text)| {
            let lines = text.lines().zip(1..);
            lines
                .filter_map(|(line, number)| Some((path.as_str(), number, line.split_once("// expect: ")?.1)))
        })
    }
}

/// A finding of `check --format json`, then its related places. Each has a `file` and a `line`.
pub fn places(finding: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(finding).chain(finding["related"].as_array().unwrap())
}
