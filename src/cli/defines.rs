//! `-D` and `-U`, which override each other in the order in which they are typed.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::model::Define;

const SET: &str = "define";
const UNSET: &str = "undefine";

#[derive(Debug)]
pub struct Defines(pub Vec<Define>);

impl Args for Defines {
    fn augment_args(command: Command) -> Command {
        let flag = |id, short| Arg::new(id).short(short).action(ArgAction::Append);
        command
            .arg(flag(SET, 'D').value_name("NAME[=VALUE]").help("Define a macro"))
            .arg(flag(UNSET, 'U').value_name("NAME").help("Undefine a macro"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Defines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let typed = |id, make: fn(String) -> Define| {
            let values = matches.get_many::<String>(id).into_iter().flatten().cloned().map(make);
            matches.indices_of(id).into_iter().flatten().zip(values)
        };
        let mut defines: Vec<_> = typed(SET, Define::Set).chain(typed(UNSET, Define::Unset)).collect();
        defines.sort_by_key(|(position, _)| *position);
        Ok(Self(defines.into_iter().map(|(_, define)| define).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use crate::cli::args::Cli;
    use crate::model::Define::{Set, Unset};

    #[test]
    fn defines_keep_the_typed_order() {
        let cli = Cli::parse_from(["loadlint", "-DA=1", "-U", "A", "-D", "B"]);
        assert_eq!(cli.check.input.build.defines.0, [Set("A=1".into()), Unset("A".into()), Set("B".into())]);
    }
}
