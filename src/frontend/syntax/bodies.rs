//! Parses the bodies that a pass over declarations has only located.

use std::ops::Range;
use std::sync::Arc;

use super::body::{self, CxxNames, Dialect};
use super::cxx::{Class, Entity, FunctionDeclaration, Lookup, Surroundings};
use super::cxx_type::{CxxType, parameter_types, qualified_start};
use super::declaration::{signature, template_head_end};
use super::declarator::parameters;
use super::file_scope::{BodyTokens, method_parameters};
use super::{Limit, LimitError, Token, Tokens};
use crate::model::body::{Body, Expr, Statement};
use crate::model::{Name, Variable};
use crate::source::Place;

/// Parses a body that lies among the tokens of a unit's own code.
pub fn parse<'s>(
    unit: &dyn Surroundings<'s>,
    tokens: &[Token<'s>],
    located: &BodyTokens,
) -> Result<Body, LimitError> {
    let in_namespace = |namespace: &Name| Lookup::in_namespace(unit, namespace.clone());
    let (parsed, place) = match located {
        BodyTokens::Method { header, body } => {
            let (parameters, return_type) = method_parameters(tokens, header.start);
            let declared =
                |it: &Variable| (it.name.clone(), CxxType::named(&Vec::from_iter(it.type_name.as_deref())));
            let lookup = Lookup {
                parameters: parameters.iter().map(declared).collect(),
                ..in_namespace(&Name::default())
            };
            (statements(&lookup, &tokens[body.clone()], parameters, return_type), tokens[body.start].place())
        }
        BodyTokens::Function { head, body, namespace } => (
            function(in_namespace(namespace), tokens, head.clone(), body.clone()),
            tokens[body.start].place(),
        ),
        BodyTokens::Value(value) => {
            let parts = unit
                .open_groups(&tokens[value.clone()])
                .and_then(|tokens| body::expressions(&tokens, unit.dialect()));
            let whole =
                |mut parts: Vec<Expr>| if parts.len() == 1 { parts.pop() } else { Some(Expr::Other(parts)) };
            (parts.map(whole).map(returning), tokens[value.start].place())
        }
        BodyTokens::Construction(position) => {
            let declared = &unit.index().own.all[*position];
            let (Entity::Variable(variable) | Entity::VariableOrFunction(variable)) = &declared.entity else {
                return Ok(Body::default());
            };
            let lookup =
                in_namespace(&declared.namespace).in_owner(&variable.owner.clone().unwrap_or_default());
            let value =
                initial_value(&lookup, &variable.declared, &variable.value, lookup.original(variable.place));
            (value.map(returning), variable.place)
        }
    };
    parsed.map_err(|limit| LimitError { limit, place })
}

/// The overloads of a function that a header or a class defines inline, or the constructor that the compiler writes.
pub fn inline_functions<'s>(unit: &dyn Surroundings<'s>, name: &str) -> Vec<Result<Body, LimitError>> {
    let file_scope = Lookup::in_namespace(unit, Name::default());
    let (qualifier, own_name) =
        name.rsplit_once("::").map_or((None, name), |(outer, inner)| (Some(outer), inner));
    let class = unit.is_cxx().then(|| file_scope.class_called(qualifier.unwrap_or(name))).flatten();

    let mut declared = unit.in_headers(name);
    if let (Some(namespace), None) = (qualifier, &class) {
        declared.extend(
            unit.in_headers(own_name)
                .into_iter()
                .filter(|it| it.namespace.rsplit("::").next() == Some(namespace)),
        );
    }
    let outside = declared.iter().map(|it| (it, Lookup::in_namespace(unit, it.namespace.clone())));
    let inside = class.iter().flat_map(|class| {
        class.members(unit).named(own_name).map(|it| (it, Lookup::in_class(unit, class.clone())))
    });
    let mut bodies: Vec<_> = inside
        .chain(outside)
        .filter_map(|(it, lookup)| inline_function(lookup, it.entity.function()?))
        .collect();

    if let Some(class) = class.filter(|_| qualifier.is_none()) {
        let is_written = class.constructors(unit).iter().any(|it| !it.is_defaulted && it.arity.contains(&0));
        let implicit =
            || member_constructions(&Lookup::in_class(unit, class.clone()), &class, &[], class.place);
        let body = |statements| Body { statements, ..Body::default() };
        bodies.extend(
            (!is_written)
                .then(|| implicit().map(body).map_err(|limit| LimitError { limit, place: class.place })),
        );
    }
    bodies
}

