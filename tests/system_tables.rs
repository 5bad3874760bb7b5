//! Regenerates the tables in `rules/system/` from the sources of the objc2 crates, on request.
//!
//! `rules/system/README.md` has the command.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;

const VERSION: &str = "0.3.2";

/// Foundation, Core Animation and WebKit headers that only macOS has.
const MACOS_HEADERS: &str = "^(NS(AffineTransform|Apple.*|Archiver|BackgroundActivityScheduler|CalendarDate\
    |ClassDescription|Connection|Dist.*|GarbageCollector|Geometry|Host|ObjectScripting|Port(Coder|Message|NameServer)\
    |ProtocolChecker|Script.*|SpellServer|Task|URL(Download|Handle)|User(Notification|ScriptTask)\
    |XML(D.*|Element|Node))|CA(ConstraintLayoutManager|OpenGLLayer|Remote.*))$";

/// Categories on `NSObject` that only declare what other classes may implement.
const INFORMAL_PROTOCOLS: [&str; 6] = [
    "NSObjectNSErrorRecoveryAttempting",
    "NSObjectNSScriptObjectSpecifiers",
    "NSObjectNSScriptingComparisonMethods",
    "NSObjectUIAccessibilityAction",
    "NSObjectUIAccessibilityContainer",
    "NSObjectUIAccessibilityFocus",
];

#[test]
#[ignore = "rewrites rules/system/ from the crates in the folder OBJC2_SOURCES"]
fn regenerate() {
    let sources = PathBuf::from(env::var_os("OBJC2_SOURCES").expect("OBJC2_SOURCES names a folder"));
    let macos_only = Regex::new(MACOS_HEADERS).unwrap();
    let (mut shared, mut uikit, mut appkit) = (Table::default(), Table::default(), Table::default());
    for framework in ["foundation", "quartz-core", "web-kit", "ui-kit", "app-kit"] {
        for (header, text) in headers(&sources.join(format!("objc2-{framework}-{VERSION}/src/generated"))) {
            match framework {
                "ui-kit" => uikit.read(&text),
                "app-kit" => appkit.read(&text),
                "web-kit" if !header.starts_with("WK") => {}
                _ if macos_only.is_match(&header) => appkit.read(&text),
                _ => shared.read(&text),
            }
        }
    }
    // The crates write these two by hand, outside the generated files.
    for (protocol, method) in [("NSCopying", "-copyWithZone:"), ("NSMutableCopying", "-mutableCopyWithZone:")]
    {
        shared.required.insert(protocol.to_owned(), [method.to_owned()].into());
        shared.protocol_methods.insert(method.to_owned());
    }
    // Its superclass depends on the platform, so the supplements give it.
    shared.classes.get_mut("WKWebView").unwrap().superclass = None;

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules/system");
    for (name, table) in [("shared", &shared), ("uikit", &uikit), ("appkit", &appkit)] {
        assert!(table.classes.len() > 200, "the layout of the crates has changed");
        fs::write(folder.join(format!("{name}.txt")), table.render(&shared)).unwrap();
    }
}

fn headers(folder: &Path) -> impl Iterator<Item = (String, String)> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).map(|path| {
        (path.file_stem().unwrap().to_string_lossy().into_owned(), fs::read_to_string(&path).unwrap())
    })
}

#[derive(Default)]
struct Table {
    classes: BTreeMap<String, Class>,
    /// The required methods of each protocol.
    required: BTreeMap<String, BTreeSet<String>>,
    protocol_methods: BTreeSet<String>,
}

#[derive(Default)]
struct Class {
    superclass: Option<String>,
    protocols: BTreeSet<String>,
    methods: BTreeSet<String>,
}

macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).unwrap());
        &*REGEX
    }};
}

impl Table {
    fn read(&mut self, text: &str) {
        let text = regex!(r"(?ms)^/// Methods declared on superclass.*?^\}").replace_all(text, "");
        let text = regex!(r"(?m)^\s*//.*\n").replace_all(&text, "");
        for found in regex!(r"(?s)extern_class!\(.*?super\(\s*(\w+).*?pub struct (\w+)").captures_iter(&text)
        {
            self.class(&found[2]).superclass = Some(found[1].to_owned());
        }
        let conformance = regex!(r"(?s)extern_conformance!\(.*?(\w+)\s+for\s+(\w+)");
        for found in conformance.captures_iter(&text) {
            self.class(&found[2]).protocols.insert(found[1].to_owned());
        }
        let block = regex!(r"(?m)^impl(?:<[^{]*?>)?\s+(\w+)(?:<[^{]*>)?\s*\{\n((?:(?: .*)?\n)*)\}");
        for found in block.captures_iter(&text).filter(|found| found[2].contains("extern_methods!")) {
            self.class(&found[1]).methods.extend(methods(&found[2]).map(|(method, _)| method));
        }
        let category = regex!(r"(?ms)^pub unsafe trait (\w+)(.*?)^\}.*?^unsafe impl \w+\s+for (\w+)");
        for found in category.captures_iter(&text) {
            let declared = methods(&found[2]).map(|(method, _)| method);
            if INFORMAL_PROTOCOLS.contains(&&found[1]) {
                self.protocol_methods.extend(declared);
            } else {
                self.class(&found[3]).methods.extend(declared);
            }
        }
        for found in
            regex!(r"(?ms)^extern_protocol!\(.*?pub unsafe trait (\w+)(.*?)^\);").captures_iter(&text)
        {
            for (method, is_optional) in methods(&found[2]) {
                if !is_optional {
                    self.required.entry(found[1].to_owned()).or_default().insert(method.clone());
                }
                self.protocol_methods.insert(method);
            }
        }
    }

    fn class(&mut self, name: &str) -> &mut Class {
        self.classes.entry(name.to_owned()).or_default()
    }

    fn render(&self, shared: &Self) -> String {
        let mut lines: Vec<String> = self.protocol_methods.iter().cloned().collect();
        for (name, class) in &self.classes {
            // The crates repeat a superclass's conformances on its subclasses.
            let is_inherited = |protocol: &str| {
                let superclass = class.superclass.as_ref();
                let mut declarations =
                    [self, shared].into_iter().filter_map(|table| table.classes.get(superclass?));
                declarations.any(|superclass| superclass.protocols.contains(protocol))
            };
            let required = (class.protocols.iter().filter(|protocol| !is_inherited(protocol)))
                .filter_map(|protocol| self.required.get(protocol).or_else(|| shared.required.get(protocol)));
            let methods: BTreeSet<&String> = required.flatten().chain(&class.methods).collect();
            let words: Vec<&str> =
                [name].into_iter().chain(&class.superclass).chain(methods).map(String::as_str).collect();
            lines.push(words.join(" "));
        }
        lines.join("\n") + "\n"
    }
}

/// Each method as `-selector` or `+selector`, and whether it is optional.
fn methods(block: &str) -> impl Iterator<Item = (String, bool)> {
    let method =
        regex!(r"(?s)(#\[optional\]\s*)?#\[unsafe\(method\(([\w:]+)\)\)\].*?fn \S+?\(\s*(&self|this:)?");
    method.captures_iter(block).map(|found| {
        let sign = if found.get(3).is_some() { '-' } else { '+' };
        // `error:_` marks a parameter that the binding turns into a result.
        (format!("{sign}{}", found[2].replace(":_", ":")), found.get(1).is_some())
    })
}
