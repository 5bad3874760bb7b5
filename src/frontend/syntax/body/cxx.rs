//! C++ in a body. Constructions and member calls become plain calls by name, such as `Ticker::begin`, so the
//! tracer needs no C++ types. The declared types of variables decide which class is meant.

use std::ops::Range;

use super::Parser;
use crate::catalog::standard_library;
use crate::frontend::syntax::cxx_type::{CxxType, parameter_types};
use crate::frontend::syntax::declarator::is_builtin_type;
use crate::frontend::syntax::{Limit, TokenKind, Tokens};
use crate::model::Name;
use crate::model::body::{Expr, Statement};
use crate::source::Place;

/// The declarations that a body can see.
pub trait CxxNames {
    /// What a name means, given as its parts between `::`.
    fn meaning(&self, path: &[&str]) -> Option<Meaning>;
    /// What `name` means on an object of a type.
    fn member(&self, of: &CxxType, name: &str) -> Option<Meaning>;
    /// The constructor that may run code when a type is made from `count` arguments.
    fn constructor(&self, of: &CxxType, count: usize) -> Option<Callable>;
    /// The type with its aliases replaced.
    fn resolve(&self, written: &CxxType) -> CxxType;
}

pub enum Meaning {
    Type(CxxType),
    /// A local, a global or a static member, by the name that the tracer knows it by.
    Variable(Name, CxxType),
    /// A data member of an object.
    Field(CxxType),
    Function(Callable),
}

/// A function with all its overloads.
pub struct Callable {
    pub name: Name,
    /// For each overload, the numbers of arguments that it takes.
    pub arities: Vec<Range<usize>>,
    pub returns: Option<CxxType>,
}

impl Callable {
    pub fn named(name: impl Into<Name>) -> Self {
        Self { name: name.into(), arities: Vec::new(), returns: None }
    }

    /// Default arguments are filled in as unknown, so that their number tells the overload.
    pub fn call(self, mut arguments: Vec<Expr>, place: Place) -> Expr {
        let fitting = self.arities.iter().filter(|arity| arity.contains(&arguments.len()));
        if let Some(arity) = fitting.min_by_key(|arity| arity.end).filter(|arity| arity.end != usize::MAX) {
            arguments.resize_with(arity.end - 1, || Expr::Other(Vec::new()));
        }
        Expr::Call { callee: Box::new(Expr::Name(self.name, place)), arguments, place }
    }
}

/// Clang's own name for the allocation that `new` makes.
pub const ALLOCATE: &str = "__builtin_operator_new";

impl Parser<'_, '_> {
    /// The expression that starts with a name, which was read from `start`. `None` leaves it a plain name.
    pub(super) fn cxx_name(
        &mut self,
        start: usize,
        path: &[&str],
        arguments: Range<usize>,
    ) -> Result<Option<Expr>, Limit> {
        let Some(names) = self.dialect.cxx_names() else { return Ok(None) };
        let place = if self.is(b'(') { self.place_with_arguments(start) } else { self.place(start) };
        let local = self.local_types.get_key_value(path[0]).filter(|_| path.len() == 1);
        let local = local.map(|(name, declared)| Meaning::Variable(name.clone(), declared.clone()));
        let type_arguments = || {
            self.tokens.split_commas(arguments.clone()).map(|it| CxxType::parse(self.tokens, it)).collect()
        };
        let (expr, found) = match local.or_else(|| names.meaning(path)) {
            Some(Meaning::Variable(name, declared)) => (Expr::Name(name, place), Some(declared)),
            Some(Meaning::Field(declared)) => {
                let name = path[path.len() - 1].into();
                (Expr::Arrow { base: Box::new(Expr::Other(Vec::new())), name }, Some(declared))
            }
            Some(Meaning::Type(mut made)) if self.is(b'(') || self.is(b'{') => {
                if !arguments.is_empty() {
                    made.arguments = type_arguments();
                }
                (self.bracketed(|parser| parser.construction(&made, place))?, Some(made))
            }
            Some(Meaning::Function(function)) if self.is(b'(') => {
                let arguments = type_arguments();
                self.cxx_call(function, arguments, place)?
            }
            Some(Meaning::Function(function)) => (Expr::Name(function.name, place), None),
            Some(Meaning::Type(_)) | None => return Ok(None),
        };
        self.note_type(start, found);
        Ok(Some(expr))
    }

