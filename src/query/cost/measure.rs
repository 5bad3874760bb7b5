//! Gives the time of a profile to the roots of the program that it recorded.

use super::rounded;
use super::stacks::{Spender, spender};
use super::symbols::RootSymbols;
use crate::analysis::Simulation;
use crate::model::{OrderedMap, Profile, SampledProcess, StackFrame};
use crate::query::program::Program;
use crate::view::{MeasuredView, ProgramView, UnattributedView};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{0} is not symbolicated: it has addresses in place of names, so no root can be found in it")]
#[diagnostic(help("run `xctrace symbolicate --input Launch.trace --dsym PATH`, and export the trace again"))]
pub struct Unsymbolicated(String);

/// The time of one sampled process, if it ran one program.
struct Fit<'p> {
    program: usize,
    process: &'p SampledProcess,
    times: OrderedMap<Spender<'p>, f64>,
}

/// Adds measured time to the one of `views` that fits the profile best. They are in the order of the simulation.
pub fn measure(
    simulation: &Simulation<'_>,
    views: &mut [ProgramView],
    profile: &Profile,
) -> Result<(), Unsymbolicated> {
    let program = |index: usize| Program::new(simulation.evidence, &simulation.launches[index]);
    let fits = (0..views.len()).flat_map(|index| fits(index, program(index), profile));
    let rank = |fit: &Fit<'_>| {
        let view = &views[fit.program];
        let is_test =
            simulation.evidence.plan.targets[program(fit.program).process.link.program.root].is_test;
        (view.name == fit.process.name, fit.in_roots(), !is_test, fit.before_main(), view.cost.total.score)
    };
    let Some(fit) = fits.reduce(|best, fit| if rank(&fit) > rank(&best) { fit } else { best }) else {
        return Ok(());
    };
    if fit.in_roots() == 0.0 && (fit.unnamed() > 0.0 || is_mostly_addresses(profile)) {
        return Err(Unsymbolicated(profile.file.clone()));
    }
    let program = program(fit.program);
    let time_of = |root| fit.times.get(&Spender::Root(root)).copied().unwrap_or(0.0);
    let times: Vec<_> = (0..program.process.roots.len()).map(time_of).collect();
    let cost = &mut views[fit.program].cost;
    *cost = program.cost_with(Some(&times));
    cost.measured = Some(fit.view(profile));
    Ok(())
}

fn fits<'p>(index: usize, program: Program<'_, '_>, profile: &'p Profile) -> Vec<Fit<'p>> {
    let symbols = RootSymbols::new(program);
    let spenders = profile.stacks.iter().map(|stack| {
        let frames: Vec<_> = stack.iter().map(|frame| &profile.frames[*frame]).collect();
        spender(&frames, &symbols)
    });
    let spenders: Vec<_> = spenders.collect();
    let fits = profile.processes.iter().map(|process| {
        let mut times = OrderedMap::<Spender<'p>, f64>::default();
        for sample in &process.samples {
            *times.entry(spenders[sample.stack]).or_default() += sample.milliseconds;
        }
        Fit { program: index, process, times }
    });
    fits.collect()
}

fn is_mostly_addresses(profile: &Profile) -> bool {
    let frames = profile.stacks.iter().flatten();
    let addresses = frames.clone().filter(|frame| profile.frames[**frame].symbol.is_none());
    2 * addresses.count() > frames.count()
}

impl Fit<'_> {
    fn sum(&self, counts: impl Fn(&Spender<'_>) -> bool) -> f64 {
        rounded(self.times.iter().filter(|(spender, _)| counts(spender)).map(|(_, time)| time).sum())
    }

    fn in_roots(&self) -> f64 {
        self.sum(|spender| matches!(spender, Spender::Root(_)))
    }

    fn before_main(&self) -> f64 {
        self.sum(|spender| !matches!(spender, Spender::NotLaunch | Spender::NoStack))
    }

    fn unnamed(&self) -> f64 {
        self.sum(|spender| matches!(spender, Spender::UnknownRoot(frame) if frame.symbol.is_none()))
    }

    fn view(&self, profile: &Profile) -> MeasuredView {
        let mut by_label = OrderedMap::<String, f64>::default();
        for (spender, time) in &self.times {
            let label = match spender {
                Spender::UnknownRoot(frame) => frame_label(frame),
                Spender::AmbiguousRoot(frame) => format!("{}, which names several roots", frame_label(frame)),
                Spender::Loader => "dyld and the runtime, loading images".to_owned(),
                Spender::Root(_) | Spender::NotLaunch | Spender::NoStack => continue,
            };
            *by_label.entry(label).or_default() += time;
        }
        by_label.sort_by(|_, a, _, b| b.total_cmp(a));
        let unattributed =
            by_label.into_iter().map(|(label, time)| UnattributedView { label, measured_ms: rounded(time) });
        MeasuredView {
            before_main_ms: self.before_main(),
            in_roots_ms: self.in_roots(),
            unattributed: unattributed.collect(),
            unsymbolicated_ms: self.unnamed(),
            other_ms: self.sum(|spender| matches!(spender, Spender::NotLaunch)),
            without_stack_ms: self.sum(|spender| matches!(spender, Spender::NoStack)),
            process: Some(self.process.name.clone()).filter(|name| !name.is_empty()),
            unit_assumed: profile.is_unit_assumed,
        }
    }
}

fn frame_label(frame: &StackFrame) -> String {
    let name = frame.symbol.as_deref().unwrap_or("code without symbols");
    frame.image.as_ref().map_or_else(|| name.to_owned(), |image| format!("{name} in {image}"))
}
