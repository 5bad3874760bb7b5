//! Which function or variable a name means: the file's own first, then what the program exports.

use rustc_hash::FxHashMap;

use super::{Callee, Tracer};
use crate::analysis::graph::Routine;
use crate::link::ObjectId;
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