    /// A call whose arguments are at the cursor, and the type of its result.
    fn cxx_call(
        &mut self,
        mut function: Callable,
        type_arguments: Vec<CxxType>,
        place: Place,
    ) -> Result<(Expr, Option<CxxType>), Limit> {
        let standard_name = function.name.strip_prefix("std::");
        if let (Some(pointer), Some(made)) =
            (standard_name.and_then(|name| standard_library().made_by(name)), type_arguments.first())
        {
            let construction = self.bracketed(|parser| parser.construction(made, place))?;
            let pointer = CxxType { arguments: type_arguments, ..CxxType::named(&["std", pointer]) };
            return Ok((allocation(construction, place), Some(pointer)));
        }
        let arguments = self.bracketed(Self::list)?;
        // `std::async` starts no thread under this policy.
        if matches!(arguments.first(), Some(Expr::Name(policy, _)) if policy == "std::launch::deferred") {
            return Ok((Expr::Other(arguments), None));
        }
        let returns = function.returns.take();
        Ok((function.call(arguments, place), returns))
    }

    /// What `.name` or `->name` at the cursor means on the expression that runs from `start`.
    pub(super) fn member_at_cursor(&self, start: usize) -> Option<Meaning> {
        let name = self.tokens.word(self.at + 1).filter(|_| matches!(self.text(), "." | "->"))?;
        let (names, object) = (self.dialect.cxx_names()?, self.type_from(start)?);
        match object.pointee() {
            Some(pointee) if self.text() == "->" => names.member(pointee, name),
            Some(pointee) if name == "get" => {
                let returns = Some(CxxType { is_indirect: true, ..pointee.clone() });
                Some(Meaning::Function(Callable { returns, ..Callable::named("std::get") }))
            }
            _ => names.member(&object, name),
        }
    }

    /// The use of a member of `object`, which runs from `start` to the cursor.
    pub(super) fn member_use(&mut self, start: usize, object: Expr, member: Meaning) -> Result<Expr, Limit> {
        let (name, place) = (self.tokens.text(self.at + 1), self.place(self.at + 1));
        let element = self.type_from(start).and_then(|container| container.arguments.into_iter().next());
        self.at += 2;
        self.at = self.type_arguments_end().unwrap_or(self.at);
        let (used, found) = match (member, element) {
            (Meaning::Function(function), Some(element))
                if self.is(b'(') && function.name.starts_with("std::") && name.starts_with("emplace_") =>
            {
                (self.bracketed(|parser| parser.construction(&element, place))?, None)
            }
            (Meaning::Function(function), _) if self.is(b'(') => {
                self.cxx_call(function, Vec::new(), place)?
            }
            (Meaning::Variable(name, declared), _) => (Expr::Name(name, place), Some(declared)),
            (member, _) => {
                self.note_type(
                    start,
                    if let Meaning::Field(declared) = member { Some(declared) } else { None },
                );
                return Ok(Expr::Arrow { base: Box::new(object), name: name.into() });
            }
        };
        self.note_type(start, found);
        Ok(Expr::Statements(vec![Statement::Expr(object), Statement::Expr(used)]))
    }

    /// What follows `new`, which is at `start`.
    pub(super) fn new_expression(&mut self, start: usize) -> Result<Expr, Limit> {
        if self.is(b'(') {
            self.at = self.after(self.at);
        }
        let type_start = self.at;
        while self.kind() == TokenKind::Word || matches!(self.text(), "::" | "*" | "<") {
            let angles_end = if self.is(b'<') { self.tokens.skip_angles(self.at) } else { None };
            let ends_type = self.kind() == TokenKind::Word
                && self.at > type_start
                && self.tokens.kind(self.at - 1) == TokenKind::Word;
            if ends_type && self.tokens.is(self.at + 1, b':') {
                // The next keyword of a selector.
                break;
            }
            self.at = angles_end.unwrap_or(self.at + 1);
        }
        let (made, place) =
            (CxxType::parse(self.tokens, type_start..self.at), self.place_with_arguments(start));
        if self.is(b'[') {
            self.at = self.after(self.at);
        }
        let construction = match self.kind() {
            TokenKind::Punct(b'(' | b'{') => self.bracketed(|parser| parser.construction(&made, place))?,
            _ => self.within(self.at..self.at, |parser| parser.construction(&made, place))?,
        };
        self.note_type(start, Some(CxxType { is_indirect: true, ..made }));
        Ok(allocation(construction, place))
    }

