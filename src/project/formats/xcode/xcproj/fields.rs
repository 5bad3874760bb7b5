//! Builds the fields of one object of `project.pbxproj`.

use plist::{Dictionary, Value};

#[derive(Default)]
pub struct Fields(pub Dictionary);

impl Fields {
    /// The fields that place a reference. Its path is relative to its group, or starts with a base such as `<SDK>/`.
    pub fn at(path: &str) -> Self {
        let (tree, path) = match path.strip_prefix('<').and_then(|rest| rest.split_once(">/")) {
            Some(("PROJECT", path)) => ("SOURCE_ROOT", path),
            Some(("PRODUCTS", path)) => ("BUILT_PRODUCTS_DIR", path),
            Some(("SDK", path)) => ("SDKROOT", path),
            Some(("DEVELOPER", path)) => ("DEVELOPER_DIR", path),
            Some((setting, path)) => (setting.trim_start_matches("USER:"), path),
            None => ("<group>", path),
        };
        Self::default().with("sourceTree", tree).with("path", path.replace("\\<", "<"))
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    pub fn with_any(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    pub fn with_list(self, key: &str, items: &[String]) -> Self {
        self.with(key, items.iter().cloned().map(Value::String).collect::<Vec<_>>())
    }

    pub fn with_table(self, key: &str, entries: impl IntoIterator<Item = (String, String)>) -> Self {
        self.with(key, entries.into_iter().collect::<Dictionary>())
    }
}
