//! Fills in, from the scanner's results, what clang could not read. Without an SDK that can be a lot.
//!
//! Where clang reports no error, its classes, categories, methods and constructors stand as they are.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::unit::Bodies;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Code, Members, Method, NonLazy, Side, Unit, UnitId};

pub struct Gaps<'a> {
    pub scanned: &'a Unit,
    pub code: &'a dyn Code,
    pub id: UnitId,
    pub bodies: &'a mut Bodies,
    pub has_errors: bool,
    pub has_sdk: bool,
    /// Whether the unit is C++, where only the scanner tells which constructor or member function a call means.
    pub is_cxx: bool,
}

impl Gaps<'_> {
    pub fn fill(&mut self, unit: &mut Unit) {
        let scanned = self.scanned;
        let classes: FxHashMap<_, _> = scanned.classes.iter().map(|it| (&it.name, it)).collect();
        for class in &mut unit.classes {
            let twin = classes.get(&class.name);
            self.members(&mut class.members, twin.map(|twin| &twin.members));
            if let Some(twin) = twin.filter(|_| self.has_errors) {
                restore(&mut class.ivars, &twin.ivars, |it| it.name.clone());
            }
            // libclang hides a superclass that only the `@implementation` names.
            class.superclass = class.superclass.take().or_else(|| twin?.superclass.clone());
        }
        let categories: FxHashMap<_, _> =
            scanned.categories.iter().map(|it| ((&it.class, &it.name), it)).collect();
        for category in &mut unit.categories {
            let twin = categories.get(&(&category.class, &category.name)).map(|twin| &twin.members);
            self.members(&mut category.members, twin);
        }
        let functions: FxHashMap<_, _> = scanned.functions.iter().map(|it| (it.place, it)).collect();
        let by_name: FxHashMap<_, _> = scanned.functions.iter().map(|it| (&it.name, it)).collect();
        for function in &mut unit.functions {
            // Overloads share a name, and the functions that one macro makes share a place.
            let twin = functions
                .get(&function.place)
                .filter(|it| it.name == function.name)
                .or(by_name.get(&function.name));
            function.namespace = twin.and_then(|twin| twin.namespace.clone());
            function.body = self.choose(function.body, twin.and_then(|twin| twin.body));
        }
        let globals: FxHashMap<_, _> =
            scanned.globals.iter().map(|it| (&it.variable.name, it.initial)).collect();
        for global in &mut unit.globals {
            global.initial =
                self.choose(global.initial, globals.get(&global.variable.name).copied().flatten());
        }
        let initializers: FxHashMap<_, _> =
            scanned.initializers.iter().map(|it| (&it.name, it.body)).collect();
        for initializer in &mut unit.initializers {
            initializer.body =
                self.choose(initializer.body, initializers.get(&initializer.name).copied().flatten());
        }
        if self.is_cxx {
            self.cxx_globals(unit);
        }
        if self.has_errors {
            self.restore_declarations(unit);
        }
        unit.includes = scanned.includes.clone();
    }

    /// Adds what libclang's cursors do not show: which globals are constructed, and which only destroyed.
    fn cxx_globals(&self, unit: &mut Unit) {
        let twins: FxHashMap<_, _> = self.scanned.globals.iter().map(|it| (it.place, it)).collect();
        for global in &mut unit.globals {
            if let Some(twin) = twins
                .get(&global.place)
                .filter(|it| it.variable.name.ends_with(global.variable.name.as_str()))
            {
                global.variable.name = twin.variable.name.clone();
                global.is_constructed_at_launch = twin.is_constructed_at_launch;
            }
        }
        let defined: FxHashSet<_> = unit.globals.iter().map(|it| it.place).collect();
        let found: FxHashSet<_> = unit.initializers.iter().map(|it| it.name.clone()).collect();
        let mut certain = self.scanned.initializers.clone();
        certain.retain(|it| found.contains(&it.name) || (!it.may && defined.contains(&it.place)));
        restore(&mut unit.initializers, &certain, |it| it.name.clone());
    }

    /// Adds the declarations that only the scanner found.
    /// Clang drops a declaration whose type it does not know, and skips text to recover from an error.
    fn restore_declarations(&self, unit: &mut Unit) {
        let scanned = self.scanned;
        restore(&mut unit.functions, &scanned.functions, |it| it.name.clone());
        restore(&mut unit.globals, &scanned.globals, |it| it.variable.name.clone());
        // With an SDK the two may have taken different arms of an `#if`, and the error is reported.
        if !self.has_sdk {
            restore(&mut unit.initializers, &scanned.initializers, |it| it.name.clone());
            restore(&mut unit.classes, &scanned.classes, |it| it.name.clone());
            restore(&mut unit.categories, &scanned.categories, |it| (it.class.clone(), it.name.clone()));
        }
    }

    fn members(&mut self, members: &mut Members, twin: Option<&Members>) {
        let twins = twin.iter().flat_map(|twin| twin.methods.iter().chain(&twin.direct_methods));
        let twins: FxHashMap<_, _> = twins.map(|it| ((it.side, &it.selector), it)).collect();
        for method in members.methods.iter_mut().chain(&mut members.direct_methods) {
            let twin = twins.get(&(method.side, &method.selector)).copied();
            self.method(method, twin);
        }
        let Some(twin) = twin.filter(|_| !self.has_sdk) else { return };
        allow_for_system_superclass(members, twin);
        if self.has_errors {
            restore(&mut members.properties, &twin.properties, |it| (it.side, it.name.clone()));
            restore(&mut members.methods, &twin.methods, |it| (it.side, it.selector.clone()));
        }
        if members.load().is_some() {
            members.nonlazy = Some(NonLazy::Load);
        }
    }

    fn method(&mut self, method: &mut Method, twin: Option<&Method>) {
        method.body = self.choose(method.body, twin.and_then(|twin| twin.body));
        // Types are compared as spelled, and clang knows many of them only as stand-ins.
        if let Some(twin) = twin {
            method.types = twin.types.clone();
        }
        method.mentions_super_load = match method.body.and_then(|id| self.bodies.get(id)) {
            Some(body) => method.side == Side::Class && count(body, is_super_load) > 0,
            None => twin.is_some_and(|twin| twin.mentions_super_load),
        };
    }

    /// Clang's body, unless it lacks something that the scanner's has. A statement that uses a rejected
    /// declaration is dropped without an error of its own.
    fn choose(&mut self, parsed: Option<BodyId>, scanned: Option<BodyId>) -> Option<BodyId> {
        let Some(body) = parsed.and_then(|id| self.bodies.get_mut(id)) else { return scanned };
        let Some(twin) = scanned.and_then(|id| self.code.body(self.id, id)) else { return parsed };
        // Bodies are compared by their text, whichever front end read them.
        body.digest = twin.digest;
        let is_step = |expr: &Expr| {
            matches!(
                expr,
                Expr::Send { .. }
                    | Expr::Call { .. }
                    | Expr::Dot { .. }
                    | Expr::Assign { .. }
                    | Expr::Name(..)
            )
        };
        let names_cxx = |expr: &Expr| matches!(expr, Expr::Name(name, _) if name.contains("::"));
        let calls = |expr: &Expr| matches!(expr, Expr::Call { .. });
        let lacks_cxx =
            self.is_cxx && (count(twin, names_cxx) > 0 || count(body, calls) != count(twin, calls));
        if lacks_cxx || (self.has_errors && count(body, is_step) < count(twin, is_step)) {
            scanned
        } else {
            parsed
        }
    }
}

