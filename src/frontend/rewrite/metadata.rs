//! Classes and categories, from the `_class_ro_t` and `_category_t` tables and their lists.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::code::RestoredBodies;
use super::items::Items;
use super::remarks::{ContainerName, Remarks};
use crate::frontend::encoding;
use crate::frontend::syntax::literal::unquote;
use crate::frontend::syntax::{Token, TokenKind, Tokens};
use crate::model::body::Expr;
use crate::model::{Category, Class, Members, Method, Name, Property, Side, Types, Unit, Variable};
use crate::source::Place;

pub fn read<'s>(
    items: &Items<'_, 's>,
    remarks: &Remarks<'_, 's>,
    bodies: &mut RestoredBodies<'_, 's>,
    unit: &mut Unit,
) -> Result<(), Refusal> {
    let mut reader =
        TableReader { items, remarks, bodies, whole: Place::whole(unit.file), taken: FxHashSet::default() };
    // The rewriter leaves out a list that would be empty.
    let listed = |label| {
        let mut seen = FxHashSet::default();
        symbols(items.table(label).unwrap_or_default()).filter(move |symbol| seen.insert(*symbol))
    };
    for symbol in listed("L_OBJC_LABEL_CLASS_$") {
        unit.classes.push(reader.class(symbol)?);
    }
    for symbol in listed("L_OBJC_LABEL_CATEGORY_$") {
        let category = reader.category(symbol)?;
        let Members { methods, protocols, properties, .. } = &category.members;
        // The compiler drops an empty category; the rewriter keeps it.
        if !(methods.is_empty() && protocols.is_empty() && properties.is_empty()) {
            unit.categories.push(category);
        }
    }
    Ok(())
}

struct TableReader<'r, 'a, 's> {
    items: &'r Items<'r, 's>,
    remarks: &'r Remarks<'r, 's>,
    bodies: &'r mut RestoredBodies<'a, 's>,
    whole: Place,
    /// The first token of each body that a method has already claimed.
    taken: FxHashSet<usize>,
}

/// The lists that a class or category points to. One that is absent is empty.
struct MemberLists<'r, 's> {
    instance_methods: &'r [Token<'s>],
    class_methods: &'r [Token<'s>],
    protocols: &'r [Token<'s>],
    properties: &'r [Token<'s>],
}

