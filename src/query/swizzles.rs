//! A program's swizzles, and the chains that they leave.

use super::program::Program;
use crate::analysis::{Chain, ChainEnd, ChainLink, Hook, Implementation, MethodRef, Origin};
use crate::view::{ChainBodyView, ChainEnding, HookedView, SwizzleView};

impl<'a> Program<'_, 'a> {
    /// The swizzles in order: those of launch code, then those of each `+initialize` that it does not trigger.
    pub fn swizzles(self) -> (Vec<SwizzleView>, Vec<SwizzleView>) {
        let swizzling = &self.launch.swizzling;
        let installed = swizzling.hooks.iter().map(|hook| (&hook.origin, self.installation(hook)));
        let unresolved = swizzling.unresolved().into_iter().map(|(rewrite, gap)| {
            let view = SwizzleView {
                unresolved: Some(gap.reason().to_owned()),
                ..self.swizzle(rewrite.method, &rewrite.origin)
            };
            (&rewrite.origin, view)
        });
        let mut all: Vec<_> = installed.chain(unresolved).collect();
        all.sort_by_key(|(origin, _)| origin.number);
        let (at_launch, later): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(origin, _)| origin.root.is_some());
        let views = |list: Vec<(_, SwizzleView)>| list.into_iter().map(|(_, view)| view).collect();
        (views(at_launch), views(later))
    }

    /// The chains, sorted by selector. For one selector, a hooked class comes before the subclasses that inherit it.
    pub fn hooked(self) -> Vec<HookedView> {
        let mut chains = self.launch.all_chains(self.evidence);
        chains.sort_by_cached_key(|chain| {
            let MethodRef { class, side, selector } = chain.message;
            (selector, side, self.process.ancestry(class).count(), self.process.name(class))
        });
        chains.iter().map(|chain| self.hooked_method(chain)).collect()
    }

    pub fn hooked_method(self, chain: &Chain<'a>) -> HookedView {
        let runs: Vec<_> = chain.links.iter().map(|link| link.code.label(self.labels())).collect();
        let (end, reason) = match chain.end {
            ChainEnd::Returns => (ChainEnding::Returns, None),
            ChainEnd::Loops(start) => {
                (ChainEnding::Loops, Some(format!("{} runs again, for ever", runs[start])))
            }
            ChainEnd::Unrecognized(selector) => {
                let missing = self.method_name(MethodRef { selector, ..chain.message });
                (ChainEnding::Unrecognized, Some(format!("{missing} does not exist")))
            }
            ChainEnd::MayReach(class) => {
                let class = self.labels().class(class);
                let reason = format!(
                    "the last body was not read; if it is inherited or calls super, the hooks on {class} run too"
                );
                (ChainEnding::Unknown, Some(reason))
            }
            ChainEnd::Unknown(reason) => (ChainEnding::Unknown, Some(reason.to_owned())),
        };
        let bodies = chain.links.iter().map(|link| self.chain_body(link)).collect();
        let may_reach = match chain.end {
            ChainEnd::MayReach(class) => Some(self.labels().class(class).into_owned()),
            _ => None,
        };
        HookedView { method: self.method_name(chain.message), runs, bodies, end, reason, may_reach }
    }

    fn chain_body(self, link: &ChainLink<'a>) -> ChainBodyView {
        let hook = link.hook.map(|position| &self.launch.swizzling.hooks[position]);
        let (object, defined) = match link.code {
            Implementation::Method(definition) => {
                (Some(self.process.object_of(definition.holder)), Some(definition.method.place))
            }
            _ => (hook.map(|hook| hook.origin.start().object), None),
        };
        ChainBodyView {
            owner: object.map(|object| self.owner(object).name.to_string()),
            defined: defined.map(|place| self.evidence.sources.locate(place)),
            installed: hook.map(|hook| self.installation(hook)),
            may: link.is_conditional,
        }
    }

    fn installation(self, hook: &Hook<'a>) -> SwizzleView {
        let body = (hook.code != Implementation::Unknown).then(|| hook.code.label(self.labels()));
        SwizzleView { hook: body, ..self.swizzle(Some(hook.target), &hook.origin) }
    }

    fn swizzle(self, method: Option<MethodRef<'a>>, origin: &Origin<'a>) -> SwizzleView {
        let start = self.launch.chain(&[origin.start()], self.labels());
        SwizzleView {
            method: method.map(|method| self.method_name(method)),
            hook: None,
            root: start.into_iter().map(|label| label.message).collect(),
            owner: self.owner(origin.start().object).name.to_string(),
            may: origin.is_conditional,
            unresolved: None,
            location: self.evidence.sources.locate(origin.site().place),
        }
    }

    fn method_name(self, method: MethodRef<'a>) -> String {
        self.labels().method(method.class, method.side, method.selector)
    }
}
