//! File paths and file URLs, which a manifest holds as text.

use std::path::Path;

use super::value::Value;

pub fn as_value(path: &Path) -> Value {
    path.to_str().map_or(Value::Unknown, |path| Value::Text(path.to_owned()))
}

pub fn url_method(url: &str, name: &str, arguments: &[Value]) -> Value {
    let path = Path::new(url);
    match (name, arguments) {
        ("path", []) => as_value(path),
        ("deletingLastPathComponent", []) => path.parent().map_or(Value::Unknown, as_value),
        ("appendingPathComponent", [Value::Text(part), ..]) => {
            as_value(&path.join(part.trim_start_matches('/')))
        }
        _ => Value::Unknown,
    }
}
