//! xcconfig files and what they include.

use std::path::{Path, PathBuf};

use super::settings::Assignment;
use crate::model::Problem;
use crate::project::formats::conflicts;
use crate::project::formats::context::Context;
use crate::source::normalize;

const MAX_INCLUDES: usize = 256;

/// A file's assignments, with those of its includes in their places.
#[derive(Debug, Default)]
pub struct Xcconfig {
    pub assignments: Vec<Assignment>,
    /// The xcconfig files that do not exist, each with the file that asks for it.
    pub missing: Vec<(PathBuf, PathBuf)>,
    /// Whether a file or line could not be read, so that settings may be missing.
    pub is_partial: bool,
    pub problems: Vec<Problem>,
}

#[derive(Debug, PartialEq, Eq)]
enum Line {
    Assignment(Assignment),
    Include { path: String, is_optional: bool },
    Invalid,
}

pub fn read(context: Context<'_>, path: &Path, project: &Path) -> Xcconfig {
    let mut reader =
        XcconfigReader { context, project, open: Vec::new(), include_count: 0, result: Xcconfig::default() };
    match context.find(path, project, &mut reader.result.problems) {
        Some(path) => reader.read(path),
        None => reader.result.missing.push((path.to_owned(), project.to_owned())),
    }
    reader.result
}

struct XcconfigReader<'a> {
    context: Context<'a>,
    project: &'a Path,
    /// The files whose includes are being read, outermost first.
    open: Vec<PathBuf>,
    include_count: usize,
    result: Xcconfig,
}

impl XcconfigReader<'_> {
    fn read(&mut self, path: PathBuf) {
        let text = conflicts::read_ours(self.context, &path, &mut self.result.problems);
        let text = match text {
            Ok(text) => text,
            Err(problem) => return self.lose(problem),
        };
        self.open.push(path.clone());
        for (number, line) in parse(&text) {
            match line {
                Line::Assignment(assignment) => self.result.assignments.push(assignment),
                Line::Include { path: name, is_optional } => self.include(&path, number, &name, is_optional),
                Line::Invalid => {
                    self.lose(self.context.problem_at(&path, number, "is not a setting or an #include"))
                }
            }
        }
        self.open.pop();
    }

    fn include(&mut self, from: &Path, line: usize, name: &str, is_optional: bool) {
        self.include_count += 1;
        if self.include_count > MAX_INCLUDES {
            if self.include_count == MAX_INCLUDES + 1 {
                let message = format!("passes the limit of {MAX_INCLUDES} includes");
                self.lose(self.context.problem_at(from, line, message));
            }
            return;
        }
        // Xcode looks beside the including file, then beside the project.
        let candidates = [from, self.project].map(|file| normalize(&file.with_file_name("").join(name)));
        let found =
            candidates.iter().find_map(|path| self.context.find(path, from, &mut self.result.problems));
        match found {
            Some(path) if self.open.contains(&path) => {
                let message = format!("includes {} in a cycle", self.context.sources.display(&path));
                self.result.problems.push(self.context.problem_at(from, line, message));
            }
            Some(path) => self.read(path),
            None if is_optional || name.starts_with("<DEVELOPER_DIR>") => {}
            None => self.result.missing.push((candidates[0].clone(), from.to_owned())),
        }
    }

    fn lose(&mut self, problem: Problem) {
        self.result.is_partial = true;
        self.result.problems.push(problem);
    }
}

/// Parses the lines that are not blank or comments, and gives each with its number.
fn parse(text: &str) -> Vec<(usize, Line)> {
    let mut parsed = Vec::new();
    let mut lines = text.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        if let Some(include) = parse_include(line) {
            parsed.push((number, include));
            continue;
        }
        let mut whole = without_comment(line).to_owned();
        while whole.ends_with('\\') {
            whole.pop();
            whole.push(' ');
            whole.push_str(lines.next().map_or("", |(line, _)| without_comment(line)));
        }
        if !whole.trim().is_empty() {
            parsed.push((number, parse_assignment(&whole).map_or(Line::Invalid, Line::Assignment)));
        }
    }
    parsed
}

fn without_comment(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code).trim()
}

fn parse_include(line: &str) -> Option<Line> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    Some(Line::Include { path: rest.split('"').nth(1)?.to_owned(), is_optional: rest.starts_with('?') })
}

fn parse_assignment(line: &str) -> Option<Assignment> {
    let mut in_condition = false;
    let (key, value) = line.split_once(|character| {
        in_condition = (in_condition || character == '[') && character != ']';
        character == '=' && !in_condition
    })?;
    let assignment = Assignment::new(key, value.trim().trim_end_matches(';').trim_end());
    (!assignment.key.is_empty() && !assignment.key.contains(char::is_whitespace)).then_some(assignment)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str =
        "#include? \"a//b.xcconfig\" // c\nA [sdk=iphoneos*][arch=*] = x=1 \\\n  y; // z\n\nwhat\n";

    #[test]
    fn lines_are_joined_and_stripped() {
        assert_eq!(
            parse(SAMPLE),
            [
                (1, Line::Include { path: "a//b.xcconfig".into(), is_optional: true }),
                (2, Line::Assignment(Assignment::new("A[sdk=iphoneos*,arch=*]", "x=1  y"))),
                (5, Line::Invalid),
            ]
        );
    }
}
