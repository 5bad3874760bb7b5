//! Folded stacks: on each line, the frames from the outermost with `;` between them, and then a count.

use std::sync::LazyLock;

use regex::Regex;

use super::{numbered_lines, symbol, weight};
use crate::model::{OrderedSet, Profile, Sample, SampledProcess, StackFrame};

/// A frame with what DTrace, `sample` and `atos` put around it: ``App`boot+0x1c`` or `boot (in App) + 28`.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xs) ^ (?: (?<before> [^`]* ) ` )? (?<name> .*? )
        (?: \s+ \(in \s (?<after> [^)]* ) \) .* | \s* \+ \s* (?: 0x[[:xdigit:]]+ | [0-9]+ ) )? $";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn parse(text: &str) -> Result<Profile, String> {
    let mut spellings = OrderedSet::default();
    let (mut stacks, mut samples) = (Vec::new(), Vec::new());
    for (number, line) in numbered_lines(text) {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (frames, count) = line.rsplit_once(char::is_whitespace).unwrap_or(("", line));
        let Some(milliseconds) = weight(count) else {
            return Err(format!("is neither XML nor folded stacks: line {number} does not end in a count"));
        };
        let frames = frames.split(';').map(str::trim).filter(|frame| !frame.is_empty());
        samples.push(Sample { stack: stacks.len(), milliseconds });
        stacks.push(frames.map(|frame| spellings.insert_full(frame).0).collect());
    }
    Ok(Profile {
        frames: spellings.into_iter().map(frame).collect(),
        stacks,
        processes: vec![SampledProcess { name: String::new(), samples }],
        is_unit_assumed: true,
        ..Profile::default()
    })
}

fn frame(spelling: &str) -> StackFrame {
    let Some(parts) = FRAME.captures(spelling) else { return StackFrame::default() };
    let image = parts.name("before").or_else(|| parts.name("after"));
    StackFrame {
        symbol: symbol(&parts["name"]),
        image: image.map(|name| name.as_str().to_owned()),
        file: None,
    }
}
