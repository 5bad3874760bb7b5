//! The Objective-C that the rewriter leaves behind in comments. It tells what the tables do not: where
//! an `@implementation` or a property stands, an extension's properties, and `objc_nonlazy_class`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::Lines;
use crate::frontend::encoding;
use crate::frontend::syntax::Tokens;
use crate::frontend::syntax::declarator::declarators;
use crate::frontend::syntax::lexer::Text;
use crate::model::{Property, Side};
use crate::source::{FileId, Place};

/// The names of a class and of a category on it. The second is empty for the class itself.
pub type ContainerName<'s> = (&'s str, &'s str);

pub struct Remarks<'a, 's> {
    lines: &'a Lines<'s>,
    implementations: FxHashMap<ContainerName<'s>, u32>,
    /// What follows each `@property`.
    properties: FxHashMap<ContainerName<'s>, Vec<Text<'s>>>,
    nonlazy_implementations: FxHashSet<ContainerName<'s>>,
    nonlazy_interfaces: FxHashSet<&'s str>,
}

/// Matches one remark. The rewriter wraps a container that has ivars in `/**` and drops its `@`, and it turns
/// a class's `@interface` into a typedef.
static REMARK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        (?: //\ ?@ | /\*\*\  ) (?<keyword> implementation | interface | protocol ) \s+ (?<class> [\w$]+ )
            (?: \s* <[\w\s,:*]*> )? (?: \s* \( \s* (?<category> [\w$]* ) \s* \) )?
        | \#define\ _REWRITER_typedef_ (?<typedef> [\w$]+ )
        | @property (?<property> (?u:[^;@])* );
        | (?<nonlazy> objc_nonlazy_class ) _* \s* [,)]";
    Regex::new(pattern).expect("the pattern is valid")
});

impl<'a, 's> Remarks<'a, 's> {
    pub fn new(text: &'s str, file: FileId, lines: &'a Lines<'s>) -> Self {
        let mut remarks = Self {
            lines,
            implementations: FxHashMap::default(),
            properties: FxHashMap::default(),
            nonlazy_implementations: FxHashSet::default(),
            nonlazy_interfaces: FxHashSet::default(),
        };
        let whole = Text { text, file, offset: 0, version: 0 };
        let (mut interface, mut follows_nonlazy) = (None, false);
        for found in REMARK.captures_iter(text) {
            let part = |name| found.name(name).map(|part| part.as_str());
            let is_nonlazy = std::mem::replace(&mut follows_nonlazy, part("nonlazy").is_some());
            if let Some(class) = part("typedef") {
                interface = Some((class, ""));
                remarks.nonlazy_interfaces.extend(is_nonlazy.then_some(class));
            } else if let (Some(keyword), Some(class)) = (found.name("keyword"), part("class")) {
                let owner = (class, part("category").unwrap_or_default());
                interface = (keyword.as_str() == "interface").then_some(owner);
                if keyword.as_str() == "implementation" {
                    remarks.implementations.insert(owner, keyword.start() as u32);
                    remarks.nonlazy_implementations.extend(is_nonlazy.then_some(owner));
                }
            } else if let (Some(property), Some(owner)) = (found.name("property"), interface) {
                remarks.properties.entry(owner).or_default().push(whole.slice(property.range()));
            }
        }
        remarks
    }

    /// The offset in the output and the place of an `@implementation`.
    pub fn implementation(&self, owner: ContainerName<'s>) -> Option<(u32, Place)> {
        let offset = *self.implementations.get(&owner)?;
        let words = ["implementation", owner.0, owner.1];
        Some((
            offset,
            self.lines.place_of_words(offset, &words[..words.len() - usize::from(owner.1.is_empty())]),
        ))
    }

    pub fn is_nonlazy(&self, owner: ContainerName<'s>) -> bool {
        self.nonlazy_implementations.contains(&owner) || self.nonlazy_interfaces.contains(owner.0)
    }

    /// The properties of a class or category, in source order. Those of a class include its extensions'.
    pub fn properties(&self, owner: ContainerName<'s>) -> Vec<Property> {
        let declarations = self.properties.get(&owner).into_iter().flatten();
        declarations.flat_map(|declaration| self.declared_by(*declaration)).collect()
    }

    fn declared_by(&self, declaration: Text<'s>) -> Vec<Property> {
        let mut tokens = Vec::new();
        declaration.lex(&mut tokens);
        let tokens = tokens.as_slice();
        let (list, rest) = if tokens.is(0, b'(') { (tokens.inside(0), tokens.skip(0)) } else { (0..0, 0) };
        let (mut side, mut encoded) = (Side::Instance, String::from("T"));
        for attribute in tokens.split_commas(list) {
            let value = tokens.text(attribute.start + 2);
            match tokens.text(attribute.start) {
                "class" => side = Side::Class,
                "readonly" => encoded.push_str(",R"),
                "getter" => encoded.extend([",G", value]),
                "setter" => encoded.extend([",S", value, ":"]),
                _ => {}
            }
        }
        let declared = declarators(tokens, rest..tokens.len()).into_iter().map(|declarator| {
            let variable = declarator.variable(tokens);
            let place = self.lines.place_of_words(declaration.offset, &["property", &variable.name]);
            Property {
                type_name: variable.type_name,
                ..encoding::property(variable.name, &encoded, side, place)
            }
        });
        declared.collect()
    }
}
