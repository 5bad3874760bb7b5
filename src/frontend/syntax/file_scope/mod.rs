//! Reads the declarations and definitions at file scope from expanded tokens. Bodies are only located.
//!
//! Unknown macros may stand anywhere, so what is not understood is passed over. A problem is reported
//! only where a class, a method or a function may have been lost.

mod c;
mod container;
mod method;
mod property;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use self::c::{FunctionDefinition, holds_arguments, record};
pub use self::container::{Implementation, Interface, InterfaceKind, Opening};
pub use self::method::{MethodHeader, MethodSpelling, method_parameters};
pub use self::property::{DeclaredProperty, PropertySpelling};
use crate::frontend::syntax::declaration::{Declaration, declaration};
use crate::frontend::syntax::{Token, TokenKind, Tokens};
use crate::model::{BodyId, Global, Name, Problem};

/// What a run of tokens declares and defines, in order.
#[derive(Default)]
pub struct Scope {
    pub interfaces: Vec<Interface>,
    pub implementations: Vec<Implementation>,
    pub functions: Vec<FunctionDefinition>,
    pub globals: Vec<Global>,
    /// Every C or C++ declaration with its namespace, if the options ask for them.
    pub c_declarations: Vec<(Declaration, Name)>,
    /// Each `@compatibility_alias` and its class.
    pub aliases: FxHashMap<Name, Name>,
    /// Where each body lies, by its [`BodyId`].
    pub bodies: Vec<BodyTokens>,
    pub problems: Vec<Problem>,
}

/// Where a body lies among the tokens of its scope.
#[derive(Clone, Debug)]
pub enum BodyTokens {
    Method {
        header: Range<usize>,
        body: Range<usize>,
    },
    Function {
        head: Range<usize>,
        body: Range<usize>,
        namespace: Name,
    },
    /// A variable's initial value.
    Value(Range<usize>),
    /// All that makes a C++ global, which is named by its position among the unit's own declarations.
    Construction(usize),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub is_cxx: bool,
    /// Whether to keep every method that a class's interface declares, rather than the direct ones.
    pub keeps_declared_methods: bool,
    pub lists_c_declarations: bool,
}

pub fn parse(tokens: &[Token<'_>], options: Options) -> Scope {
    let mut parser = Parser {
        tokens,
        options,
        scope: Scope::default(),
        open: OpenContainer::Nothing,
        namespaces: Vec::new(),
        prototypes: FxHashMap::default(),
        spelling: String::with_capacity(128),
        pieces: Vec::new(),
    };
    let mut at = 0;
    while at < tokens.len() {
        at = parser.item(at).max(at + 1);
    }
    parser.close(false);
    parser.scope
}

/// Appends to a list. Its first item reserves room for what most files need, since growing is slow.
fn push<T>(list: &mut Vec<T>, item: T) {
    const USUAL_BYTES: usize = 1024;
    if list.is_empty() {
        list.reserve((USUAL_BYTES / size_of::<T>()).max(8));
    }
    list.push(item);
}

struct Parser<'a, 's> {
    tokens: &'a [Token<'s>],
    options: Options,
    scope: Scope,
    open: OpenContainer,
    /// The open namespaces and `extern "C"` blocks, innermost last.
    namespaces: Vec<c::OpenNamespace>,
    /// What earlier declarations of a function add to its definition.
    prototypes: FxHashMap<Name, c::Prototype>,
    /// A buffer that is reused to spell types and selectors.
    spelling: String,
    /// A buffer that is reused for the pieces of each selector.
    pieces: Vec<method::SelectorPiece>,
}

/// What the next `@end` closes.
enum OpenContainer {
    Nothing,
    Interface(Interface),
    Implementation(Implementation),
}

impl Parser<'_, '_> {
    /// Reads what starts at `start`, and gives where the next thing starts.
    fn item(&mut self, start: usize) -> usize {
        let tokens = self.tokens;
        let is_in_container = !matches!(self.open, OpenContainer::Nothing);
        match tokens.kind(start) {
            TokenKind::Punct(b';') => start + 1,
            TokenKind::Punct(b'+' | b'-') if is_in_container => self.method(start),
            TokenKind::Punct(b'@') if tokens.directive(start).is_some() => self.directive(start..start),
            TokenKind::Punct(b'}') => {
                if self.namespaces.pop().is_none() && matches!(self.open, OpenContainer::Implementation(_)) {
                    self.problem(start, "this `}` closes nothing, so methods near it may be missed");
                }
                start + 1
            }
            _ => {
                let found = declaration(tokens, start, is_in_container);
                if found.body.is_none()
                    && found.end == found.head.end
                    && tokens.directive(found.end).is_some()
                {
                    return self.directive(found.head);
                }
                let end = found.end;
                self.c_declaration(start, found);
                end
            }
        }
    }

    /// Reads the `@` directive that follows `attributes`.
    fn directive(&mut self, attributes: Range<usize>) -> usize {
        let (tokens, at) = (self.tokens, attributes.end);
        match tokens.text(at + 1) {
            "interface" | "protocol" => self.interface(attributes),
            "implementation" => self.implementation(attributes),
            "property" => self.property(at),
            "synthesize" | "dynamic" => self.property_implementation(at),
            "end" => {
                if matches!(self.open, OpenContainer::Nothing) {
                    self.problem(
                        at,
                        "this `@end` closes nothing; a macro whose header was not found may open a class",
                    );
                }
                self.close(true);
                at + 2
            }
            "compatibility_alias" => {
                self.scope.aliases.insert(tokens.text(at + 2).into(), tokens.text(at + 3).into());
                at + 4
            }
            "class" | "import" => declaration(tokens, at + 1, false).end,
            _ => at + 2,
        }
    }

    fn close(&mut self, has_end: bool) {
        let (place, keyword) = match std::mem::replace(&mut self.open, OpenContainer::Nothing) {
            OpenContainer::Nothing => return,
            OpenContainer::Interface(interface) => {
                let place = interface.place;
                self.scope.interfaces.push(interface);
                (place, "declaration")
            }
            OpenContainer::Implementation(implementation) => {
                let place = implementation.place;
                self.scope.implementations.push(implementation);
                (place, "`@implementation`")
            }
        };
        if !has_end {
            self.scope.problems.push(Problem::new(
                place,
                format!("this {keyword} has no `@end`, so it was read only in part"),
            ));
        }
    }

    fn add_body(&mut self, body: BodyTokens) -> BodyId {
        if let BodyTokens::Method { body, .. } | BodyTokens::Function { body, .. } = &body
            && self.tokens.is(body.start, b'{')
            && self.tokens.inside(body.start).end == body.end
        {
            self.problem(body.start, "this `{` is never closed, so what follows it was not read");
        }
        push(&mut self.scope.bodies, body);
        BodyId(self.scope.bodies.len() as u32 - 1)
    }

    fn problem(&mut self, index: usize, message: &str) {
        self.scope.problems.push(Problem::new(self.tokens[index].place(), message));
    }
}
