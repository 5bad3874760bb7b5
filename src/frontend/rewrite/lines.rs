//! Maps places in the rewriter's output to lines of the original source.
//!
//! `#line` marks only where a function starts. From there, lines are counted without those that the
//! rewriter adds. It also joins the lines of a message, after which the count runs behind; where the
//! original is on disk, its indentation shows how far behind.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::frontend::syntax::lexer::is_word_byte;
use crate::project::spelled_like;
use crate::source::{At, FileId, Place, Sources, normalize};

/// How many lines of the original are searched for one that the count has missed.
const SEARCHED_LINES: u32 = 200;

pub struct Lines<'s> {
    output: FileId,
    sources: &'s Sources,
    /// Where each line of the output starts, and its origin. The list is empty for output made without `-g`.
    origins: Vec<(u32, OriginalLine)>,
}

#[derive(Clone, Copy)]
struct OriginalLine {
    file: FileId,
    line: u32,
    is_system: bool,
}

impl<'s> Lines<'s> {
    pub fn new(text: &'s str, output: FileId, sources: &'s Sources) -> Self {
        let mut lines = Self { output, sources, origins: Vec::new() };
        let mut files: FxHashMap<&str, (FileId, bool)> = FxHashMap::default();
        let mut counter: Option<LineCounter<'_>> = None;
        let (mut rest, mut offset) = (text.split('\n').peekable(), 0);
        while let Some(line) = rest.next() {
            if let Some(marker) = LineMarker::parse(line) {
                let (file, is_system) = files.entry(marker.file).or_insert_with(|| {
                    (sources.id(&original_path(marker.file, output, sources)), marker.is_system)
                });
                let origin = OriginalLine { file: *file, line: marker.line, is_system: *is_system };
                counter.get_or_insert_with(|| LineCounter::new(origin)).jump(origin);
            } else if let Some(counter) = &mut counter {
                if counter.may_lag && counter.is_at_line_start && !line.trim_ascii().is_empty() {
                    counter.may_lag = false;
                    counter.origin.line = lines.catch_up(counter.origin, line);
                }
                lines.origins.push((offset as u32, counter.origin));
                counter.pass(line, rest.peek().copied().unwrap_or_default());
            }
            offset += line.len() + 1;
        }
        lines
    }

    pub fn place(&self, offset: u32) -> Place {
        match self.origin(offset) {
            Some(origin) => Place { file: origin.file, at: At::Line(origin.line.max(1)) },
            None => Place::offset(self.output, offset as usize),
        }
    }

    /// The place of `offset`, moved to the nearest line of the original that holds all of `words`.
    pub fn place_of_words(&self, offset: u32, words: &[&str]) -> Place {
        let found = self.origin(offset).and_then(|origin| {
            let holds_words = |line: &u32| {
                let text = self.original_line(origin, *line).unwrap_or_default();
                let is_break = |letter: char| !is_word_byte(u8::try_from(letter).unwrap_or(b'_'));
                !text.trim_ascii_start().starts_with("//")
                    && words.iter().all(|word| text.split(is_break).any(|found| found == *word))
            };
            let around = |step| [origin.line.saturating_add(step), origin.line.saturating_sub(step)];
            let line = (0..SEARCHED_LINES).flat_map(around).find(holds_words)?;
            Some(Place { file: origin.file, at: At::Line(line) })
        });
        found.unwrap_or_else(|| self.place(offset))
    }

    pub fn is_in_system_header(&self, offset: u32) -> bool {
        self.origin(offset).is_some_and(|origin| origin.is_system)
    }

    fn origin(&self, offset: u32) -> Option<OriginalLine> {
        let after = self.origins.partition_point(|(start, _)| *start <= offset);
        Some(self.origins[after.checked_sub(1)?].1)
    }