impl<'r, 's> TableReader<'r, '_, 's> {
    fn class(&mut self, symbol: &'s str) -> Result<Class, Refusal> {
        let name = symbol.strip_prefix("OBJC_CLASS_$_").unwrap_or(symbol);
        let (_, [instance_methods, protocols, ivars, _, properties]) =
            self.record(&format!("_OBJC_CLASS_RO_$_{name}"))?;
        let (_, [class_methods]) = self.record(&format!("_OBJC_METACLASS_RO_$_{name}"))?;
        let (place, members) =
            self.members((name, ""), &MemberLists { instance_methods, class_methods, protocols, properties });
        let ivars = rows(ivars).into_iter().filter_map(|row| {
            let [name, encoded] = strings(row)?;
            // Adjacent bit fields are gathered in a struct with a made-up name.
            (!name.contains("__GRBF_"))
                .then(|| Variable { name: name.into(), type_name: encoding::class_name(&encoded) })
        });
        Ok(Class {
            name: name.into(),
            source_name: None,
            superclass: self.superclass(symbol, name),
            place,
            members,
            ivars: ivars.collect(),
            swift: None,
        })
    }

    /// Reads the superclass from the class's set-up function, because the `_class_t` holds 0 in its place.
    fn superclass(&self, symbol: &str, name: &str) -> Option<Name> {
        let setup = self.items.functions(&format!("OBJC_CLASS_SETUP_$_{name}")).first()?;
        let mut assignments = self.items.tokens[setup.body.clone()].windows(6);
        let assignment =
            assignments.find(|tokens| tokens[0].text == symbol && tokens[2].text == "superclass")?;
        assignment[5].text.strip_prefix("OBJC_CLASS_$_").map(Name::from)
    }

    fn category(&mut self, symbol: &'s str) -> Result<Category, Refusal> {
        // The record's name string holds the class's name, so the category's name is taken from the symbol.
        let (class, [_, instance_methods, class_methods, protocols, properties]) = self.record(symbol)?;
        let name = symbol.strip_prefix(&format!("_OBJC_$_CATEGORY_{class}_$_"));
        let name = name.ok_or_else(|| Refusal::Missing(format!("the class of {symbol}")))?;
        let (place, mut members) = self
            .members((class, name), &MemberLists { instance_methods, class_methods, protocols, properties });
        let declared = self.protocol_methods(protocols);
        for method in &mut members.methods {
            method.is_from_protocol = declared.contains(&(method.side, method.selector.as_str()));
        }
        Ok(Category { class: class.into(), name: name.into(), place, members })
    }

    /// A record's name string, and the lists that the fields after it point to. How many fields come
    /// before the name depends on the architecture.
    fn record<const N: usize>(&self, symbol: &str) -> Result<(&'s str, [&'r [Token<'s>]; N]), Refusal> {
        let table = self.items.table(symbol)?;
        let name_index = table.iter().position(|token| token.kind == TokenKind::String);
        let name_index = name_index.ok_or_else(|| Refusal::Missing(format!("the name in {symbol}")))?;
        let fields = table.split_commas(name_index..table.len());
        let mut lists = [&table[..0]; N];
        for (list, field) in lists.iter_mut().zip(fields.skip(1)) {
            if let Some(symbol) = symbols(&table[field]).next() {
                *list = self.items.table(symbol)?;
            }
        }
        Ok((unquote(table[name_index].text), lists))
    }

    fn members(&mut self, owner: ContainerName<'s>, lists: &MemberLists<'_, 's>) -> (Place, Members) {
        let (offset, place) = self.remarks.implementation(owner).unwrap_or((0, self.whole));
        let protocols = symbols(lists.protocols).filter_map(|symbol| symbol.strip_prefix("_OBJC_PROTOCOL_"));
        let mut members = Members {
            protocols: protocols.map(Name::from).collect(),
            properties: self.properties(owner, lists.properties, place),
            ..Members::default()
        };
        let accessors = members.properties.iter().flat_map(|property| {
            let selectors = [Some(&property.getter), property.setter.as_ref()].into_iter().flatten();
            selectors.map(|selector| (selector, property.place))
        });
        let accessors: FxHashMap<_, _> = accessors.collect();
        for (side, list) in [(Side::Instance, lists.instance_methods), (Side::Class, lists.class_methods)] {
            for (mut method, function) in methods(side, list, place) {
                if method.is_synthesized {
                    method.place = accessors.get(&method.selector).copied().unwrap_or(place);
                } else {
                    self.attach_body(&mut method, function, offset);
                }
                members.methods.push(method);
            }
        }
        members.decide_laziness(self.remarks.is_nonlazy(owner));
        (place, members)
    }

    /// Joins two lists of properties. The table lacks class properties and those of extensions, and the
    /// comments may lack those that macros made.
    fn properties(&self, owner: ContainerName<'s>, list: &[Token<'s>], place: Place) -> Vec<Property> {
        let listed = rows(list).into_iter().filter_map(strings);
        let listed =
            listed.map(|[name, encoded]| encoding::property(name.into(), &encoded, Side::Instance, place));
        let mut properties: Vec<Property> = Vec::new();
        let mut indices = FxHashMap::default();
        for property in self.remarks.properties(owner).into_iter().chain(listed) {
            let index = *indices.entry((property.side, property.name.clone())).or_insert(properties.len());
            match properties.get_mut(index) {
                Some(first) => first.setter = first.setter.take().or(property.setter),
                None => properties.push(property),
            }
        }
        properties
    }

    /// Two methods can share a function name: `+[A_B load]` and `+[A(B) load]`, or `x:` and `x_`. Each takes
    /// the first one after its `@implementation` that is still free.
    fn attach_body(&mut self, method: &mut Method, function: &str, implementation: u32) {
        let tokens = self.items.tokens;
        let candidates = self.items.functions(function);
        let before =
            candidates.partition_point(|found| tokens[found.signature.name_index].offset < implementation);
        let Some(definition) = candidates[before..].iter().find(|found| self.taken.insert(found.body.start))
        else {
            return;
        };
        method.place = self.bodies.place(definition.signature.name_index);
        method.body = self.bodies.add_method(definition);
        if let (Side::Class, Some(body)) = (method.side, method.body) {
            self.bodies.get(body).walk(&mut |expr| {
                method.mentions_super_load |= matches!(expr, Expr::Send { receiver, selector, .. }
                    if selector == "load" && matches!(&**receiver, Expr::Name(name, _) if name == "super"));
            });
        }
    }

    /// The methods of the protocols in a list, and of those that they adopt.
    fn protocol_methods(&self, protocols: &[Token<'s>]) -> FxHashSet<(Side, &'s str)> {
        let (mut declared, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let mut pending: Vec<_> = symbols(protocols).collect();
        while let Some(symbol) = pending.pop() {
            let Some(table) = self.items.table(symbol).ok().filter(|_| seen.insert(symbol)) else { continue };
            let side = match symbol.trim_start_matches("_OBJC_PROTOCOL_").trim_start_matches("OPT_") {
                list if list.starts_with("INSTANCE_METHODS_") => Side::Instance,
                list if list.starts_with("CLASS_METHODS_") => Side::Class,
                _ => {
                    pending.extend(symbols(table));
                    continue;
                }
            };
            let selectors = rows(table)
                .into_iter()
                .filter_map(|row| row.iter().find(|token| token.kind == TokenKind::String));
            declared.extend(selectors.map(|selector| (side, unquote(selector.text))));
        }
        declared
    }
}

/// Each method of a list with the name of its function. A synthesized accessor is listed twice.
fn methods<'s>(side: Side, list: &[Token<'s>], place: Place) -> Vec<(Method, &'s str)> {
    let mut methods: Vec<(Method, &str)> = Vec::new();
    let mut indices = FxHashMap::default();
    for row in rows(list) {
        let (Some([selector, types]), Some(function)) = (strings(row), row.last()) else { continue };
        let index = *indices.entry(selector.clone()).or_insert(methods.len());
        if let Some((first, _)) = methods.get_mut(index) {
            first.is_synthesized = true;
        } else {
            let method =
                Method { types: Types::Encoded(types.into()), ..Method::new(side, selector.into(), place) };
            methods.push((method, function.text));
        }
    }
    methods
}

/// The rows of `size, count, {{…}, {…}}`, without their braces.
fn rows<'a, 's>(list: &'a [Token<'s>]) -> Vec<&'a [Token<'s>]> {
    let Some(open) = list.iter().position(|token| token.is(b'{')) else { return Vec::new() };
    let rows = list.split_commas(list.inside(open)).filter(|row| list.is(row.start, b'{'));
    rows.map(|row| &list[list.inside(row.start)]).collect()
}

/// A row's first two strings: a name and its encoding.
fn strings(row: &[Token<'_>]) -> Option<[String; 2]> {
    let literals = row.iter().filter(|token| token.kind == TokenKind::String);
    let mut strings = literals.map(|token| unquote(token.text).replace("\\\"", "\""));
    Some([strings.next()?, strings.next()?])
}

/// The symbols whose addresses are taken.
fn symbols<'s>(tokens: &[Token<'s>]) -> impl Iterator<Item = &'s str> {
    tokens.windows(2).filter(|pair| pair[0].is(b'&')).filter_map(|pair| pair[1].word())
}
