//! Whether lines of a source depend on `#if`, and so may be compiled differently in another build.

use std::ops::RangeInclusive;

/// Whether one of `lines`, counted from 1, lies within a conditional. If the last of them starts a method or
/// function, its body counts too.
pub fn depends_on_build(text: &str, lines: &RangeInclusive<u32>) -> bool {
    // For each open `#if`, whether some build may decide it otherwise.
    let mut open: Vec<bool> = Vec::new();
    let mut braces = 0_usize;
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split("//").next().unwrap_or(line).trim();
        if number > *lines.end() && braces == 0 && !line.starts_with('{') {
            return false;
        }
        follow_directive(line, &mut open);
        if number >= *lines.start() && open.contains(&true) {
            return true;
        }
        if number >= *lines.end() {
            braces = (braces + line.matches('{').count()).saturating_sub(line.matches('}').count());
        }
    }
    false
}

fn follow_directive(line: &str, open: &mut Vec<bool>) {
    let Some(directive) = line.strip_prefix('#').map(str::trim_start) else { return };
    if let Some(condition) = directive.strip_prefix("if") {
        open.push(!["0", "1"].contains(&condition.trim()));
    } else if directive.starts_with("endif") {
        open.pop();
    } else if directive.starts_with("elif")
        && let Some(innermost) = open.last_mut()
    {
        *innermost = true;
    }
}

#[cfg(test)]
mod tests {
    use super::depends_on_build;

    #[test]
    fn a_definition_depends_on_the_conditionals_in_its_body() {
        for (text, expected) in [
            ("+ (void)load {\n#if BETA\n  a();\n#endif\n}\n", true),
            ("+ (void)load\n{\n  if (x) { }\n#ifdef BETA\n  a();\n#endif\n}\n", true),
            ("+ (void)load {\n#if 0\n  a();\n#endif\n}\n", false),
            ("+ (void)load {\n}\n#if BETA\nint x;\n#endif\n", false),
        ] {
            assert_eq!(depends_on_build(text, &(1..=1)), expected, "{text}");
        }
    }
}
