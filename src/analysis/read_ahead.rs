//! Tracing runs on one thread. The others meanwhile prepare the bodies and method tables that it, or a rule,
//! will ask for. Nothing here changes a result, so a guess may be wrong.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::link::ObjectId;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Code, Side};
use crate::runtime::{ClassRef, Definition, Process};

/// Of calls. Launch code seldom goes deeper.
const MAX_DEPTH: usize = 10;

#[derive(Clone, Copy)]
pub struct ReadAhead<'r, 'a> {
    pub process: &'r Process<'a>,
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

impl<'r, 'a> ReadAhead<'r, 'a> {
    pub fn run(self, initializes: impl Fn() -> &'r [Definition<'a>]) {
        let (process, mut seen) = (self.process, Seen::default());
        for root in &process.roots {
            let function = Guess { object: root.object, body: root.body(), own: None };
            self.follow(root.load().map_or(function, |load| self.method(load)), 0, &mut seen);
        }
        initializes().iter().for_each(|definition| self.follow(self.method(*definition), 0, &mut seen));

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
            Expr::Send { receiver, selector, .. } => {
                let (class, side) = self.receiver(caller, receiver)?;
                Some(self.method(self.process.dispatch(class, side, selector)?))
            }
            Expr::Call { callee, .. } => {
                let Expr::Name(name, _) = &**callee else { return None };
                let functions = &self.process.link.objects[caller.object].unit.functions;
                let function = functions.iter().find(|function| function.name == *name)?;
                Some(Guess { object: caller.object, body: function.body, own: None })
            }
            _ => None,
        }
    }

    fn receiver(self, caller: Guess<'a>, expr: &Expr) -> Option<(ClassRef<'a>, Side)> {
        let (class, side) = match expr.first_receiver()?.as_str() {
            "self" => caller.own?,
            name => (ClassRef::Own(self.process.link.bind(caller.object, name)?), Side::Class),
        };
        Some((class, if matches!(expr, Expr::Name(..)) { side } else { Side::Instance }))
    }
}