/// Corrects which methods are direct or synthesized in a subclass of a system class.
/// What a superclass declares is neither direct nor synthesized again. Clang sees only a stand-in for
/// a system class, while the scanner has the table of its methods.
fn allow_for_system_superclass(members: &mut Members, twin: &Members) {
    let listed: FxHashSet<_> = twin.methods.iter().map(|it| (it.side, &it.selector)).collect();
    let is_listed = |method: &Method| listed.contains(&(method.side, &method.selector));
    members.methods.extend(members.direct_methods.extract_if(.., |method| is_listed(method)));
    let declared: FxHashSet<_> = twin.properties.iter().map(|it| it.place).collect();
    members
        .methods
        .retain(|method| !method.is_synthesized || is_listed(method) || !declared.contains(&method.place));
}

/// Adds the scanner's items that clang lacks, in their places.
fn restore<T: Clone, K: Eq + Hash>(parsed: &mut Vec<T>, scanned: &[T], key: impl Fn(&T) -> K) {
    let known: FxHashSet<K> = parsed.iter().map(&key).collect();
    let count = parsed.len();
    parsed.extend(scanned.iter().filter(|item| !known.contains(&key(item))).cloned());
    if parsed.len() > count {
        let positions: FxHashMap<K, usize> = scanned.iter().map(&key).zip(0..).collect();
        parsed.sort_by_cached_key(|item| positions.get(&key(item)).copied().unwrap_or(usize::MAX));
    }
}

fn count(body: &Body, matches: impl Fn(&Expr) -> bool) -> usize {
    let mut found = 0;
    body.walk(&mut |expr| found += usize::from(matches(expr)));
    found
}

fn is_super_load(expr: &Expr) -> bool {
    let Expr::Send { receiver, selector, .. } = expr else { return false };
    selector == "load" && matches!(&**receiver, Expr::Name(name, _) if name == "super")
}
