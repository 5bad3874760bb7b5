//! A unit's entries in `__mod_init_func`: constructors, then the initializers of C++ globals.
//!
//! Without types, a C++ global counts only where its value visibly runs code. Those of the standard
//! library's types, which run no code of the project, are left out.

use rustc_hash::FxHashMap;

use super::declarator::{is_builtin_type, is_macro_like};
use super::file_scope::{BodyContext, BodyTokens, CxxValue, Scope};
use super::{Token, TokenKind, Tokens};
use crate::model::body::Expr;
use crate::model::{BodyId, Initializer, InitializerKind, Name};

/// The unit that a scope was parsed from, be it a source file or rewriter output.
pub trait Surroundings<'s>: BodyContext<'s> {
    fn declares_constructor(&self, class: &str) -> bool;
    fn is_constexpr_in_header(&self, function: &str) -> bool;
}

/// Lists the initializers of `scope`, which was parsed from `tokens`, and adds their bodies to it.
pub fn initializers<'s>(
    unit: &dyn Surroundings<'s>,
    tokens: &[Token<'s>],
    scope: &mut Scope<'_>,
) -> Vec<Initializer> {
    let mut constructors: Vec<_> =
        scope.functions.iter().filter_map(|found| Some((found.priority?, &found.function))).collect();
    constructors.sort_by_key(|(priority, _)| *priority);
    let mut initializers: Vec<_> = constructors
        .into_iter()
        .map(|(_, function)| Initializer {
            name: function.name.clone(),
            kind: InitializerKind::Constructor,
            place: function.place,
            body: function.body,
        })
        .collect();
    if scope.globals.iter().all(|found| found.cxx.is_none()) {
        return initializers;
    }
    let functions = scope.functions.iter().map(|found| (&found.function.name, found.is_constexpr)).collect();
    let mut judge = Judge { unit, tokens, functions, classes: FxHashMap::default() };
    for found in &scope.globals {
        if let Some(body) = found.cxx.as_ref().and_then(|value| judge.code_of(value)) {
            let (name, place) = (found.global.variable.name.clone(), found.global.place);
            let body_id = Some(BodyId(scope.bodies.len() as u32));
            initializers.push(Initializer { name, kind: InitializerKind::CxxGlobal, place, body: body_id });
            scope.bodies.push(body);
        }
    }
    initializers
}

/// Decides which C++ globals run code.
struct Judge<'a, 's> {
    unit: &'a dyn Surroundings<'s>,
    tokens: &'a [Token<'s>],
    /// The unit's functions, and whether each is `constexpr`.
    functions: FxHashMap<&'a Name, bool>,
    /// Whether each type has a constructor that runs code.
    classes: FxHashMap<Name, bool>,
}

impl Judge<'_, '_> {
    fn code_of(&mut self, value: &CxxValue) -> Option<BodyTokens> {
        let tokens = self.tokens;
        let may_call = |token: &Token<'_>| match token.kind {
            TokenKind::Group | TokenKind::Stretch => token.text.contains(['(', '[']),
            kind => matches!(kind, TokenKind::Punct(b'(' | b'[' | b'.')),
        };
        let parsed = tokens[value.tokens.clone()]
            .iter()
            .any(may_call)
            .then(|| self.unit.expressions(&tokens[value.tokens.clone()]));
        // A value past a limit is kept, so that reading it reports the limit.
        let runs_code = parsed
            .is_some_and(|parsed| parsed.map_or(true, |parts| parts.iter().any(|part| self.runs_code(part))));
        let is_constructed =
            |class: &usize| !(runs_code && value.is_assigned) && self.has_constructor(tokens.text(*class));
        match value.class.filter(is_constructed) {
            Some(class) => Some(BodyTokens::Construction { class, arguments: value.tokens.clone() }),
            None => runs_code.then(|| BodyTokens::Value(value.tokens.clone())),
        }
    }

    fn has_constructor(&mut self, class: &str) -> bool {
        let class = Name::from(class);
        let in_class = || self.unit.declares_constructor(&class);
        *self
            .classes
            .entry(class.clone())
            .or_insert_with(|| self.functions.get(&class) == Some(&false) || in_class())
    }

    /// Whether a send or a call is evaluated, rather than only held in a block.
    fn runs_code(&mut self, value: &Expr) -> bool {
        let (mut in_block, mut runs_code) = (0_usize, false);
        value.walk(&mut |expr| match expr {
            _ if in_block > 0 => in_block -= 1,
            Expr::Block(body) => body.walk(&mut |_| in_block += 1),
            Expr::Send { .. } => runs_code = true,
            Expr::Dot { base, .. } => {
                runs_code |= matches!(&**base, Expr::Name(name, _) if name.starts_with(char::is_uppercase))
            }
            Expr::Call { callee, .. } => {
                runs_code = runs_code || !matches!(&**callee, Expr::Name(name, _) if self.is_constant(name))
            }
            _ => {}
        });
        runs_code
    }

    /// Whether the compiler works out a call of `name`.
    fn is_constant(&mut self, name: &Name) -> bool {
        if let Some(is_constexpr) = self.functions.get(name) {
            return *is_constexpr;
        }
        let is_conversion = is_builtin_type(name)
            || name.ends_with("_t")
            || matches!(name.as_str(), "CGFloat" | "NSInteger" | "NSUInteger");
        let is_library = ["std::", "chrono::", "numeric_limits::", "__builtin", "offsetof"]
            .iter()
            .any(|start| name.starts_with(start));
        let makes_struct =
            name.contains("Make") && ["CG", "NS", "UI"].iter().any(|start| name.starts_with(start));
        is_conversion
            || (is_library && !matches!(name.as_str(), "std::make_shared" | "std::make_unique"))
            || makes_struct
            || is_macro_like(name)
            || name.bytes().all(|byte| byte.is_ascii_uppercase())
            || self.unit.is_constexpr_in_header(name)
    }
}
