//! Positions in the tables of the build plan and the facts. Each has a type of its own, so they cannot be mixed up.

index_vec::define_index_type! {
    /// A position in [`super::BuildPlan::inputs`].
    pub struct InputId = u32;
}

index_vec::define_index_type! {
    /// A position in [`super::BuildPlan::targets`].
    pub struct TargetId = u32;
}

index_vec::define_index_type! {
    /// A position in [`super::BuildPlan::owners`].
    pub struct OwnerId = u32;
}

index_vec::define_index_type! {
    /// A position in [`super::Facts::units`].
    pub struct UnitId = u32;
}
