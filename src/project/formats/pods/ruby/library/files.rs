//! `File`, `Dir`, `Pathname`, `JSON` and `require`. Files are read, and never changed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use walkdir::{DirEntry, WalkDir};

use super::super::heap::TextId;
use super::super::{Host, Invocation, Outcome, Ruby, Unwind, Value};
use crate::source::{is_glob, normalize};

/// The work that a question to the file system counts as, in bytes.
const FILE_ACCESS: usize = 512;

impl<H: Host> Ruby<H> {
    pub(super) fn method_of_class(&mut self, class: &str, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let first = call.argument(0);
        Ok(Some(match (class, call.name) {
            ("JSON", "parse" | "load") => self.parse_json(first)?,
            ("JSON", "load_file") => self.read(first).and_then(|text| self.parse_json(text))?,
            ("Version", "new" | "create") => Value::Version(self.heap.text_id(self.heap.display(first))),
            ("Pathname", "new") => Value::Path(self.heap.text_id(self.heap.display(first))),
            ("Pathname", "pwd") => Value::Path(self.heap.text_id(self.working_folder.to_string_lossy())),
            ("Array", "new") if call.arguments.is_empty() => self.heap.list(Vec::new()),
            ("Hash", "new") if call.arguments.is_empty() => self.heap.table::<String>([]),
            // Each object is a namespace of its own, so that it can be given methods.
            ("Object", "new") => Value::Namespace(self.heap.text_id(format!("object {}", self.heap.spent()))),
            ("Proc", "new") => call.block.unwrap_or_default(),
            ("Dir", "pwd" | "getwd") => self.heap.text(self.working_folder.to_string_lossy()),
            ("Dir", "chdir") => return self.change_folder(call),
            ("Dir", "glob" | "[]") => self.glob(call)?,
            ("Dir", "exist?" | "exists?") => self.ask(first, Path::is_dir),
            ("File" | "IO", _) => return self.file_function(call.name, call.arguments, call.block),
            _ => return Ok(None),
        }))
    }

    /// A `Pathname` has the functions of `File` as methods, and gives paths where they give strings.
    pub(super) fn method_of_path(&mut self, id: TextId, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let arguments = [&[Value::Path(id)], call.arguments].concat();
        let is_absolute = |value: &Value| self.heap.characters(*value).is_some_and(|it| it.starts_with('/'));
        let answer = match call.name {
            "read" | "extname" | "to_path" => return self.file_function(call.name, &arguments, None),
            "absolute?" => Some(Value::Flag(is_absolute(&arguments[0]))),
            "+" | "/" | "join" => {
                let start = arguments.iter().rposition(is_absolute).unwrap_or(0);
                self.file_function("join", &arguments[start..], None)?
            }
            "parent" => {
                let up = self.heap.text("..");
                self.file_function("expand_path", &[up, arguments[0]], None)?
            }
            "relative_path_from" => {
                let ends = self.path(arguments[0]).zip(self.path(call.argument(0)));
                Some(self.text_of_path(ends.and_then(|(path, base)| pathdiff::diff_paths(path, base))))
            }
            name => self.file_function(name, &arguments, call.block)?,
        };
        Ok(answer.map(|value| if let Value::Text(id) = value { Value::Path(id) } else { value }))
    }

    fn file_function(
        &mut self,
        name: &str,
        arguments: &[Value],
        block: Option<Value>,
    ) -> Outcome<Option<Value>> {
        let (first, second) = (arguments.first().copied().unwrap_or_default(), arguments.get(1).copied());
        let written = self.heap.known(first).map(PathBuf::from);
        Ok(Some(match name {
            "path" | "to_path" => self.heap.text(self.heap.display(first)),
            "join" => {
                let parts = self.heap.list(arguments.to_vec());
                self.heap.text(self.heap.texts(parts).join("/").replace("//", "/"))
            }
            "dirname" => {
                let folder = written.map(|path| path.parent().unwrap_or(&path).to_owned());
                self.text_of_path(folder)
            }
            "basename" => {
                let suffix = second.map(|suffix| self.heap.display(suffix)).unwrap_or_default();
                let name = written
                    .as_deref()
                    .and_then(|it| if suffix == ".*" { it.file_stem() } else { it.file_name() });
                let name = name.and_then(|name| name.to_str());
                self.text_of_path(name.map(|name| name.strip_suffix(&suffix).unwrap_or(name).into()))
            }
            "extname" => self.text_of_path(written.map(|path| {
                path.extension()
                    .map_or_else(PathBuf::new, |extension| format!(".{}", extension.display()).into())
            })),
            "expand_path" | "absolute_path" | "realpath" | "cleanpath" => {
                let base = second.map_or_else(|| Some(self.working_folder.clone()), |base| self.path(base));
                let written = written.filter(|path| !path.starts_with("~"));
                self.text_of_path(base.zip(written).map(|(base, path)| normalize(&base.join(path))))
            }
            "exist?" | "exists?" | "readable?" => self.ask(first, Path::exists),
            "file?" => self.ask(first, Path::is_file),
            "directory?" => self.ask(first, Path::is_dir),
            "read" => self.read(first)?,
            "readlines" | "foreach" => {
                let Value::Text(id) = self.read(first)? else { return Ok(Some(Value::Unknown)) };
                let text = self.heap.text_at(id).to_owned();
                let lines = self.heap.list_of_texts(text.split_inclusive('\n'));
                let each = Invocation { receiver: Some(lines), name: "each", arguments: &[], block };
                return self.method_of_value(lines, &each);
            }
            _ => return Ok(None),
        }))
    }

