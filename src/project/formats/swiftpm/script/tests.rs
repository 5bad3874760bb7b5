//! Manifests against the package that they build.

use std::path::Path;

use super::{Call, Literal, Refusal, evaluate};

/// The value of `expression` after `code`, with `?` for what is unknown.
fn value(code: &str, expression: &str) -> String {
    let package =
        evaluate(&format!("{code}\nlet package = Package(value: {expression})"), Path::new("/kit")).unwrap();
    package.get("value").map_or_else(|| "nil".to_owned(), written)
}

/// The targets of a manifest.
fn targets(manifest: &str) -> String {
    written(evaluate(manifest, Path::new("/kit")).unwrap().get("targets").unwrap())
}

fn written(literal: &Literal) -> String {
    let join = |items: Vec<String>| items.join(" ");
    match literal {
        Literal::Text(text) => text.clone(),
        Literal::List(items) => format!("[{}]", join(items.iter().map(written).collect())),
        Literal::Call(Call { name, arguments }) if arguments.is_empty() => format!(".{name}"),
        Literal::Call(Call { name, arguments }) => {
            format!("{name}({})", join(arguments.iter().map(|(_, value)| written(value)).collect()))
        }
        Literal::Unknown => "?".to_owned(),
    }
}

#[test]
fn expressions_are_evaluated() {
    let code = r#"let root: String = "Src" /* "x /* ) */ */; let version = Version("14.2.0")
        let pair: (url: String, range: Range<Version>) = (url: "u", "1.0.0" ..< "2.0.0")
        let names = ["A", "B"]"#;
    for (expression, expected) in [
        (r#""\(root)/" + "A""#, "Src/A"),
        (r##"#"\(a) \#(root)"#"##, r"\(a) Src"),
        (r#""@\"\(version)\" \(String(version.minor))""#, "@\"14.2.0\" 2"),
        ("pair.url", "u"),
        (r#"names.filter { !["A"].contains($0) }.map { name in "\(name).m" }"#, "[B.m]"),
        (r#"names.flatMap { [$0, $0.lowercased()] } as [String] + [String]()"#, "[A a B b]"),
        (r#"names.count > 1 && !names.isEmpty ? names.first! : nil ?? "x""#, "A"),
        (r#"["A": "1"].map { key, value in .define(key, to: value) }"#, "[define(A 1)]"),
        (r#"[Target.target(name: "A", path: nil)].map(\.name)"#, "[A]"),
        ("Context.packageDirectory", "/kit"),
        (
            r#"URL(fileURLWithPath: #filePath).deletingLastPathComponent().appendingPathComponent("a").path"#,
            "/kit/a",
        ),
        (r#"["/", "/kit/none"].filter { FileManager.default.fileExists(atPath: $0) }"#, "[/]"),
        ("names + listFiles()", "[A B ?]"),
    ] {
        assert_eq!(value(code, expression), expected, "{expression}");
    }
}

#[test]
fn the_environment_is_empty_and_the_machine_is_a_mac_with_the_newest_swift() {
    let code = r#"func flag(_ name: String) -> Bool { getenv(name).map { String(cString: $0) == "1" } ?? false }
        var found: [String] = []
        if flag("A") { found.append("getenv") }
        if Context.environment["B"] != nil { found += ["context"] } else { found += ["unset"] }
        if let path = ProcessInfo.processInfo.environment["C"], path != "" { found.append(path) }
        #if os(Linux) || swift(<5.9)
        found.append("linux")
        #elseif compiler(>=6.1) && canImport(Darwin)
        found.append(contentsOf: [
            #if CUSTOM
            "custom",
            #endif
            "mac"])
        #endif"#;
    assert_eq!(value(code, "found"), "[unset mac]");
}

#[test]
fn functions_may_follow_the_package() {
    let manifest = r#"let name = "Kit"
        let package = Package(targets: all())
        func all() -> [Target] {
            let name = "shadow"
            let binary: Target = { guard name.isEmpty else { return .binaryTarget(name: "Bin") }; fatalError() }()
            return [library(), library("Extra", uses: "A", "B"), binary]
        }
        func library(_ suffix: String = "", uses: String...) -> Target { .target(name: name + suffix, dependencies: uses) }"#;
    assert_eq!(targets(manifest), "[target(Kit []) target(KitExtra [A B]) binaryTarget(Bin)]");
}

#[test]
fn the_package_may_be_changed_afterwards() {
    let manifest = r#"let package = Package(targets: [.target(name: "A"), .target(name: "Old"), .testTarget(name: "T")])
        package.targets.removeAll(where: { $0.name == "Old" })
        for name in ["B", "C"] where name != "C" { package.targets += [.target(name: name)] }
        for target in package.targets {
            guard target.type != .test else { continue }
            target.cSettings = (target.cSettings ?? []) + [.define("X")]
        }
        package.targets.first { $0.name == "B" }?.dependencies.append("A")
        package.targets[1].path = "Checks""#;
    assert_eq!(targets(manifest), "[target(A [define(X)]) testTarget(T Checks) target(B [define(X)] [A])]");
}

#[test]
fn a_manifest_may_declare_types_and_extensions() {
    let manifest = r#"enum Module: String, CaseIterable {
            case core = "Core", ui
            var uses: [Target.Dependency] { switch self { case .core: [] default: [.core] } }
        }
        struct Feature { let name: String; var folder = "Features"
            func target() -> Target { .target(name: name, path: "\(folder)/\(name)") } }
        extension Target.Dependency { static let core: Self = .product(name: "Core") }
        extension Target {
            static var core: Target { .binaryTarget(name: "Bin") }
            static func target(_ module: Module) -> Target { .target(name: module.rawValue, dependencies: module.uses) }
        }
        let package = Package(targets: Module.allCases.map { .target($0) } + [.core, Feature(name: "Cart").target()])"#;
    assert_eq!(
        targets(manifest),
        "[target(Core []) target(ui [product(Core)]) binaryTarget(Bin) target(Cart Features/Cart)]"
    );
}

#[test]
fn a_static_member_is_that_of_the_expected_type() {
    let manifest = r#"let package = Package(targets: [.core, .Binary.core])
        extension String { static let core = "Core"; enum Binary { static let core = "CoreKit" } }
        extension Target.Dependency { enum Binary { static let core = byName(name: .Binary.core) } }
        enum Origin { case local, remote; init() { self = getenv("LOCAL") == nil ? .remote : .local } }
        extension Target {
            static let origin = Origin()
            static func binaryTarget(name: String, sum: String) -> Target {
                origin == .local ? .binaryTarget(name: name, path: "local") : .binaryTarget(name: name, url: sum)
            }
            static let core = target(name: .core, dependencies: [.Binary.core])
            enum Binary { static let core = binaryTarget(name: .Binary.core, sum: "1") }
        }"#;
    assert_eq!(targets(manifest), "[target(Core [byName(CoreKit)]) binaryTarget(CoreKit 1)]");
}

#[test]
fn an_unknown_condition_loses_only_what_it_may_change() {
    let code = r#"var (list, kept, name) = (["a"], "k", "x")
        if Date() > deadline { list.append("b") } else { name = "y" }
        func pick() -> String { guard probe() else { return "one" }; return "two" }
        var grown = ["g"]; grow(&grown)
        var each = ["e"]; listFiles().forEach { each.append($0) }"#;
    assert_eq!(value(code, "[list, kept, name, pick(), grown, each]"), "[[a ?] k ? ? [g ?] [e ?]]");
}

#[test]
fn runaway_manifests_are_refused() {
    for (manifest, refusal) in [
        (format!("var a = \"x\"\n{}", "a = a + a\n".repeat(60)), Refusal::TooMuchWork),
        ("[".repeat(1000) + &"]".repeat(1000), Refusal::TooDeep),
        (format!("let a = {}0", "b ? 1 : ".repeat(1000)), Refusal::TooDeep),
        (format!("let package = Package(targets: [{}])", ".a,".repeat(5000)), Refusal::TooLarge),
        (format!("var a = [:]\n{}", "a[1] = 1\n".repeat(20_000)), Refusal::TooMuchWork),
        ("[".repeat(200_000), Refusal::Unclosed),
        ("func f() { f() }\nf()".to_owned(), Refusal::TooRecursive),
        ("let package = Package()\npackage.targets = [package]".to_owned(), Refusal::TooRecursive),
    ] {
        assert_eq!(evaluate(&manifest, Path::new("/")), Err(refusal), "{manifest:.40}");
    }
}
