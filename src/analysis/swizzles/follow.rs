//! Follows one message through the aliases, saved implementations and `super` to its end.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{Implementation, MethodTable};
use super::{Hook, Swizzling};
use crate::analysis::graph::MethodRef;
use crate::analysis::trace::{Behaviour, Destination, Onward, Tracer};
use crate::runtime::{ClassRef, Process};
use crate::source::Place;

/// The bodies that one message runs.
pub struct Chain<'a> {
    pub message: MethodRef<'a>,
    /// The bodies, outermost first. In a loop they stop before the first repeat.
    pub links: Vec<ChainLink<'a>>,
    pub end: ChainEnd<'a>,
}

pub struct ChainLink<'a> {
    pub code: Implementation<'a>,
    /// The `_cmd` that the body gets, if it is known.
    pub selector: Option<&'a str>,
    /// The position of the hook that installed the body, if one did.
    pub hook: Option<usize>,
    /// Whether a condition in the body before decides if this one runs.
    pub is_conditional: bool,
    /// Where the body calls on.
    pub onward: Option<Place>,
    /// Whether the next body is found when the message is sent, as through `super`, and not fixed at launch.
    pub finds_next_anew: bool,
    /// Where the body uses `_cmd` for more than passing it on.
    pub reads_selector: Option<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChainEnd<'a> {
    Returns,
    /// The last body calls the one at this position again, for ever.
    Loops(usize),
    /// The last body sends this selector, which the receiver lacks.
    Unrecognized(&'a str),
    /// The last body was not read, and may go on to the hooks of this superclass.
    MayReach(ClassRef<'a>),
    /// Why the rest is not known.
    Unknown(&'static str),
}

pub(super) struct Follower<'f, 'a> {
    tracer: Tracer<'f, 'a>,
    process: &'f Process<'a>,
    hooks: &'f [Hook<'a>],
    table: &'f MethodTable<'a>,
    hooks_by_code: FxHashMap<Implementation<'a>, Vec<usize>>,
    /// The pairs of selectors between which an implementation has moved, in both orders.
    partners: FxHashSet<(&'a str, &'a str)>,
    rewired: Rc<FxHashSet<&'a str>>,
    behaviours: FxHashMap<(Implementation<'a>, Option<&'a str>), Rc<Behaviour<'a>>>,
}

/// How far one message has got.
struct Progress<'a> {
    receiver: MethodRef<'a>,
    links: Vec<ChainLink<'a>>,
    /// For each body, whether its call of the next is sure to happen again in the same way.
    repeats: Vec<bool>,
    is_changed: bool,
    is_assumed: bool,
}

impl<'f, 'a> Follower<'f, 'a> {
    pub fn new(
        tracer: Tracer<'f, 'a>,
        process: &'f Process<'a>,
        swizzling: &'f Swizzling<'a>,
        table: &'f MethodTable<'a>,
    ) -> Self {
        let mut hooks_by_code = FxHashMap::<_, Vec<_>>::default();
        // A hook that undoes another puts back the original, which is no hook.
        let is_installing = |hook: &Hook<'a>| hook.undoes.is_none() && hook.code != Implementation::Unknown;
        for (position, hook) in swizzling.hooks.iter().enumerate().filter(|(_, hook)| is_installing(hook)) {
            hooks_by_code.entry(hook.code).or_default().push(position);
        }
        let pairs =
            swizzling.rewrites.iter().filter_map(|it| Some((it.method?.selector, it.source?.selector)));
        let named =
            swizzling.rewrites.iter().flat_map(|rewrite| rewrite.method.into_iter().chain(rewrite.source));
        Self {
            tracer,
            process,
            hooks: &swizzling.hooks,
            table,
            hooks_by_code,
            partners: pairs.flat_map(|(a, b)| [(a, b), (b, a)]).collect(),
            rewired: Rc::new(named.map(|method| method.selector).collect()),
            behaviours: FxHashMap::default(),
        }
    }

