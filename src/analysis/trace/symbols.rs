//! Which function or variable a name means: the file's own first, then what the program exports.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BodyKey, Callee, Tracer};
use crate::analysis::graph::Routine;
use crate::link::{Exports, Object, ObjectId, Symbol};
use crate::model::body::Expr;

/// The symbol tables. Each is built on first use, since launch code reaches few of a program's files.
#[derive(Default)]
pub struct Symbols<'a> {
    exports: Option<Exports<'a>>,
    by_object: FxHashMap<ObjectId, FxHashMap<&'a str, Option<Symbol<'a>>>>,
    /// The names that a file's code assigns, or takes the address of.
    changed: FxHashMap<ObjectId, FxHashSet<&'a str>>,
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn symbol(&mut self, from: ObjectId, name: &str) -> Option<(ObjectId, Symbol<'a>)> {
        let link = &self.process.link;
        let own = self.symbols.by_object.entry(from).or_insert_with(|| {
            let mut own = FxHashMap::default();
            for symbol in Symbol::all_in(link.objects[from].unit) {
                // A name alone cannot tell overloads apart. A call does so by its arguments.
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
        if let Some(symbol) = self.evidence.code.private_symbol(link.objects[from].id, name) {
            return Some((from, symbol));
        }
        self.symbols.exports.get_or_insert_with(|| Exports::new(link)).bind(link.objects[from].image, name)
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

    pub(super) fn function(&mut self, from: ObjectId, name: &'a str) -> Option<Callee<'a>> {
        let (object, body) = match self.symbol(from, name) {
            Some((object, Symbol::Function(function))) => (object, self.body(object, function.body)),
            Some((_, Symbol::Global(_))) => return None,
            None => {
                let [body] = self.evidence.code.inline_functions(self.process.link.objects[from].id, name)
                else {
                    return None;
                };
                (from, Some((BodyKey::Inline(from, name, 0), body)))
            }
        };
        Some(Callee { routine: Routine::Function(name.into()), object, body })
    }
}
