//! Regenerates the tables in `rules/system/` from the sources of the objc2 crates, on request.
//!
//! `rules/system/README.md` has the command.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;

macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).unwrap());
        &*REGEX
    }};
}

/// The headers that only macOS has, in frameworks that other platforms have too.
const MACOS_HEADERS: &str = "^(NS(AffineTransform|Apple.*|Archiver|BackgroundActivityScheduler|CalendarDate\
    |ClassDescription|Connection|Dist.*|GarbageCollector|Geometry|Host|ObjectScripting|Port(Coder|Message|NameServer)\
    |ProtocolChecker|Script.*|SpellServer|Task|URL(Download|Handle)|User(Notification|ScriptTask)\
    |XML(D.*|Element|Node))|CA(ConstraintLayoutManager|OpenGLLayer|Remote.*)\
    |GKDialogController|SCNLayer\
    |AV(Capture|Player)View|MK(Pitch|Zoom)Control|SFSafari(Application|Extension.*|Page.*|Tab|ToolbarItem|Window))$";

/// Categories on `NSObject` that only declare what other classes may implement.
const INFORMAL_PROTOCOLS: [&str; 7] = [
    "NSObjectCIImageProvider",
    "NSObjectNSErrorRecoveryAttempting",
    "NSObjectNSScriptObjectSpecifiers",
    "NSObjectNSScriptingComparisonMethods",
    "NSObjectUIAccessibilityAction",
    "NSObjectUIAccessibilityContainer",
    "NSObjectUIAccessibilityFocus",
];

/// The crates give a class of both platforms its AppKit superclass. These are the UIKit ones.
const UIKIT_TWINS: [(&str, &str); 4] = [
    ("NSButton", "UIButton"),
    ("NSResponder", "UIResponder"),
    ("NSView", "UIView"),
    ("NSViewController", "UIViewController"),
];

#[test]
#[ignore = "rewrites rules/system/ from the crates in the folder OBJC2_SOURCES"]
fn regenerate() {
    let sources = PathBuf::from(env::var_os("OBJC2_SOURCES").expect("OBJC2_SOURCES names a folder"));
    let (mut shared, mut uikit, mut appkit) = (Table::default(), Table::default(), Table::default());
    for package in sorted_entries(&sources) {
        let Ok(settings) = fs::read_to_string(package.join("translation-config.toml")) else { continue };
        let settings: toml::Table = settings.parse().unwrap();
        let Some(framework) = settings.get("framework").and_then(toml::Value::as_str) else { continue };
        if framework == "ObjectiveC" {
            continue;
        }
        let (has_ios, has_macos) = (settings.contains_key("ios"), settings.contains_key("macos"));
        let own = if !has_ios {
            &mut appkit
        } else if !has_macos {
            &mut uikit
        } else {
            &mut shared
        };
        own.read_skipped_protocol_methods(&settings);
        // The crates write a few classes by hand, beside the generated files.
        let files =
            ["src/generated", "src"].into_iter().flat_map(|folder| sorted_entries(&package.join(folder)));
        for path in files.filter(|path| path.is_file()) {
            let header = path.file_stem().unwrap().to_string_lossy();
            let table = match framework {
                "WebKit" if !header.starts_with("WK") => continue,
                // These hold the crates' own helpers and Apple's private methods.
                _ if matches!(&*header, "copying" | "lib" | "private") => continue,
                _ if !has_macos => &mut uikit,
                _ if !has_ios || regex!(MACOS_HEADERS).is_match(&header) => &mut appkit,
                _ => &mut shared,
            };
            table.read(&fs::read_to_string(&path).unwrap(), framework);
        }
    }
    // The crates give these two a method that Apple's protocols lack, so they are not read.
    for (name, method) in [("NSCopying", "-copyWithZone:"), ("NSMutableCopying", "-mutableCopyWithZone:")] {
        shared.protocol(name).add(method.to_owned(), false);
    }
    for (name, class) in &mut shared.classes {
        let Some((superclass, framework)) = class.definition.clone() else { continue };
        if let Some((_, twin)) = UIKIT_TWINS.iter().find(|(own, _)| *own == superclass) {
            uikit.class(name).definition = Some(((*twin).to_owned(), framework));
            appkit.class(name).definition = class.definition.take();
        }
    }

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules/system");
    for (name, table) in [("shared", &shared), ("uikit", &uikit), ("appkit", &appkit)] {
        assert!(table.classes.len() > 200, "the layout of the crates has changed");
        fs::write(folder.join(format!("{name}.txt")), table.render(&shared)).unwrap();
    }
}

