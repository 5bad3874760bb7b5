//! Which of the C++ functions with one name a call means. Only the number of arguments can decide that.

use rustc_hash::FxHashMap;

use super::{BodyKey, Callee, Tracer};
use crate::analysis::graph::{Obstacle, Routine};
use crate::link::ObjectId;
use crate::model::{Function, Language};

/// The functions of a program's C++ sources, by name. The table is built on first use.
pub type Overloads<'a> = Option<FxHashMap<&'a str, Vec<(ObjectId, &'a Function)>>>;

impl<'a> Tracer<'_, 'a> {
    /// The function that a call with `count` arguments means.
    pub(super) fn function_taking(
        &mut self,
        from: ObjectId,
        name: &'a str,
        count: usize,
    ) -> Result<Callee<'a>, Obstacle> {
        let groups = if self.is_cxx(from) { self.overloads(from, name) } else { Default::default() };
        let fits = |callee: &&Callee<'a>| callee.body.is_some_and(|(_, body)| body.parameters.len() == count);
        for group in &groups {
            match group.iter().filter(fits).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(only.clone()),
                _ => return Err(Obstacle::Overloaded),
            }
        }
        // A lone function may be variadic, or have default arguments in a header that was not found.
        match &groups.concat()[..] {
            [] => self.function(from, name).ok_or(Obstacle::NoDefinition),
            [only] => Ok(only.clone()),
            _ => Err(Obstacle::Overloaded),
        }
    }

    fn is_cxx(&self, object: ObjectId) -> bool {
        Language::of(self.evidence.sources.path(self.process.link.objects[object].unit.file)).is_cxx()
    }

    /// The candidates, nearest first: those of the caller's file, its inline ones, its image's, and all others.
    fn overloads(&mut self, from: ObjectId, name: &'a str) -> [Vec<Callee<'a>>; 4] {
        let objects = &self.process.link.objects;
        let callee = |object, body| Callee { routine: Routine::Function(name.into()), object, body };
        let mut groups: [Vec<Callee<'a>>; 4] = Default::default();
        for (object, function) in self.cxx_functions(name) {
            let group = match object {
                _ if object == from => 0,
                _ if function.is_static => continue,
                _ if objects[object].image == objects[from].image => 2,
                _ => 3,
            };
            groups[group].push(callee(object, self.body(object, function.body)));
        }
        let inline = self.evidence.code.inline_functions(objects[from].id, name).iter().enumerate();
        groups[1].extend(
            inline.map(|(overload, body)| callee(from, Some((BodyKey::Inline(from, name, overload), body)))),
        );
        groups
    }

    /// The functions with a name. `a::f` is a member of the class `a`, or is in the namespace `a`.
    fn cxx_functions(&mut self, name: &str) -> Vec<(ObjectId, &'a Function)> {
        if self.overloads.is_none() {
            let mut table = FxHashMap::<_, Vec<_>>::default();
            for (id, object) in self.process.link.objects.iter_enumerated().filter(|(id, _)| self.is_cxx(*id))
            {
                object
                    .unit
                    .functions
                    .iter()
                    .for_each(|it| table.entry(it.name.as_str()).or_default().push((id, it)));
            }
            self.overloads = Some(table);
        }
        let named = |name: &str| {
            self.overloads.as_ref().and_then(|table| table.get(name)).into_iter().flatten().copied()
        };
        let (namespace, own_name) = name.split_once("::").unwrap_or_default();
        named(name)
            .chain(named(own_name).filter(|(_, it)| it.namespace.as_deref() == Some(namespace)))
            .collect()
    }
}
