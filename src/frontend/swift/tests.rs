//! Swift text against the classes and categories that it yields.

use std::path::Path;

use super::read;
use crate::frontend::Reading;
use crate::model::{Input, InputKind, Members};
use crate::source::Sources;

fn reading(text: &str) -> Reading {
    let sources = Sources::new("/app".into());
    let file = sources.insert(Path::new("/app/A.swift"), text);
    read(&Input { file, kind: InputKind::Swift, settings: Default::default(), owner: 0.into() }, &sources)
}

/// One line for each class and category.
fn outline(text: &str) -> Vec<String> {
    let reading = reading(text);
    assert_eq!(reading.problems, []);
    let line = |head: String, members: &Members| {
        let methods = members.methods.iter();
        methods.fold(head, |line, method| format!("{line} {}{}", method.side.sign(), method.selector))
    };
    let unit = &reading.units[0].unit;
    let classes = (unit.classes.iter()).map(|class| {
        line(format!("{}:{}", class.name, class.superclass.as_deref().unwrap_or("")), &class.members)
    });
    let categories = unit.categories.iter().map(|it| line(format!("{}({})", it.class, it.name), &it.members));
    classes.chain(categories).collect()
}

#[test]
fn classes_have_the_name_that_objective_c_sees() {
    let text = "import class Foundation.NSObject
        protocol Old: class {}
        @MainActor @objc(SHPRouter) public final class Router: NSObject, Routing {}
        class Fetch: Foundation.Operation { class Nested: NSObject {} }
        class Plain: Codable {}
        private class Hidden: NSObject {}
        class Box<T: NSObject>: NSObject {}
        struct Value {}";
    assert_eq!(outline(text), ["SHPRouter:NSObject", "Fetch:NSOperation", "Plain:"]);
    assert_eq!(reading(text).units[0].unit.classes[0].source_name.as_deref(), Some("Router"));
}

#[test]
fn selectors_are_derived_as_swift_derives_them() {
    for (member, selectors) in [
        ("@objc func reload()", "-reload"),
        ("@objc class func tint(_ color: UIColor, _ x: Int, alpha a: CGFloat)", "+tint::alpha:"),
        ("@objc static public func color(hex: String)", "+colorWithHex:"),
        ("@objc func move(toPoint p: CGPoint, map: Dictionary<String, Int>)", "-moveToPoint:map:"),
        ("@objc func scaledBy(factor: Int)", "-scaledByFactor:"),
        ("@objc func save() throws", "-saveAndReturnError:"),
        ("@objc func save(to path: String) throws", "-saveTo:error:"),
        ("@objc convenience init?(hex: String)", "-initWithHex:"),
        ("@objc(shp_fade:) @discardableResult func fade(duration: Double)", "-shp_fade:"),
        ("@IBAction private func `repeat`(_ sender: Any)", "-repeat:"),
        ("@objc var width: CGFloat", "-width"),
        ("@objc var top: CGFloat { get { 0 } set { } }; func plain()", "-top -setTop:"),
        ("@objc var on: Bool { @objc(isOn) get { true } set(value) { } }; func plain()", "-isOn -setOn:"),
        ("@objc static let shared = make()", "+shared"),
    ] {
        let text = format!("extension UIView {{ {member} {{ defaults.set(1) }} }}");
        assert_eq!(outline(&text), [format!("UIView(A.swift) {selectors}")], "{member}");
    }
}

#[test]
fn what_is_not_sure_is_left_out() {
    let text = "extension UIView { func plain() {}\n @objc func fetch() async {} }
        extension UIButton { @objc override func touchesBegan(_ t: Set<UITouch>, with e: UIEvent?) {} }
        extension UILabel: UITableViewDelegate { @objc func tableView(_ t: UITableView, didSelectRowAt i: IndexPath) {} }
        @objc extension UIImage { private func hidden() {}\n @nonobjc func swiftOnly() {} }
        extension Outer.Inner { @objc func nested() {} }
        @objc @implementation extension Store { func reload() {} }";
    assert_eq!(outline(text), [""; 0]);
}

#[test]
fn extensions_join_their_class_or_one_category() {
    let text = "extension Store { @objc func sync() {} }
        @objc(SHPStore) class Store: NSObject { @objc var count = 0\n func plain() {} }
        @objc extension FileManager { func wipe() {} }
        extension FileManager { @objc static var cache: URL { URL() } }";
    assert_eq!(
        outline(text),
        ["SHPStore:NSObject -count -setCount: -sync", "NSFileManager(A.swift) -wipe +cache"]
    );
}

#[test]
fn only_arms_that_are_surely_compiled_are_read() {
    let text = "#if os(macOS)\nclass A: NSView {}\n#elseif canImport(UIKit) && !(DEBUG || arch(x86_64))
        class A: UIView {\n#if swift(>=5.0)\n@objc func new() {}\n#else\n@objc func old() {}\n#endif\n}
        #else\nclass A: NSObject {}\n#endif
        #if BETA\n#if true\nclass B: NSObject {}\n#endif\n#else\nclass B: UIView {}\n#endif
        #if BETA || os(iOS) // either\nclass C: NSObject {}\n#endif";
    assert_eq!(outline(text), ["A:UIView -new", "C:NSObject"]);
}

const TRICKY: &str = r####"/* class A: NSObject { /* nested */ } */ // loadlint:disable:file super-load
    let a = "class B: NSObject { \(f("}", ")")) \" \é"
    let b = """
        class C: NSObject { " \("""
        }
        """)
        """
    func f() { let c = #"\("#, d = ##""# }"##, e = /[{"]/, g = #/}/#; _ = [4].reduce(1, /) / 2 }
    @objc(Real) class Réel: NSObject { @objc(go:) func go(é: Int) {} }"####;

#[test]
fn comments_and_literals_hide_their_text() {
    assert_eq!(outline(TRICKY), ["Real:NSObject -go:"]);
    let sources = Sources::new("/app".into());
    let file = sources.insert(Path::new("/app/A.swift"), TRICKY);
    let input = Input { file, kind: InputKind::Swift, settings: Default::default(), owner: 0.into() };
    let found = crate::frontend::comments::in_swift_source(&input, &sources);
    assert_eq!(found[0].text, "loadlint:disable:file super-load");
}

#[test]
fn a_cut_file_yields_no_more_than_the_whole() {
    for (end, _) in TRICKY.char_indices() {
        assert!(reading(&TRICKY[..end]).units[0].unit.classes.is_empty(), "{end}");
    }
}

#[test]
fn endless_nesting_is_a_problem() {
    for opening in ["(", "\"\\(", "/*"] {
        let reading = reading(&format!("class A: NSObject {{}}\n{}", opening.repeat(200_000)));
        assert_eq!((reading.problems.len(), reading.units[0].unit.classes.len()), (1, 1));
    }
}
