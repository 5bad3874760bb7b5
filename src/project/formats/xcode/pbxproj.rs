//! `project.pbxproj` as a graph of objects.

use std::borrow::Cow;

use plist::{Dictionary, Value};

use super::openstep::{self, ENDS_TOO_SOON, MAX_NESTING, too_deep};

pub struct Graph {
    objects: Dictionary,
    root: String,
    /// Whether the build phases list their files in the order in which they are linked.
    pub has_order: bool,
}

#[derive(Clone, Copy)]
pub struct Object<'g> {
    pub id: &'g str,
    fields: &'g Dictionary,
    graph: &'g Graph,
}

impl Graph {
    pub fn parse(text: &str) -> Result<Self, String> {
        let value = if text.trim_start().starts_with('<') {
            check_xml_nesting(text)?;
            Value::from_reader_xml(text.trim_start().as_bytes()).map_err(|error| explain(&error))?
        } else {
            serde_json::from_str(text).or_else(|_| openstep::parse(text))?
        };
        let mut top = value.into_dictionary().unwrap_or_default();
        let objects = top.remove("objects").and_then(Value::into_dictionary).ok_or("it has no objects")?;
        let root = top.remove("rootObject").and_then(Value::into_string).unwrap_or_default();
        Ok(Self { objects, root, has_order: true })
    }

    pub fn without_order(objects: Dictionary, root: String) -> Self {
        Self { objects, root, has_order: false }
    }

    pub fn root(&self) -> Option<Object<'_>> {
        self.get(&self.root)
    }

    pub fn get<'g>(&'g self, id: &'g str) -> Option<Object<'g>> {
        Some(Object { id, fields: self.objects.get(id)?.as_dictionary()?, graph: self })
    }

    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.objects
            .iter()
            .filter_map(|(id, value)| Some(Object { id, fields: value.as_dictionary()?, graph: self }))
    }
}

/// Words an error for users, since the `plist` crate prints only the name of its case.
fn explain(error: &plist::Error) -> String {
    if error.is_eof() || error.to_string().starts_with("UnexpectedEnd") {
        ENDS_TOO_SOON.to_owned()
    } else {
        format!("it is not a property list: {error}")
    }
}

impl<'g> Object<'g> {
    pub fn isa(self) -> &'g str {
        self.text("isa").unwrap_or_default()
    }

    pub fn text(self, key: &str) -> Option<&'g str> {
        self.fields.get(key)?.as_string()
    }

    pub fn texts(self, key: &str) -> impl Iterator<Item = &'g str> + use<'g> {
        self.fields.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_string)
    }

    pub fn table(self, key: &str) -> Option<&'g Dictionary> {
        self.fields.get(key)?.as_dictionary()
    }

    pub fn object(self, key: &str) -> Option<Self> {
        self.graph.get(self.text(key)?)
    }

    pub fn objects(self, key: &str) -> impl Iterator<Item = Self> + use<'g> {
        self.texts(key).filter_map(|id| self.graph.get(id))
    }

    /// Each listed object, or its id if there is no such object.
    pub fn entries(self, key: &str) -> impl Iterator<Item = Result<Self, &'g str>> + use<'g> {
        self.texts(key).map(|id| self.graph.get(id).ok_or(id))
    }
}

/// A setting as one string, though it may be saved as a list of words or as a number.
pub fn joined(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => Cow::Borrowed(text),
        Value::Integer(number) => Cow::Owned(number.to_string()),
        Value::Real(number) => Cow::Owned(number.to_string()),
        Value::Boolean(flag) => Cow::Borrowed(if *flag { "YES" } else { "NO" }),
        Value::Array(items) => Cow::Owned(items.iter().map(joined).collect::<Vec<_>>().join(" ")),
        _ => Cow::Borrowed(""),
    }
}

fn check_xml_nesting(text: &str) -> Result<(), String> {
    let mut depth = 0usize;
    for tag in text.split('<').filter_map(|rest| rest.split_once('>')).map(|(tag, _)| tag) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') && !tag.starts_with(['!', '?']) {
            depth += 1;
        }
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_stay_text_and_comments_end_where_they_should() {
        let text = "// !$*UTF8*$!\n{ objects = { 000000000000000000000001 /* a **/ = { path = 007; name = \"\\\"é\"; }; };
            rootObject = 000000000000000000000001/* b */; }";
        let graph = Graph::parse(text).unwrap();
        let root = graph.root().unwrap();
        assert_eq!((root.text("path"), root.text("name")), (Some("007"), Some("\"é")));
    }

    #[test]
    fn deep_nesting_is_refused() {
        for open in ["(", "<array>"] {
            assert_eq!(Graph::parse(&open.repeat(200_000)).err(), Some(too_deep()));
        }
    }
}
