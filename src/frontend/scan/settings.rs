//! Numbers the distinct compile settings of a plan, so that inputs with equal settings share their work.

use crate::model::{BuildPlan, CompileSettings, InputId, OrderedSet};

index_vec::define_index_type! {
    pub struct SettingsId = u32;
}

/// The distinct settings in the order of their ids, and the id of each input's settings.
pub fn distinct(
    plan: &BuildPlan,
) -> (OrderedSet<&CompileSettings>, index_vec::IndexVec<InputId, SettingsId>) {
    let mut distinct = OrderedSet::default();
    let mut ids = index_vec::IndexVec::with_capacity(plan.inputs.len());
    // Neighbours mostly share their settings, and comparing those is far cheaper than hashing them.
    for run in plan.inputs.raw.chunk_by(|a, b| a.settings == b.settings) {
        let id = SettingsId::new(distinct.insert_full(&*run[0].settings).0);
        ids.extend(run.iter().map(|_| id));
    }
    (distinct, ids)
}
