//! The methods that a Swift class or extension gives Objective-C, with the selectors that Swift derives.

use super::conditions;
use super::declarations::{self, Declaration, Modifiers, TypeDeclaration, TypeKind};
use crate::model::{Input, Method, Property, Side};
use crate::source::Place;
use crate::swift::{Lexer, Token, TokenKind};

pub fn objc_methods(text: &str, owner: &TypeDeclaration<'_>, input: &Input) -> Vec<Method> {
    let exposes_all = owner.kind == TypeKind::Extension && owner.modifiers.is_objc;
    let body = &text[owner.body.clone()];
    let mut attributes = memchr::memchr_iter(b'@', body.as_bytes()).map(|at| &body[at + 1..]);
    if !exposes_all
        && !attributes.any(|name| ["objc", "IB", "GK"].iter().any(|start| name.starts_with(start)))
    {
        return Vec::new();
    }
    let tokens = conditions::compiled(&mut Lexer::new(text, owner.body.clone()), &input.settings);
    let mut methods = Vec::new();
    for member in declarations::split(&tokens) {
        let modifiers = &member.modifiers;
        let is_exposed =
            !modifiers.has_no_method && (modifiers.is_objc || exposes_all && !modifiers.is_private);
        // An override takes the selector of a declaration that is not in view.
        if !is_exposed || modifiers.is_override && modifiers.objc_name.is_none() {
            continue;
        }
        let selectors = match (member.keyword.text, modifiers.objc_name) {
            ("var" | "let", _) => accessors(text, &member).unwrap_or_default(),
            ("func" | "init", Some(selector)) => vec![selector.replace(' ', "")],
            ("func" | "init", None) => {
                Vec::from_iter(derived_selector(text, &member, owner.adopts_protocols()))
            }
            _ => continue,
        };
        let side = if modifiers.is_static { Side::Class } else { Side::Instance };
        let place = Place::span(input.file, member.head());
        methods.extend(selectors.into_iter().map(|selector| Method::new(side, selector.into(), place)));
    }
    methods
}

/// Whether even Swift reaches every member of an extension by a message, and so needs no symbol of it.
pub fn are_all_sent_as_messages(text: &str, extension: &TypeDeclaration<'_>, input: &Input) -> bool {
    let tokens = conditions::compiled(&mut Lexer::new(text, extension.body.clone()), &input.settings);
    let is_called_directly = |token: &Token<'_>| token.is_word("final") || token.is_word("static");
    let is_message = |member: Declaration<'_, '_>| {
        let Modifiers { is_objc, is_private, has_no_method, .. } = member.modifiers;
        let is_exposed = !has_no_method && (is_objc || extension.modifiers.is_objc);
        // A default argument is a function of its own.
        let parameters = member.rest.iter().find(|token| token.kind == TokenKind::Group(b'('));
        let has_default = parameters.is_some_and(|list| list.text.contains('='));
        is_private || (is_exposed && matches!(member.keyword.text, "func" | "var") && !has_default)
    };
    extension.inherited.is_empty()
        && !tokens.iter().any(is_called_directly)
        && declarations::split(&tokens).all(is_message)
}

/// The selectors of a property's getter and, where there surely is one, its setter.
fn accessors(text: &str, property: &Declaration<'_, '_>) -> Option<Vec<String>> {
    let (name, rest) = property.rest.split_first().filter(|(name, _)| name.kind == TokenKind::Word)?;
    let name = property.modifiers.objc_name.unwrap_or(name.text);
    let block = (rest.iter())
        .find(|token| matches!(token.kind, TokenKind::Group(b'{') | TokenKind::Symbol(b'=')))
        .filter(|token| token.kind == TokenKind::Group(b'{'));
    let inside: Vec<Token<'_>> =
        block.map(|block| Lexer::new(text, block.span()).collect()).unwrap_or_default();
    let accessor = |keyword: &str| {
        let index = inside.windows(2).position(|pair| {
            pair[0].is_word(keyword) && matches!(pair[1].kind, TokenKind::Group(b'{' | b'('))
        })?;
        // In `defaults.set(…)`, `set` is a method and no accessor.
        let is_call = inside[..index].last().is_some_and(|token| token.is_symbol(b'.'));
        (!is_call).then(|| Modifiers::before(&inside[..index]))
    };

    let getter = accessor("get").and_then(|modifiers| modifiers.objc_name).unwrap_or(name);
    let mut selectors = vec![getter.to_owned()];
    let setter = accessor("get").and_then(|_| accessor("set"));
    let is_stored = block.is_none() || accessor("didSet").or_else(|| accessor("willSet")).is_some();
    if property.keyword.text == "var"
        && !property.modifiers.has_private_setter
        && (is_stored || setter.is_some())
    {
        let named = setter.and_then(|modifiers| modifiers.objc_name);
        selectors.push(named.map_or_else(|| Property::default_setter(name).to_string(), str::to_owned));
    }
    Some(selectors)
}

/// Mirrors `AbstractFunctionDecl::getObjCSelector` in the Swift compiler.
fn derived_selector(text: &str, function: &Declaration<'_, '_>, may_meet_protocol: bool) -> Option<String> {
    let list = function.rest.iter().position(|token| token.kind == TokenKind::Group(b'('))?;
    let base = match (function.keyword.text, &function.rest[..list]) {
        ("init", _) => "init",
        (_, [name]) if name.kind == TokenKind::Word => name.text,
        _ => return None,
    };
    let parameters: Vec<Token<'_>> = Lexer::new(text, function.rest[list].span()).collect();
    let labels = labels(&parameters);
    let effect = function.rest.get(list + 1).map_or("", |token| token.text);
    let takes_closure =
        function.rest[list].text.contains("->") || function.rest[list].text.contains("@escaping");
    // These selectors are not certain: a protocol's requirement brings its own, `async` adds a handler, and
    // the error goes before trailing closures.
    let may_be_renamed = may_meet_protocol && labels.iter().any(|label| !label.is_empty());
    if may_be_renamed || effect == "async" || effect == "throws" && takes_closure {
        return None;
    }

    let Some((first, others)) = labels.split_first() else {
        return Some(if effect == "throws" { format!("{base}AndReturnError:") } else { base.to_owned() });
    };
    let first_word = first.split(char::is_uppercase).next().unwrap_or_default();
    let last_word = &base[base.rfind(char::is_uppercase).unwrap_or(0)..];
    let with =
        if first.is_empty() || is_preposition(first_word) || is_preposition(last_word) { "" } else { "With" };
    let mut selector = format!("{base}{with}{}:", capitalized(first));
    selector
        .extend(others.iter().chain((effect == "throws").then_some(&"error")).flat_map(|label| [label, ":"]));
    Some(selector)
}

/// The argument labels, with `_` as an empty one.
fn labels<'t>(parameters: &[Token<'t>]) -> Vec<&'t str> {
    // A comma inside `Dictionary<K, V>` gives a piece without a colon, which is passed over.
    let pieces = parameters.split(|token| token.is_symbol(b','));
    pieces
        .filter(|piece| piece.iter().take(3).any(|token| token.is_symbol(b':')))
        .map(|piece| if piece[0].text == "_" { "" } else { piece[0].text })
        .collect()
}

fn is_preposition(word: &str) -> bool {
    const PREPOSITIONS: &str = "above after along alongside as at before below by following for from given in \
        including inside into matching of on passing preceding since to until using via when with within";
    PREPOSITIONS.split(' ').any(|preposition| preposition.eq_ignore_ascii_case(word))
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
