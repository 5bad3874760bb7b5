//! The tags of a small XML manifest, in order.

use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

pub struct Element {
    pub name: String,
    /// The index of the element around it.
    pub parent: Option<usize>,
    attributes: Vec<(String, String)>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// The elements up to the first mistake, and that mistake.
pub fn elements(text: &str) -> (Vec<Element>, Option<String>) {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let mut elements = Vec::new();
    let mut open = Vec::new();
    loop {
        let (tag, has_content) = match reader.read_event() {
            Ok(Event::Start(tag)) => (tag, true),
            Ok(Event::Empty(tag)) => (tag, false),
            Ok(Event::End(_)) => {
                open.pop();
                continue;
            }
            Ok(Event::Eof) => {
                let mistake =
                    (!open.is_empty() || elements.is_empty()).then(|| "it ends too early".to_owned());
                return (elements, mistake);
            }
            Ok(_) => continue,
            Err(error) => return (elements, Some(error.to_string())),
        };
        let mut attributes = tag.attributes();
        let attributes = attributes.with_checks(false).map(|attribute| {
            let attribute = attribute.map_err(|error| error.to_string())?;
            // A bare `&` is common in hand-written files, and is then meant as it stands.
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .unwrap_or_else(|_| attribute.value.clone());
            Ok((attribute.key.as_ref().to_owned(), value.into_owned()))
        });
        let attributes = match attributes.collect() {
            Ok(attributes) => attributes,
            Err(mistake) => return (elements, Some(mistake)),
        };
        let name = tag.local_name().as_ref().to_owned();
        elements.push(Element { name, parent: open.last().copied(), attributes });
        if has_content {
            open.push(elements.len() - 1);
        }
    }
}