    /// The chain of a message, or `None` if launch code has not changed it.
    pub fn follow(&mut self, message: MethodRef<'a>) -> Option<Chain<'a>> {
        let mut progress = Progress {
            receiver: message,
            links: Vec::new(),
            repeats: Vec::new(),
            is_changed: false,
            is_assumed: false,
        };
        let end = match self.run(message, &mut progress) {
            ChainEnd::Loops(_) | ChainEnd::Unrecognized(_) if progress.is_assumed => {
                ChainEnd::Unknown("it depends on whether a system class has a private override")
            }
            end => end,
        };
        let is_changed = progress.is_changed || matches!(end, ChainEnd::MayReach(_));
        is_changed.then_some(Chain { message, links: progress.links, end })
    }

    pub fn calls_on(&mut self, hook: &Hook<'a>) -> Option<bool> {
        let behaviour = self.behaviour(hook.code, Some(hook.target.selector), hook.target)?;
        match self.choose(&behaviour, hook.code, hook.target.selector).map(|onward| onward.to) {
            Some(Destination::Unknown) => None,
            chosen => Some(chosen.is_some()),
        }
    }

    fn run(&mut self, message: MethodRef<'a>, progress: &mut Progress<'a>) -> ChainEnd<'a> {
        let (mut code, mut selector) = (self.look_up(message, progress), Some(message.selector));
        let mut arrival: Option<Onward<'a>> = None;
        loop {
            match code {
                Implementation::Missing => return self.missing(progress.receiver, selector, arrival),
                Implementation::Unknown => {
                    return ChainEnd::Unknown("the implementation is computed at run time");
                }
                _ => {}
            }
            if let Some(first) = progress.links.iter().position(|link| link.code == code) {
                if !progress.repeats[first..].iter().all(|repeats| *repeats) {
                    return ChainEnd::Unknown("a body is called again, under a condition that may end it");
                }
                // A hook that sends the hooked selector itself loops whichever class holds the method.
                progress.is_assumed &= !(progress.links.len() == 1 && selector == Some(message.selector));
                return ChainEnd::Loops(first);
            }
            let behaviour = self.behaviour(code, selector, progress.receiver);
            let onward =
                behaviour.as_ref().and_then(|behaviour| self.choose(behaviour, code, message.selector));
            progress.links.push(ChainLink {
                code,
                selector,
                hook: self.installer(code, message),
                is_conditional: arrival.is_some_and(|onward| onward.guard.may),
                onward: onward.map(|onward| onward.place),
                finds_next_anew: onward
                    .is_some_and(|it| it.follows_lookup || matches!(it.to, Destination::Super(_))),
                reads_selector: behaviour.as_ref().and_then(|behaviour| behaviour.reads_selector),
            });
            let Some(onward) = onward else {
                return if behaviour.is_some() { ChainEnd::Returns } else { self.after_unread(code) };
            };
            progress.repeats.push(is_sure_to_repeat(&onward, code));
            code = match onward.to {
                Destination::Code(code) => code,
                Destination::Unknown => {
                    return ChainEnd::Unknown("the last body calls on in a way that is not followed");
                }
                Destination::Own(selector) => {
                    self.look_up(MethodRef { selector, ..progress.receiver }, progress)
                }
                Destination::Super(method) => self.look_up(method, progress),
                Destination::Class(method) => {
                    progress.receiver = method;
                    self.look_up(method, progress)
                }
            };
            selector = onward.selector;
            arrival = Some(onward);
        }
    }

