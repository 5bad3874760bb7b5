//! The entry points of swizzling libraries, from `rules/libraries/swizzlers.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

/// A method or function that swizzles. The numbers are positions among its arguments.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swizzler {
    pub name: String,
    /// The class, or `None` if it is the receiver.
    pub class: Option<usize>,
    /// The hooked selector.
    pub target: usize,
    /// The hook's selector, where the hook is a method.
    pub alias: Option<usize>,
    #[serde(default)]
    pub side: HookedSide,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HookedSide {
    #[default]
    Instance,
    Class,
}

pub fn swizzler(name: &str) -> Option<&'static Swizzler> {
    #[derive(Deserialize)]
    struct Rows {
        swizzler: Vec<Swizzler>,
    }

    static ROWS: LazyLock<Rows> = LazyLock::new(|| {
        toml::from_str(include_str!("../../rules/libraries/swizzlers.toml"))
            .expect("the table is well-formed")
    });
    ROWS.swizzler.iter().find(|swizzler| swizzler.name == name)
}