fn inline_function<'s>(
    lookup: Lookup<'_, 's>,
    declared: &FunctionDeclaration<'s>,
) -> Option<Result<Body, LimitError>> {
    let (tokens, head_length) = (&declared.definition, declared.head_length);
    let place = tokens.get(head_length).filter(|_| !declared.is_copy)?.place();
    Some(
        function(lookup, tokens, 0..head_length, head_length..tokens.len())
            .map_err(|limit| LimitError { limit, place }),
    )
}

fn function<'s>(
    mut lookup: Lookup<'_, 's>,
    tokens: &[Token<'s>],
    head: Range<usize>,
    body: Range<usize>,
) -> Result<Body, Limit> {
    let Some(found) = signature(tokens, template_head_end(tokens, head.start)..head.end) else {
        return statements(&lookup, &tokens[body], Vec::new(), None);
    };
    let is_void = found.parameters.len() == 1 && tokens.text(found.parameters.start) == "void";
    let list = if is_void { 0..0 } else { found.parameters.clone() };
    if lookup.unit.is_cxx() {
        lookup = lookup
            .in_owner(&CxxType::parse(tokens, qualified_start(tokens, found.name_index)..found.name_index));
        lookup.parameters = parameter_types(tokens, list.clone());
    }
    let mut parsed = statements(&lookup, &tokens[body], parameters(tokens, list), found.return_type)?;
    if let Some(class) = lookup.class.as_ref().filter(|class| class.name == found.name) {
        let colon = (found.parameters.end..head.end).find(|index| tokens.is(*index, b':'));
        let written = &tokens[colon.map_or(head.end, |colon| colon + 1)..head.end];
        parsed
            .statements
            .splice(..0, member_constructions(&lookup, class, written, tokens[found.name_index].place())?);
    }
    Ok(parsed)
}

/// What a constructor does before its body: it constructs the bases and then the fields, or calls another
/// constructor. `written` is its list of member initializers.
fn member_constructions<'s>(
    lookup: &Lookup<'_, 's>,
    class: &Arc<Class<'s>>,
    written: &[Token<'s>],
    place: Place,
) -> Result<Vec<Statement>, Limit> {
    let entry = |entry: Range<usize>| {
        let value = entry
            .clone()
            .find(|index| matches!(written.text(*index), "(" | "{") || written[*index].is_unlexed())?;
        Some((CxxType::parse(written, entry.start..value), &written[value..entry.end]))
    };
    let entries: Vec<_> = written.split_commas(0..written.len()).filter_map(entry).collect();
    let value_of =
        |name: &str| entries.iter().find(|(named, _)| named.name() == name).map(|(_, value)| *value);

    let mut parts: Vec<(CxxType, &[Token<'s>])> = Vec::new();
    let fields = class.fields(lookup.unit);
    if let Some(delegated) = value_of(&class.name) {
        parts.push((CxxType::named(&[&class.name]), delegated));
    } else {
        parts
            .extend(class.bases.iter().map(|base| (base.clone(), value_of(base.name()).unwrap_or_default())));
        parts.extend(
            fields
                .iter()
                .map(|field| (field.declared.clone(), value_of(&field.name).unwrap_or(&field.value))),
        );
    }
    let mut statements = Vec::new();
    for (declared, value) in parts {
        let place = lookup.original(value.first().map_or(place, Token::place));
        statements
            .extend(initial_value(lookup, &lookup.resolve(&declared), value, place)?.map(Statement::Expr));
    }
    Ok(statements)
}

fn initial_value<'s>(
    lookup: &Lookup<'_, 's>,
    declared: &CxxType,
    value: &[Token<'s>],
    place: Place,
) -> Result<Option<Expr>, Limit> {
    body::initial_value(&lookup.unit.open_groups(value)?, declared, place, lookup)
}

fn statements<'s>(
    lookup: &Lookup<'_, 's>,
    braced: &[Token<'s>],
    parameters: Vec<Variable>,
    return_type: Option<Name>,
) -> Result<Body, Limit> {
    let tokens = lookup.unit.open_groups(braced)?;
    let is_closed = tokens.len() > 1 && tokens.is(tokens.len() - 1, b'}');
    body::function(&tokens[1..tokens.len() - usize::from(is_closed)], parameters, return_type, lookup)
}

fn returning(value: Option<Expr>) -> Body {
    Body { statements: vec![Statement::Return(value)], ..Body::default() }
}
