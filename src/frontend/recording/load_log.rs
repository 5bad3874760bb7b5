//! The lines that `OBJC_PRINT_LOAD_METHODS` prints, among whatever else a console holds.

use std::sync::LazyLock;

use regex::Regex;

use super::numbered_lines;
use crate::model::{LoggedLoad, OrderedSet};

/// What objc4's `call_class_loads` and `call_category_loads` print. Its other `LOAD:` lines only tell what is
/// queued.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?: objc \[ (?<process> [0-9]+ ) \] : \s* )? LOAD: \s* \+ \[
        (?<class> [^\s()\[\]]+ ) (?: \( (?<category> [^()]* ) \) )? \s+ load \]";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn parse(text: &str) -> Result<Vec<LoggedLoad>, String> {
    let (mut loads, mut processes) = (Vec::new(), OrderedSet::default());
    for (line, text) in numbered_lines(text) {
        for call in CALL.captures_iter(text) {
            processes.extend(call.name("process").map(|id| id.as_str()));
            let category = call.name("category").map(|name| name.as_str().to_owned());
            loads.push(LoggedLoad { class: call["class"].to_owned(), category, line });
            if let (Some(first), Some(second)) = (processes.first(), processes.get_index(1)) {
                return Err(format!(
                    "holds more than one launch: process {first}, and from line {line} process {second}"
                ));
            }
        }
    }
    if loads.is_empty() {
        return Err("has no line like `LOAD: +[Store load]`".to_owned());
    }
    Ok(loads)
}
