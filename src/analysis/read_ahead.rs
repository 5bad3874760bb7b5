//! Tracing runs on one thread. The others meanwhile prepare the bodies and method tables that it, or a rule,
//! will ask for. Nothing here changes a result, so a guess may be wrong.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::tables::Tables;
use crate::link::{Object, ObjectId, Symbol};
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Code, Side};
use crate::runtime::{ClassRef, Definition, Process};

/// Of calls. Launch code seldom goes deeper.
const MAX_DEPTH: usize = 20;

#[derive(Clone, Copy)]
pub struct ReadAhead<'r, 'a> {
    pub process: &'r Process<'a>,
    pub tables: &'r Tables<'r, 'a>,
    pub code: &'a dyn Code,
    /// Guessing stops once it is set.
    pub is_traced: &'r AtomicBool,
}

/// A body that launch code may reach.
#[derive(Clone, Copy)]
struct Guess<'a> {
    object: ObjectId,
    body: Option<BodyId>,
    /// Where a message to `self` is looked up.
    own: Option<(ClassRef<'a>, Side)>,
}

type Seen = FxHashSet<(ObjectId, Option<BodyId>)>;

impl<'a> ReadAhead<'_, 'a> {
    pub fn run(self) {
        let (process, mut seen) = (self.process, Seen::default());
        for root in &process.roots {
            let function = Guess { object: root.object, body: root.body(), own: None };
            self.follow(root.load().map_or(function, |load| self.method(load)), 0, &mut seen);
        }
        for definition in self.tables.initializes() {
            self.follow(self.method(*definition), 0, &mut seen);
        }

        let contests = process.classes().flat_map(|class| process.contests(class));
        let contested: Vec<_> = contests.flat_map(|contest| contest.definitions).collect();
        contested.into_par_iter().for_each(|definition| _ = self.prepare(self.method(*definition)));
    }

    fn method(self, Definition { holder, method }: Definition<'a>) -> Guess<'a> {
        let own = Some((self.process.class_holding(holder), method.side));
        Guess { object: self.process.object_of(holder), body: method.body, own }
    }

    fn prepare(self, guess: Guess<'a>) -> Option<&'a Body> {
        self.code.prepare(self.process.link.objects[guess.object].id, guess.body?)
    }

    fn follow(self, guess: Guess<'a>, depth: usize, seen: &mut Seen) {
        let is_wanted = || depth < MAX_DEPTH && !self.is_traced.load(Ordering::Relaxed);
        if is_wanted()
            && seen.insert((guess.object, guess.body))
            && let Some(body) = self.prepare(guess)
        {
            body.walk(&mut |expr| {
                if let Some(callee) = is_wanted().then(|| self.callee(guess, expr)).flatten() {
                    self.follow(callee, depth + 1, seen);
                }
            });
        }
    }

    fn callee(self, caller: Guess<'a>, expr: &Expr) -> Option<Guess<'a>> {
        match expr {
            Expr::Send { receiver, selector, .. } | Expr::Dot { base: receiver, name: selector, .. } => {
                let (class, side) = self.receiver(caller, receiver)?;
                let (side, selector) =
                    if selector == "new" { (Side::Instance, "init") } else { (side, &**selector) };
                Some(self.method(self.process.dispatch(class, side, selector)?))
            }
            Expr::Call { callee, .. } => {
                let Expr::Name(name, _) = &**callee else { return None };
                let Object { unit, image, .. } = self.process.link.objects[caller.object];
                let own = unit.functions.iter().find(|function| function.name == *name);
                let own = own.map(|function| (caller.object, Symbol::Function(function)));
                let (object, symbol) = own.or_else(|| self.tables.exports().bind(image, name))?;
                Some(Guess { object, body: symbol.body(), own: None })
            }
            _ => None,
        }
    }

    fn receiver(self, caller: Guess<'a>, expr: &Expr) -> Option<(ClassRef<'a>, Side)> {
        let class_named = |name: &str| self.process.link.bind(caller.object, name).map(ClassRef::Own);
        match expr {
            Expr::Name(name, _) if name == "self" => caller.own,
            Expr::Name(name, _) if name == "super" => {
                caller.own.and_then(|(class, side)| Some((self.process.superclass(class)?, side)))
            }
            Expr::Name(name, _) => Some((class_named(name)?, Side::Class)),
            // As `alloc`, `new` and `shared` give.
            Expr::Send { receiver, .. } => Some((self.receiver(caller, receiver)?.0, Side::Instance)),
            Expr::Dot { base, name, .. } => {
                let (ClassRef::Own(class), _) = self.receiver(caller, base)? else { return None };
                let properties = &self.process.link.classes[class].1.members.properties;
                let property = properties.iter().find(|property| property.name == *name)?;
                Some((class_named(property.type_name.as_ref()?)?, Side::Instance))
            }
            _ => None,
        }
    }
}
