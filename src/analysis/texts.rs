//! The strings that launch code builds, such as a selector put together from a prefix and a name.

/// Holds built strings for the length of a run, so that traced values can borrow them as they borrow literals.
#[derive(Default)]
pub struct BuiltTexts(boxcar::Vec<Box<str>>);

impl BuiltTexts {
    pub fn add(&self, text: &str) -> &str {
        &self.0[self.0.push(text.into())]
    }
}
