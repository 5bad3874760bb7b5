//! The names in the source that a binary's symbols stand for.

use crate::model::Name;

const MAX_SWIFT_NAME: usize = 1024;

/// The class that a symbol belongs to, for the symbols that the compiler makes for classes.
pub fn owning_class(symbol: &str) -> Option<&str> {
    let (kind, name) = symbol.strip_prefix("_OBJC_")?.split_once("_$_")?;
    match kind {
        "CLASS" | "METACLASS" | "EHTYPE" => Some(name),
        "IVAR" => name.split('.').next(),
        _ => None,
    }
}

/// The runtime name of the class that a symbol stands for; the symbol itself where that cannot be told.
pub fn class_of_symbol(symbol: &str) -> Name {
    owning_class(symbol)
        .map(Name::new)
        .or_else(|| swift_class(symbol))
        .unwrap_or_else(|| c_name(symbol).into())
}

/// The runtime name of the class whose address a symbol is.
pub fn class_at_symbol(symbol: &str) -> Option<Name> {
    symbol.strip_prefix("_OBJC_CLASS_$_").map(Name::new).or_else(|| swift_class(symbol))
}

/// `_$s3Kit5StoreCN`, a Swift class's metadata (or `…CMs`, its stub), is `_TtC3Kit5Store` at run time.
fn swift_class(symbol: &str) -> Option<Name> {
    let path = symbol.strip_prefix("_$s")?;
    let path = path.strip_suffix("CN").or_else(|| path.strip_suffix("CMs"))?;
    let (module, rest) = counted_identifier(path)?;
    let (name, rest) = match rest.strip_prefix('0') {
        Some(rest) => abbreviated_identifier(module, rest)?,
        None => counted_identifier(rest).map(|(name, rest)| (name.to_owned(), rest))?,
    };
    rest.is_empty().then(|| format!("_TtC{}{module}{}{name}", module.len(), name.len()).into())
}

/// Expands an identifier with word substitutions.
/// Swift writes a word that it has already spelled as a letter: `a` for the first, in upper case where it
/// is the last such word of the name.
fn abbreviated_identifier<'s>(module: &str, mut rest: &'s str) -> Option<(String, &'s str)> {
    let starts = module.match_indices(|letter: char| letter.is_ascii_uppercase()).map(|(index, _)| index);
    let starts = starts.filter(|index| *index > 0 && !module.as_bytes()[index - 1].is_ascii_uppercase());
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([module.len()]).collect();
    let words: Vec<&str> =
        bounds.windows(2).map(|at| &module[at[0]..at[1]]).filter(|word| word.len() > 1).collect();
    let mut name = String::new();
    while name.len() < MAX_SWIFT_NAME {
        let letter = rest.bytes().next()?;
        if !letter.is_ascii_alphabetic() {
            let (text, after) = counted_identifier(rest)?;
            name += text;
            rest = after;
            continue;
        }
        name += words.get(usize::from(letter.to_ascii_lowercase() - b'a'))?;
        rest = &rest[1..];
        if letter.is_ascii_uppercase() {
            let (tail, rest) =
                rest.strip_prefix('0').map(|rest| ("", rest)).or_else(|| counted_identifier(rest))?;
            return Some((name + tail, rest));
        }
    }
    None
}

/// A function's name as in its source, where it is a C function or a C++ one without parameters.
pub fn function_name(symbol: &str) -> &str {
    let mangled = symbol.strip_prefix("__ZL").or_else(|| symbol.strip_prefix("__Z"));
    match mangled.and_then(counted_identifier) {
        Some((name, "v")) => name,
        _ => c_name(symbol),
    }
}

/// The name by which a source calls a C++ function at file scope: `start` for `__Z5startib`.
pub fn cxx_free_function(symbol: &str) -> Option<&str> {
    counted_identifier(symbol.strip_prefix("__Z")?).map(|(name, _)| name)
}

/// The name under which an imported function is looked for. The system's are named as a source would call them.
pub fn imported_function(symbol: &str) -> Name {
    const VARIANTS: [&str; 3] = ["$UNIX2003", "$INODE64", "$DARWIN_EXTSN"];
    let plain = VARIANTS.iter().find_map(|variant| symbol.strip_suffix(variant)).unwrap_or(symbol);
    standard_library_function(plain).unwrap_or_else(|| c_name(plain).into())
}

/// `__ZNSt3__111this_thread9sleep_for…` is `std::this_thread::sleep_for`. The name ends at a template's arguments.
fn standard_library_function(symbol: &str) -> Option<Name> {
    let mut rest = ["__ZNSt3__1", "__ZNKSt3__1", "__ZNSt", "__ZNKSt", "__ZSt"]
        .iter()
        .find_map(|it| symbol.strip_prefix(it))?;
    let mut parts = Vec::new();
    while let Some((part, after)) = counted_identifier(rest) {
        parts.push(part);
        rest = after;
    }
    Some(format!("std::{}", parts.join("::")).into())
}

pub fn c_name(symbol: &str) -> &str {
    symbol.strip_prefix('_').unwrap_or(symbol)
}

/// Splits `5Storexyz` into `Store` and `xyz`.
fn counted_identifier(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::{class_of_symbol, function_name, imported_function};

    #[test]
    fn class_symbols_give_runtime_names() {
        assert_eq!(class_of_symbol("_OBJC_CLASS_$_NSObject"), "NSObject");
        assert_eq!(class_of_symbol("_$s3Kit5StoreCN"), "_TtC3Kit5Store");
        assert_eq!(class_of_symbol("_$s7ShopKit0A5StoreCMs"), "_TtC7ShopKit9ShopStore");
        assert_eq!(class_of_symbol("_$s7ShopKit04CartB0CN"), "_TtC7ShopKit7CartKit");
        assert_eq!(class_of_symbol("_$s3Kit5OuterV5InnerCN"), "$s3Kit5OuterV5InnerCN");
    }

    #[test]
    fn functions_are_named_as_in_source() {
        assert_eq!(function_name("_kit_init"), "kit_init");
        assert_eq!(function_name("__ZL8kit_initv"), "kit_init");
        assert_eq!(function_name("__ZN3kit4initEv"), "_ZN3kit4initEv");
        assert_eq!(imported_function("_stat$INODE64"), "stat");
        assert_eq!(
            imported_function("__ZNSt3__111this_thread9sleep_forERKNS_6chronoE"),
            "std::this_thread::sleep_for"
        );
    }
}