    /// The first line from `origin` on that is indented like `printed`, and closes a brace only if `printed` does.
    fn catch_up(&self, origin: OriginalLine, printed: &str) -> u32 {
        let shape = |line: &str| {
            let code = line.trim_ascii_start();
            let is_code = !code.is_empty() && !code.starts_with(['/', '#', ']', ')']);
            is_code.then_some((line.len() - code.len(), code.starts_with('}')))
        };
        let Some(wanted) = shape(printed) else { return origin.line };
        let candidates = origin.line..origin.line.saturating_add(SEARCHED_LINES);
        let mut lines = candidates.map_while(|line| Some((line, self.original_line(origin, line)?)));
        lines.find(|(_, text)| shape(text) == Some(wanted)).map_or(origin.line, |(line, _)| line)
    }

    fn original_line(&self, origin: OriginalLine, line: u32) -> Option<&'s str> {
        /// This many bytes are enough to see how a line starts and what it declares.
        const LONGEST: usize = 1_000;
        if origin.is_system {
            return None;
        }
        let text = self.sources.text(origin.file).ok()?;
        let start = self.sources.line_start(origin.file, line)? as usize;
        let end =
            self.sources.line_start(origin.file, line.checked_add(1)?).map_or(text.len(), |end| end as usize);
        text.get(start..end.min(start + LONGEST))
    }
}

/// The source that the output was made from, where `-g` recorded it.
pub fn main_file(text: &str, output: FileId, sources: &Sources) -> Option<PathBuf> {
    text.lines().find_map(LineMarker::parse).map(|marker| original_path(marker.file, output, sources))
}

/// Resolves a path from a line marker. Clang's working folder is not recorded, so this tries the output's
/// folder, those above it, and loadlint's own working folder.
fn original_path(spelled: &str, output: FileId, sources: &Sources) -> PathBuf {
    let output = sources.path(output);
    let spelled = unescape(spelled);
    let within = |folder: &Path| normalize(&folder.join(&spelled));
    let mut candidates = output.ancestors().skip(1).chain([sources.working_folder()]).map(within);
    let folder = output.parent().unwrap_or(output);
    let found = candidates.find(|path| path.is_file()).unwrap_or_else(|| within(folder));
    // An absolute path may pass through a link, as `/tmp` is on a Mac. The run must not get a second name for the file.
    if found.starts_with(folder) || Path::new(&spelled).is_relative() {
        found
    } else {
        spelled_like(&found, folder)
    }
}

/// Clang escapes quotes and backslashes, and writes other bytes outside ASCII in octal.
fn unescape(spelled: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), spelled.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'), 4)
            }
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// `#line 7 "A.m"` from the rewriter, or `# 7 "A.m" flags` from the preprocessor.
struct LineMarker<'s> {
    line: u32,
    file: &'s str,
    is_system: bool,
}

impl<'s> LineMarker<'s> {
    fn parse(line: &'s str) -> Option<Self> {
        let (number, rest) = line.strip_prefix('#')?.trim_start_matches("line").split_once('"')?;
        let (file, flags) = rest.rsplit_once('"')?;
        Some(Self { line: number.trim().parse().ok()?, file, is_system: flags.contains('3') })
    }
}

/// Follows the original's line number through the output.
struct LineCounter<'s> {
    origin: OriginalLine,
    /// Whether the next line of the output starts a line of the original.
    is_at_line_start: bool,
    follows_marker: bool,
    may_lag: bool,
    /// Inside a run of generated lines: how its last line starts, and the origin to resume from after it.
    stretch: Option<(&'static str, OriginalLine)>,
    /// The function of the block whose body is being passed.
    block: Option<&'s str>,
    /// The line on which each block's body ends.
    block_ends: FxHashMap<&'s str, u32>,
    /// How many added `}` are still to come: each `@finally` and `@synchronized` ends with one.
    added_braces: usize,
    /// Whether the next line is the added `}` of a `@synchronized`, which is followed by an added line break.
    ends_synchronized: bool,
}

impl<'s> LineCounter<'s> {
    fn new(origin: OriginalLine) -> Self {
        Self {
            origin,
            is_at_line_start: false,
            follows_marker: false,
            may_lag: false,
            stretch: None,
            block: None,
            block_ends: FxHashMap::default(),
            added_braces: 0,
            ends_synchronized: false,
        }
    }

    fn jump(&mut self, origin: OriginalLine) {
        (self.origin, self.follows_marker, self.may_lag) = (origin, true, false);
    }

