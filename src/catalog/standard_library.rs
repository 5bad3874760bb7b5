//! What loadlint knows of the C++ standard library, from `rules/libraries/cxx-standard-library.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// Every name is what follows `std::`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandardLibrary {
    constructed: Vec<String>,
    destroyed: Vec<String>,
    holders: Vec<String>,
    constant: Vec<String>,
    smart_pointers: Vec<String>,
    makers: BTreeMap<String, String>,
    constexpr_functions: Vec<String>,
    namespaces: Vec<String>,
}

/// What a global of a standard type needs before `main`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandardType {
    /// A constructor runs.
    Constructed,
    /// Only its destructor is registered.
    Destroyed,
    /// What its template arguments need.
    Holder,
    Constant,
}

pub fn standard_library() -> &'static StandardLibrary {
    static LIBRARY: LazyLock<StandardLibrary> = LazyLock::new(|| {
        let text = include_str!("../../rules/libraries/cxx-standard-library.toml");
        toml::from_str(text).expect("the table is well-formed")
    });
    &LIBRARY
}

impl StandardLibrary {
    pub fn type_named(&self, name: &str) -> Option<StandardType> {
        let lists = [
            (&self.constructed, StandardType::Constructed),
            (&self.destroyed, StandardType::Destroyed),
            (&self.holders, StandardType::Holder),
            (&self.constant, StandardType::Constant),
        ];
        lists.into_iter().find(|(list, _)| has(list, name)).map(|(_, kind)| kind)
    }

    pub fn is_smart_pointer(&self, name: &str) -> bool {
        has(&self.smart_pointers, name)
    }

    /// The smart pointer that a function such as `make_unique` returns.
    pub fn made_by(&self, function: &str) -> Option<&str> {
        self.makers.get(function).map(String::as_str)
    }

    pub fn is_constexpr(&self, function: &str) -> bool {
        has(&self.constexpr_functions, function)
    }

    pub fn is_namespace(&self, name: &str) -> bool {
        has(&self.namespaces, name)
    }
}

fn has(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => pattern == name,
    })
}
