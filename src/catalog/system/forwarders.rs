//! The system methods that forward by `_cmd`, from `rules/system/forwarders.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Forwarder {
    class: String,
    selectors: Vec<String>,
}

impl super::System<'_> {
    /// Whether a class's own method sends its `_cmd` on to another object.
    pub fn forwards_by_selector(&self, class: &str, selector: &str) -> bool {
        #[derive(Deserialize)]
        struct Rows {
            forwarder: Vec<Forwarder>,
        }

        static ROWS: LazyLock<Rows> = LazyLock::new(|| {
            toml::from_str(include_str!("../../../rules/system/forwarders.toml"))
                .expect("the table is well-formed")
        });
        ROWS.forwarder
            .iter()
            .any(|row| row.class == class && row.selectors.iter().any(|listed| listed == selector))
    }
}
