//! The types of `PackageDescription`'s arguments, which decide what `.member` means in them.

/// Empty unless manifests often give the type static members of their own.
pub fn type_of_argument(call: &str, label: &str) -> &'static str {
    match (call, label) {
        ("Package", "targets") => "Target",
        ("Package", "products") => "Product",
        ("Package", "dependencies") => "Package.Dependency",
        (_, "dependencies") => "Target.Dependency",
        (_, "name" | "targets" | "path" | "package") => "String",
        (_, "cSettings") => "CSetting",
        (_, "cxxSettings") => "CXXSetting",
        (_, "linkerSettings") => "LinkerSetting",
        _ => "",
    }
}