    /// Moves past `line` and the break between it and `next`.
    fn pass(&mut self, line: &'s str, next: &str) {
        let follows_marker = std::mem::take(&mut self.follows_marker);
        self.is_at_line_start = false;
        if self.pass_generated(line, follows_marker) {
            return;
        }
        let blocks = line.split("((void *)").skip(1).filter_map(|rest| rest.split_once(','));
        let block_end = blocks.filter_map(|(function, _)| self.block_ends.get(function)).max();
        self.origin.line = self.origin.line.max(block_end.copied().unwrap_or_default());
        if let Some(block) = self.block.filter(|_| !line.is_empty()) {
            self.block_ends.insert(block, self.origin.line);
        }
        self.may_lag |= follows_marker
            || ["sel_registerName", "__NSConstantString"].iter().any(|sign| line.contains(sign));
        self.added_braces += usize::from(line.contains("_fin_force_rethow"));
        let closes_added_brace = self.added_braces > 0 && next.starts_with('}');
        self.added_braces -= usize::from(closes_added_brace);
        let ends_synchronized =
            std::mem::replace(&mut self.ends_synchronized, line.ends_with("(_rethrow);}"));
        if !closes_added_brace && !ends_synchronized && !is_added_break(line, next) {
            self.origin.line = self.origin.line.saturating_add(1);
            self.is_at_line_start = true;
        }
    }

    /// Whether `line` stands for nothing in the original.
    fn pass_generated(&mut self, line: &'s str, follows_marker: bool) -> bool {
        if line.starts_with("static ") && line.contains("_block_") {
            let function = line.split([' ', '(', '*']).find(|word| word.contains("_block_func_"));
            self.block = function.filter(|_| line.contains("*__cself"));
            if self.block.is_some() {
                self.may_lag = true;
                return true;
            }
        }
        if self.block.is_some() {
            return line.contains("// bound by");
        }
        if let Some((last_line, resume)) = self.stretch {
            if line.starts_with(last_line) {
                (self.stretch, self.origin) = (None, resume);
            }
            return true;
        }
        self.stretch = stretch_end(line).map(|last_line| (last_line, self.origin));
        let is_prototype = follows_marker && line.ends_with(");") && !line.contains(['{', '=']);
        self.stretch.is_some() || is_prototype || (!follows_marker && is_generated_line(line))
    }
}

/// If `line` opens several generated lines, how the last of them starts.
fn stretch_end(line: &str) -> Option<&'static str> {
    if line.starts_with("#ifndef _REWRITER_typedef_") {
        return Some("#endif");
    }
    if line.starts_with("struct __Stret") {
        return Some("};");
    }
    match line.strip_prefix("struct ")?.strip_suffix(" {")? {
        name if name.contains("_block_impl_") => Some("} __"),
        name if name.starts_with("__Block_byref_") || name.ends_with("_IMPL") => Some("};"),
        _ => None,
    }
}

/// Whether the rewriter added this single line, as it does for ivar offsets and synthesized accessors.
fn is_generated_line(line: &str) -> bool {
    const STARTS: [&str; 4] = [
        "extern \"C\" unsigned long OBJC_IVAR_$_",
        "extern \"C\" __declspec(dllimport)",
        "extern \"C\" void * __cdecl memset",
        "return (_TYPE)",
    ];
    STARTS.iter().any(|start| line.starts_with(start))
        || (line.starts_with("static ") && (line.contains(" _I_") || line.contains(" __global_")))
}

/// Whether the rewriter made the break between two lines. Only its own lines are indented by tabs.
fn is_added_break(line: &str, next: &str) -> bool {
    const ENDS: [&str; 5] =
        ["/* @end */", "(_sync_obj);", "_rethrow = 0;", "{_rethrow = e;}", "(_rethrow);}"];
    next.starts_with('\t')
        || next.starts_with("#line")
        || next == ";"
        || line == "\t}"
        || ENDS.iter().any(|end| line.ends_with(end))
        || (line == "try {" && next.starts_with("try"))
        || stretch_end(next).is_some_and(|last_line| line.is_empty() || last_line != "};")
        || (line.is_empty() && is_generated_line(next))
}