    /// Parses all the tokens as what follows a variable's name. See [`super::initial_value`].
    pub(super) fn initial_value(&mut self, declared: &CxxType, place: Place) -> Result<Option<Expr>, Limit> {
        let Some(names) = self.dialect.cxx_names() else { return Ok(None) };
        let declared = names.resolve(declared);
        let is_object = !declared.is_indirect && !declared.is_auto() && !is_builtin_type(declared.name());
        let is_assigned = self.eat("=");
        let start = self.at;
        Ok(match self.kind() {
            TokenKind::End if is_object => {
                names.constructor(&declared, 0).map(|it| it.call(Vec::new(), place))
            }
            TokenKind::End => None,
            TokenKind::Punct(b'{') if declared.is_array => Some(self.sequence()?),
            TokenKind::Punct(b'{') if is_object => {
                Some(self.bracketed(|parser| parser.construction(&declared, place))?)
            }
            TokenKind::Punct(b'(') if is_object && !is_assigned => {
                Some(self.bracketed(|parser| parser.construction(&declared, place))?)
            }
            TokenKind::String | TokenKind::Number
                if is_object && start + 1 == self.tokens.len() && declared.standard_name().is_none() =>
            {
                let literal = self.sequence()?;
                Some(match names.constructor(&declared, 1).filter(|it| !it.arities.is_empty()) {
                    Some(constructor) => constructor.call(vec![literal], place),
                    None => literal,
                })
            }
            _ => Some(self.sequence()?),
        })
    }

    /// Declares a local whose value is among `range`, and gives that value.
    pub(super) fn cxx_local(
        &mut self,
        name: &Name,
        declared: CxxType,
        range: Range<usize>,
        place: Place,
    ) -> Result<Option<Expr>, Limit> {
        let (value, assigned) = self.within(range.clone(), |parser| {
            let value = parser.initial_value(&declared, place)?;
            Ok((value, parser.type_from(range.start + 1)))
        })?;
        // A pointer to a base class calls the virtual functions of what it was given.
        let is_same_sort = |assigned: &CxxType| {
            declared.is_auto()
                || (declared.is_indirect && assigned.is_indirect)
                || (declared.pointee().is_some() && assigned.pointee().is_some())
        };
        self.local_types.insert(name.clone(), assigned.filter(is_same_sort).unwrap_or(declared));
        Ok(value)
    }

    /// Declares the parameters of a lambda or a block, or the variable of a loop.
    pub(super) fn declare_cxx_parameters(&mut self, list: Range<usize>) {
        if self.dialect.cxx_names().is_some() {
            self.local_types.extend(parameter_types(self.tokens, list));
        }
    }

    /// Makes an object from the arguments that fill the rest of the tokens.
    fn construction(&mut self, made: &CxxType, place: Place) -> Result<Expr, Limit> {
        let start = self.at;
        let mut arguments = self.list()?;
        let Some(names) = self.dialect.cxx_names() else { return Ok(Expr::Other(arguments)) };
        let made = names.resolve(made);
        let is_moved = matches!(&arguments[..], [Expr::Call { callee, .. }] if matches!(&**callee, Expr::Name(name, _) if name == "std::move"));
        let is_copy = is_moved || self.type_from(start).is_some_and(|given| given.name() == made.name());
        Ok(match names.constructor(&made, arguments.len()).filter(|_| !is_copy && !made.is_indirect) {
            Some(constructor) => constructor.call(arguments, place),
            None if arguments.len() == 1 => arguments.remove(0),
            None => Expr::Array(arguments),
        })
    }

    /// Records the type of the expression that runs from `start` to the cursor.
    pub(super) fn note_type(&mut self, start: usize, found: Option<CxxType>) {
        let resolved = self.dialect.cxx_names().zip(found).map(|(names, found)| names.resolve(&found));
        self.latest_typed = resolved.map(|resolved| (start..self.at, resolved));
    }

    /// The type of the expression that runs from `start` to the cursor, in parentheses or not.
    pub(super) fn type_from(&self, start: usize) -> Option<CxxType> {
        let (range, found) = self.latest_typed.as_ref()?;
        let is_parenthesized = self.tokens.is(start, b'(') && *range == (start + 1..self.at - 1);
        (*range == (start..self.at) || is_parenthesized).then(|| found.clone())
    }
}

fn allocation(construction: Expr, place: Place) -> Expr {
    Expr::Other(vec![Callable::named(ALLOCATE).call(Vec::new(), place), construction])
}