fn sorted_entries(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[derive(Default)]
struct Table {
    classes: BTreeMap<String, Class>,
    protocols: BTreeMap<String, Protocol>,
}

#[derive(Default)]
struct Class {
    /// The superclass and the framework, where this table's headers define the class.
    definition: Option<(String, String)>,
    protocols: BTreeSet<String>,
    methods: BTreeSet<String>,
}

#[derive(Default)]
struct Protocol {
    parents: BTreeSet<String>,
    methods: BTreeSet<String>,
    required: BTreeSet<String>,
}

impl Protocol {
    fn add(&mut self, method: String, is_optional: bool) {
        self.required.extend((!is_optional).then(|| method.clone()));
        self.methods.insert(method);
    }
}

impl Table {
    fn read(&mut self, text: &str, framework: &str) {
        let text = regex!(r"(?ms)^/// Methods declared on superclass.*?^\}").replace_all(text, "");
        let text = regex!(r"(?m)^\s*//.*\n").replace_all(&text, "");
        for found in regex!(r"(?s)extern_class!\(.*?super\(\s*(\w+).*?pub struct (\w+)").captures_iter(&text)
        {
            self.class(&found[2]).definition = Some((found[1].to_owned(), framework.to_owned()));
        }
        for found in regex!(r"(?s)extern_conformance!\(.*?(\w+)\s+for\s+(\w+)").captures_iter(&text) {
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
                self.protocol("informal").methods.extend(declared);
            } else {
                self.class(&found[3]).methods.extend(declared);
            }
        }
        let protocol = regex!(r"(?ms)^extern_protocol!\(.*?pub unsafe trait (\w+)([^{]*)(.*?)^\);");
        for found in protocol.captures_iter(&text) {
            let protocol = self.protocol(&found[1]);
            let parents = regex!(r"\b[A-Z]{2}\w+").find_iter(&found[2]).map(|parent| parent.as_str());
            protocol.parents.extend(parents.filter(|name| *name != "NSObjectProtocol").map(str::to_owned));
            methods(&found[3]).for_each(|(method, is_optional)| protocol.add(method, is_optional));
        }
    }

    /// A crate's settings name the methods that it has no binding for. In a protocol they are callbacks.
    fn read_skipped_protocol_methods(&mut self, settings: &toml::Table) {
        for (name, protocol) in settings.get("protocol").and_then(toml::Value::as_table).into_iter().flatten()
        {
            let methods = protocol.get("methods").and_then(toml::Value::as_table).into_iter().flatten();
            for (selector, _) in methods.filter(|(_, method)| method.get("skipped").is_some()) {
                self.protocol(name).add(format!("-{selector}"), true);
            }
        }
    }

    fn class(&mut self, name: &str) -> &mut Class {
        self.classes.entry(name.to_owned()).or_default()
    }

    fn protocol(&mut self, name: &str) -> &mut Protocol {
        self.protocols.entry(name.to_owned()).or_default()
    }

    fn render(&self, shared: &Self) -> String {
        let mut lines = Vec::new();
        for (name, protocol) in &self.protocols {
            let parents = protocol.parents.iter().map(|parent| format!(":{parent}"));
            lines.push((
                format!("<{name}>"),
                parents.chain(protocol.methods.iter().cloned()).collect::<Vec<_>>(),
            ));
        }
        for (name, class) in &self.classes {
            let definition =
                class.definition.iter().map(|(superclass, home)| format!(":{superclass} @{home}"));
            lines.push((name.clone(), definition.chain(self.own_methods(class, shared)).collect()));
        }
        lines.sort();
        let filled = lines.into_iter().filter(|(_, words)| !words.is_empty());
        filled.map(|(name, words)| name + " " + &words.join(" ") + "\n").collect()
    }

    /// What a class declares, and what the protocols that it is the first to adopt require.
    fn own_methods(&self, class: &Class, shared: &Self) -> BTreeSet<String> {
        // The crates repeat a superclass's conformances on its subclasses.
        let is_inherited = |protocol: &str| {
            let superclass = class.definition.as_ref().map(|(superclass, _)| superclass);
            let mut declarations =
                [self, shared].into_iter().filter_map(|table| table.classes.get(superclass?));
            declarations.any(|superclass| superclass.protocols.contains(protocol))
        };
        let adopted = class.protocols.iter().filter(|protocol| !is_inherited(protocol));
        let adopted =
            adopted.filter_map(|name| self.protocols.get(name).or_else(|| shared.protocols.get(name)));
        adopted.flat_map(|protocol| &protocol.required).chain(&class.methods).cloned().collect()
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