    fn look_up(&self, method: MethodRef<'a>, progress: &mut Progress<'a>) -> Implementation<'a> {
        let (process, untouched) = (self.process, MethodTable::default());
        let found = self.table.find(process, method);
        let code = self.table.code(process, found);
        progress.is_changed |= code != untouched.code(process, untouched.find(process, method));
        progress.is_assumed |= found.slot().is_some_and(|slot| self.table.is_assumed(slot));
        match code {
            Implementation::Unread(slot) if !found.is_certain && slot.selector == method.selector => {
                Implementation::Unknown
            }
            code => code,
        }
    }

    fn behaviour(
        &mut self,
        code: Implementation<'a>,
        selector: Option<&'a str>,
        receiver: MethodRef<'a>,
    ) -> Option<Rc<Behaviour<'a>>> {
        if let Some(behaviour) = self.behaviours.get(&(code, selector)) {
            return Some(Rc::clone(behaviour));
        }
        let hook = self.hooks_by_code.get(&code).map(|positions| &self.hooks[positions[0]]);
        let receiver = hook.map_or(receiver, |hook| hook.target);
        let behaviour =
            Rc::new(self.tracer.probe(code, selector, receiver, &self.rewired, hook.is_some())?);
        self.behaviours.insert((code, selector), Rc::clone(&behaviour));
        Some(behaviour)
    }

    /// The call by which a body hands a message on. An original body does that only through `super`.
    fn choose(
        &self,
        behaviour: &Behaviour<'a>,
        code: Implementation<'a>,
        message: &'a str,
    ) -> Option<Onward<'a>> {
        let (own, is_hook) = (own_selector(code), self.hooks_by_code.contains_key(&code));
        let rank = |onward: &Onward<'a>| {
            let sent = match onward.to {
                Destination::Super(method) if own == Some(method.selector) || method.selector == message => {
                    return Some(0);
                }
                _ if !is_hook
                    && own.is_some_and(|own| !self.partners.contains(&(own, message)) || own == message) =>
                {
                    return None;
                }
                Destination::Code(_) => return Some(0),
                Destination::Unknown => return Some(1),
                Destination::Own(sent) => sent,
                Destination::Super(method) | Destination::Class(method) => method.selector,
            };
            match sent {
                // Under a condition, this is how a hook hops to another thread or tries again.
                _ if sent == message => Some(if onward.guard.may { 2 } else { 0 }),
                _ if own == Some(sent) || self.partners.contains(&(sent, message)) => Some(0),
                _ => self
                    .hooks
                    .iter()
                    .any(|hook| hook.alias.is_some_and(|it| it.selector == sent))
                    .then_some(3),
            }
        };
        let ranked = behaviour.onward.iter().filter_map(|onward| Some((rank(onward)?, onward)));
        ranked.min_by_key(|(rank, onward)| (*rank, onward.guard.may)).map(|(_, onward)| *onward)
    }

    /// The hook that installed a body. One on the receiver's class or a superclass is preferred.
    fn installer(&self, code: Implementation<'a>, message: MethodRef<'a>) -> Option<usize> {
        let positions = self.hooks_by_code.get(&code)?;
        let applies = |position: &&usize| {
            let held = self.hooks[**position].slot.method;
            held.selector == message.selector
                && self.process.ancestry(message.class).any(|class| class == held.class)
        };
        positions.iter().find(applies).or(positions.first()).copied()
    }

    fn after_unread(&self, code: Implementation<'a>) -> ChainEnd<'a> {
        let method = match code {
            Implementation::Unread(method) => method,
            Implementation::Method(definition) if !self.hooks_by_code.contains_key(&code) => {
                MethodRef::of(self.process, definition)
            }
            _ => return ChainEnd::Unknown("the last body was not read"),
        };
        let mut superclasses = self.process.ancestry(method.class).skip(1);
        let hooked = superclasses.find(|class| self.table.is_changed(MethodRef { class: *class, ..method }));
        hooked.map_or(ChainEnd::Returns, ChainEnd::MayReach)
    }

    fn missing(
        &self,
        receiver: MethodRef<'a>,
        selector: Option<&'a str>,
        arrival: Option<Onward<'a>>,
    ) -> ChainEnd<'a> {
        let defines = |selector| self.process.dispatch(receiver.class, receiver.side, selector).is_some();
        match (selector, arrival) {
            // A hook asks first, as with `respondsToSelector:`, where the original may be absent.
            (_, Some(onward)) if onward.guard.once => ChainEnd::Returns,
            (None, _) => ChainEnd::Unknown("the last body calls a method that does not exist"),
            _ if defines("forwardInvocation:") || defines("forwardingTargetForSelector:") => {
                ChainEnd::Unknown("the class forwards the messages that it lacks")
            }
            (Some(selector), _) => ChainEnd::Unrecognized(selector),
        }
    }
}

fn own_selector(code: Implementation<'_>) -> Option<&str> {
    if let Implementation::Method(definition) = code { Some(&definition.method.selector) } else { None }
}

/// Whether a call that was made once is made each time that its body runs again with what it passed.
fn is_sure_to_repeat(onward: &Onward<'_>, code: Implementation<'_>) -> bool {
    // A hook means a send of its own alias as calling on, so its author has written nothing to end a loop.
    let is_meant_as_calling_on = match onward.to {
        Destination::Own(sent) => own_selector(code) == Some(sent),
        _ => true,
    };
    let tests_what_can_change = onward.guard.once && (onward.follows_store || !is_meant_as_calling_on);
    !onward.guard.may || onward.passes_same_arguments && !onward.is_deferred && !tests_what_can_change
}
