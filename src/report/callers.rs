//! The callers of a method, for a terminal.

use std::io::{self, Write};

use super::terminal::{BOLD, Position, printable};
use crate::view::callers::{CallerView, DeclarationView};

pub fn write(out: &mut dyn Write, callers: &[CallerView]) -> io::Result<()> {
    writeln!(out, "\n{BOLD}Callers{BOLD:#}")?;
    if callers.is_empty() {
        writeln!(out, "  none in the code that was read")?;
    }
    for caller in callers {
        let receiver = caller.receiver.as_ref().map(|class| format!(" to {class}")).unwrap_or_default();
        let declaration = |it: &DeclarationView| format!("{} at {}", it.name, Position(&it.location));
        let seen: Vec<String> = caller.sees.iter().map(declaration).collect();
        let seen = if seen.is_empty() {
            "no declaration found".to_owned()
        } else {
            format!("sees {}", seen.join(" and "))
        };
        let text = format!("{}{receiver}; {seen}", caller.form);
        writeln!(out, "  {}  {}", Position(&caller.location), printable(&text))?;
    }
    Ok(())
}