    fn text_of_path(&mut self, path: Option<PathBuf>) -> Value {
        match path {
            Some(path) if path.as_os_str().is_empty() => self.heap.text("."),
            Some(path) => self.heap.text(path.to_string_lossy()),
            None => Value::Unknown,
        }
    }

    fn ask(&self, path: Value, question: fn(&Path) -> bool) -> Value {
        self.heap.spend(FILE_ACCESS);
        self.path(path).map(|path| question(&path)).into()
    }

    fn read(&mut self, path: Value) -> Outcome {
        self.spend(FILE_ACCESS)?;
        match self.path(path).map(|path| self.host.read(&path)) {
            Some(Some(text)) => Ok(self.heap.text(text)),
            Some(None) => self.raise(),
            None => Ok(Value::Unknown),
        }
    }

    fn parse_json(&mut self, text: Value) -> Outcome {
        self.spend(0)?;
        match self.heap.known(text).map(serde_json::from_str) {
            Some(Ok(json)) => Ok(self.heap.import(&json)),
            Some(Err(_)) => self.raise(),
            None => Ok(Value::Unknown),
        }
    }

    fn change_folder(&mut self, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let Some(folder) = self.path(call.argument(0)) else { return Ok(None) };
        let outer = std::mem::replace(&mut self.working_folder, folder);
        let outcome = self.call_block(call.block, &[]);
        if call.block.is_some() {
            self.working_folder = outer;
        }
        outcome.map(Some)
    }

    fn glob(&mut self, call: &Invocation<'_>) -> Outcome {
        let mut matches = Vec::new();
        for pattern in self.heap.flattened(call.argument(0)) {
            let Some(pattern) = self.heap.known(pattern).map(Path::new) else { return Ok(Value::Unknown) };
            let base =
                pattern.ancestors().find(|it| !is_glob(&it.to_string_lossy())).unwrap_or(Path::new(""));
            let rest = pattern.strip_prefix(base).unwrap_or(pattern);
            let Ok(glob) = GlobBuilder::new(&rest.to_string_lossy()).literal_separator(true).build() else {
                return Ok(Value::Unknown);
            };
            let (matcher, folder) = (glob.compile_matcher(), self.working_folder.join(base));
            let depth = if glob.glob().contains("**") { usize::MAX } else { rest.iter().count() };
            self.spend(16 * FILE_ACCESS)?;
            let walk = WalkDir::new(&folder).min_depth(depth.min(1)).max_depth(depth).sort_by_file_name();
            // Ruby's wildcards match no hidden file, unless the pattern spells its dot.
            let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
            let wants_hidden = rest.iter().any(is_hidden);
            let is_seen =
                |entry: &DirEntry| wants_hidden || entry.depth() == 0 || !is_hidden(entry.file_name());
            for entry in walk.into_iter().filter_entry(is_seen).flatten() {
                self.spend(FILE_ACCESS)?;
                let inside =
                    entry.path().strip_prefix(&folder).ok().filter(|inside| matcher.is_match(inside));
                matches.extend(inside.map(|inside| base.iter().chain(inside).collect::<PathBuf>()));
            }
        }
        let paths = self.heap.list_of_texts(matches.iter().map(|path| path.to_string_lossy()));
        let each = Invocation { receiver: Some(paths), name: "each", arguments: &[], block: call.block };
        self.method_of_value(paths, &each).map(|_| paths)
    }

    /// A gem, or a script that cannot be read, defines nothing. Calls into it are then unknown.
    pub(super) fn require(&mut self, path: Option<PathBuf>, repeats: bool) -> Outcome {
        let Some(mut path) = path.map(|path| normalize(&path)) else { return Ok(Value::Unknown) };
        self.spend(FILE_ACCESS)?;
        if !path.is_file() {
            path.as_mut_os_string().push(".rb");
        }
        if self.host.replaces(&path) || !(self.required.insert(path.clone()) || repeats) {
            return Ok(Value::Flag(false));
        }
        let Some(text) = self.host.read(&path) else { return Ok(Value::Unknown) };
        self.spend(text.len() * 8)?;
        let Ok((frame, root)) = self.open(&path, &text) else { return Ok(Value::Unknown) };
        match self.evaluate(&frame, root) {
            Err(Unwind::Jump(..)) => Ok(Value::Flag(true)),
            outcome => outcome,
        }
    }
}
