//! The grammar of a suppression comment: `loadlint:disable:next rule rule - reason`.

use crate::catalog;
use crate::catalog::{did_you_mean, unknown_rule_help};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuppressionCommand {
    Next,
    This,
    Previous,
    File,
    /// Opens a range.
    Disable,
    /// Closes a range.
    Enable,
}

const COMMANDS: [(&str, SuppressionCommand); 6] = [
    ("disable:next", SuppressionCommand::Next),
    ("disable:this", SuppressionCommand::This),
    ("disable:previous", SuppressionCommand::Previous),
    ("disable:file", SuppressionCommand::File),
    ("disable", SuppressionCommand::Disable),
    ("enable", SuppressionCommand::Enable),
];

/// The word that stands for every rule that is about code.
pub const ALL: &str = "all";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Directive {
    /// The command, or `None` for prose and where the command is mistyped.
    pub command: Option<SuppressionCommand>,
    /// Rule ids, or [`ALL`].
    pub rules: Vec<&'static str>,
    pub mistakes: Vec<CommentMistake>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct CommentMistake {
    pub message: String,
    pub help: String,
}

/// Reads a comment's text, which starts at `loadlint:`.
pub fn parse(text: &str) -> Directive {
    let rest = text.split_once(':').map_or("", |(_, rest)| rest);
    let rest = rest.split("*/").next().unwrap_or(rest).to_lowercase();
    let is_reason = |word: &str| word.starts_with(['-', '–', '—', '/', '(', '#']);
    let mut words = rest
        .split(|character: char| character.is_whitespace() || character == ',')
        .filter(|word| !word.is_empty())
        .take_while(|word| !is_reason(word));
    let Some(typed) = words.next() else { return Directive::default() };
    let Some(&(_, command)) = COMMANDS.iter().find(|(name, _)| *name == typed) else {
        let suggestion = did_you_mean(typed, COMMANDS.map(|(name, _)| name));
        // "loadlint: see the docs" is a sentence, not a command.
        let is_prose = rest.starts_with(char::is_whitespace) && !typed.contains(':');
        let mistake = CommentMistake {
            message: format!("`loadlint:{typed}` is not a command"),
            help: suggestion.unwrap_or_else(|| "write `loadlint:disable:next RULE - reason`".to_owned()),
        };
        return Directive {
            mistakes: if is_prose { Vec::new() } else { vec![mistake] },
            ..Directive::default()
        };
    };
    let mut directive = Directive { command: Some(command), ..Directive::default() };
    for word in words {
        match catalog::rule(word).map(|page| page.id).or((word == ALL).then_some(ALL)) {
            Some(rule) if directive.rules.contains(&rule) => {}
            Some(rule) => directive.rules.push(rule),
            None => {
                // Every id has a hyphen, so a plain word after one starts a reason that lacks its dash.
                let starts_reason = !word.contains('-') && !directive.rules.is_empty();
                let help = if starts_reason {
                    "put ` - ` before the reason".to_owned()
                } else {
                    unknown_rule_help(word)
                };
                directive.mistakes.push(CommentMistake {
                    message: format!("unknown rule `{word}` in a suppression"),
                    help,
                });
                if !word.contains('-') {
                    break;
                }
            }
        }
    }
    if directive.rules.is_empty() && directive.mistakes.is_empty() {
        directive.mistakes.push(CommentMistake {
            message: format!("`loadlint:{typed}` names no rule"),
            help: "add the rule's id, or `all`".to_owned(),
        });
    }
    directive
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_case_and_reasons_do_not_matter() {
        for text in [
            "loadlint:disable:next super-load io-before-main",
            "loadlint: Disable:Next\tsuper-load,io-before-main - ui-before-main is fine",
            "loadlint:disable:next super-load, io-before-main — why */ int x;",
            "loadlint:disable:next super-load io-before-main super-load*/",
        ] {
            let rules = vec!["super-load", "io-before-main"];
            assert_eq!(
                parse(text),
                Directive { command: Some(SuppressionCommand::Next), rules, mistakes: vec![] },
                "{text}"
            );
        }
    }

    #[test]
    fn prose_is_no_command() {
        assert_eq!(parse("loadlint: the next method is deliberate"), Directive::default());
        assert_eq!(parse("loadlint:"), Directive::default());
    }

    #[test]
    fn each_mistake_has_its_own_help() {
        for (text, help) in [
            ("loadlint:disable:nxt super-load", "did you mean `disable:next`?"),
            ("loadlint:ignore super-load", "write `loadlint:disable:next RULE - reason`"),
            ("loadlint:disable:next super-lod", "did you mean `super-load`?"),
            ("loadlint:disable:next super-load we need it", "put ` - ` before the reason"),
            ("loadlint:disable:next - we need it", "add the rule's id, or `all`"),
        ] {
            let helps: Vec<_> = parse(text).mistakes.into_iter().map(|mistake| mistake.help).collect();
            assert_eq!(helps, [help], "{text}");
        }
    }
}
