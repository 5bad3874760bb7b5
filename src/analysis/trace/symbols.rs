//! Which function or variable a name means: the file's own first, then what the program exports.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Callee, Tracer};
use crate::analysis::graph::Routine;
use crate::link::{Object, ObjectId};
use crate::model::body::Expr;
use crate::model::{Function, Global, Unit};

#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    Function(&'a Function),
    Global(&'a Global),
}

/// Built on first use, since launch code reaches few of a program's files.
#[derive(Default)]
pub struct Symbols<'a> {
    by_object: FxHashMap<ObjectId, FxHashMap<&'a str, Option<Symbol<'a>>>>,
    /// The names that a file's code assigns, or takes the address of.
    changed: FxHashMap<ObjectId, FxHashSet<&'a str>>,
    /// The first definition in each image.
    exported: Option<FxHashMap<&'a str, Vec<(ObjectId, Symbol<'a>)>>>,
}

impl<'a> Symbol<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Function(function) => &function.name,
            Self::Global(global) => &global.variable.name,
        }
    }

    fn is_static(self) -> bool {
        match self {
            Self::Function(function) => function.is_static,
            Self::Global(global) => global.is_static,
        }
    }
}

fn symbols(unit: &Unit) -> impl Iterator<Item = Symbol<'_>> {
    unit.functions.iter().map(Symbol::Function).chain(unit.globals.iter().map(Symbol::Global))
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn symbol(&mut self, from: ObjectId, name: &str) -> Option<(ObjectId, Symbol<'a>)> {
        let link = &self.process.link;
        let own = self.symbols.by_object.entry(from).or_insert_with(|| {
            let mut own = FxHashMap::default();
            for symbol in symbols(link.objects[from].unit) {
                // Overloads cannot be told apart without types, so none of them is followed.
                let is_function = matches!(symbol, Symbol::Function(_));
                own.entry(symbol.name())
                    .and_modify(|first| *first = (!is_function).then_some(symbol))
                    .or_insert(Some(symbol));
            }
            own
        });
        if let Some(symbol) = own.get(name) {
            return Some((from, (*symbol)?));
        }
        let exported = self.symbols.exported.get_or_insert_with(|| {
            let mut exported = FxHashMap::<_, Vec<(ObjectId, _)>>::default();
            for (id, object) in link.objects.iter().enumerate() {
                for symbol in symbols(object.unit).filter(|symbol| !symbol.is_static()) {
                    let definers = exported.entry(symbol.name()).or_default();
                    if definers.last().is_none_or(|(last, _)| link.objects[*last].image != object.image) {
                        definers.push((id, symbol));
                    }
                }
            }
            exported
        });
        let definers = exported.get(name)?;
        let is_near =
            |(definer, _): &&(ObjectId, _)| link.objects[*definer].image == link.objects[from].image;
        definers.iter().find(is_near).or(definers.first()).copied()
    }

    pub(super) fn is_changed(&mut self, object: ObjectId, name: &str) -> bool {
        let (Object { id, unit, .. }, code) = (self.process.link.objects[object], self.evidence.code);
        let changed = self.symbols.changed.entry(object).or_insert_with(|| {
            let members = unit
                .classes
                .iter()
                .map(|class| &class.members)
                .chain(unit.categories.iter().map(|category| &category.members));
            let methods = members.flat_map(|members| members.methods.iter().chain(&members.direct_methods));
            let bodies =
                methods.map(|method| method.body).chain(unit.functions.iter().map(|function| function.body));
            // A C++ initializer bears the name of the variable that it sets.
            let mut changed: FxHashSet<&str> =
                unit.initializers.iter().map(|initializer| initializer.name.as_str()).collect();
            for body in bodies
                .chain(unit.initializers.iter().map(|it| it.body))
                .filter_map(|body| code.body(id, body?))
            {
                body.walk(&mut |expr| {
                    if let Expr::Assign { target, .. } | Expr::AddressOf(target) = expr
                        && let Expr::Name(name, _) = &**target
                    {
                        changed.insert(name);
                    }
                });
            }
            changed
        });
        changed.contains(name)
    }

    pub(super) fn function(&mut self, from: ObjectId, name: &str) -> Option<Callee<'a>> {
        let (object, body) = match self.symbol(from, name) {
            Some((object, Symbol::Function(function))) => (object, self.body(object, function.body)),
            Some((_, Symbol::Global(_))) => return None,
            None => {
                (from, Some(self.evidence.code.inline_function(self.process.link.objects[from].id, name)?.1))
            }
        };
        Some(Callee { routine: Routine::Function(name.into()), object, body, closure: None })
    }
}
