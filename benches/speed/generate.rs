//! Programs of any size, each in a temporary folder.

use tempfile::TempDir;

type Generator = fn(usize) -> TempDir;

/// What time must grow linearly with, and the largest size that is measured.
pub const SERIES: [(&str, usize, Generator); 10] = [
    ("classes like an app's", 100_000, app),
    ("classes of seven lines", 100_000, classes),
    ("categories on one class", 20_000, categories),
    ("roots that share helpers", 10_000, roots),
    ("roots that hand on a global", 10_000, globals),
    ("targets that share files", 500, targets),
    ("test bundles of one app", 300, plain_bundles),
    ("test bundles with a +load", 300, loading_bundles),
    ("headers in the prefix header", 10_000, prefix_header),
    ("headers in an umbrella header", 10_000, umbrella_header),
];

/// Every tree has one, which is empty in all but one series.
pub const PREFIX_HEADER: &str = "App.pch";
const PER_FILE: usize = 10;
const LOAD: &str = "+ (void)load {}\n";

fn tree(files: impl IntoIterator<Item = (String, String)>) -> TempDir {
    let folder = tempfile::Builder::new().prefix("loadlint").tempdir().unwrap();
    std::fs::write(folder.path().join(PREFIX_HEADER), "").unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// `count` items, a few to a file.
fn packed(folder: &str, count: usize, item: impl Fn(usize) -> String) -> Vec<(String, String)> {
    let file =
        |first: usize| (format!("{folder}/F{first}.m"), (first..first + PER_FILE).map(&item).collect());
    (0..count).step_by(PER_FILE).map(file).collect()
}

fn interface(index: usize) -> String {
    let superclass = if index < 10 { "NSObject".to_owned() } else { format!("Class{}", index / 10) };
    format!(
        "@interface Class{index} : {superclass}\n@property (copy) NSString *name{index};\n- (void)refresh;\n@end\n"
    )
}

fn implementation(index: usize) -> String {
    let load = if index.is_multiple_of(20) { "+ (void)load { [[self new] refresh]; }\n" } else { "" };
    format!("@implementation Class{index}\n{load}- (void)refresh {{ self.name{index} = nil; }}\n@end\n")
}

/// Files of about the size, and with about the imports, of a real app's.
pub fn app(count: usize) -> TempDir {
    tree(app_files(count))
}

/// The same files in an Xcode project, with a test bundle that has launch code.
pub fn whole_app(count: usize) -> TempDir {
    xcode_app(app_files(count).collect(), 1, LOAD)
}

/// The files are made one at a time, since a program that the benchmark starts inherits its peak memory.
fn app_files(count: usize) -> impl Iterator<Item = (String, String)> {
    let method = |index: usize| {
        let step = "    // Keep the cache and the view in step.\n    if ([item isKindOfClass:[NSString class]]) {\n        \
                    [self.cache setObject:item forKey:@\"key\"];\n    }\n";
        format!("- (void)update{index}:(id)item animated:(BOOL)animated {{\n{}}}\n\n", step.repeat(3))
    };
    let methods: String = (0..10).map(method).collect();
    let class = move |index: usize| {
        let licence = "// This file is part of an app that exists to be measured.\n".repeat(12);
        let import = |other: usize| format!("#import \"Class{other}.h\"\n");
        let imports: String = (1..6).map(|step| import(index * step * 7 % count)).collect();
        let header =
            format!("{licence}#import <Foundation/Foundation.h>\n{}{}", import(index / 10), interface(index));
        let body = implementation(index).replace("@end", &format!("{methods}@end"));
        let stem = format!("Module{}/Class{index}", index / 30);
        [
            (format!("{stem}.h"), header),
            (format!("{stem}.m"), format!("{licence}{}{imports}{body}", import(index))),
        ]
    };
    (0..count).flat_map(class)
}

fn classes(count: usize) -> TempDir {
    tree(packed("App", count, |index| interface(index) + &implementation(index)))
}

fn categories(count: usize) -> TempDir {
    let category = |index| {
        format!(
            "@interface NSString (K{index})\n@property int shop{index};\n@end\n@implementation NSString (K{index})\n\
         + (void)load {{ [NSString new].shop{index}; }}\n- (int)shop{index} {{}}\n- (void)shopShared {{}}\n@end\n"
        )
    };
    tree(packed("App", count, category))
}

fn root(index: usize, code: &str) -> String {
    format!(
        "@interface Root{index} : NSObject\n@end\n@implementation Root{index}\n+ (void)load {{ {code} }}\n@end\n"
    )
}

/// The helpers are a tree that also grows. Each root enters it at the top and at a place of its own.
fn roots(count: usize) -> TempDir {
    let helper = |index: usize| {
        format!(
            "void helper{index}(void) {{ helper{}(); helper{}(); pause_briefly(); }}\n",
            2 * index + 1,
            2 * index + 2
        )
    };
    let hazard = vec![("Pause.m".to_owned(), "void pause_briefly(void) { usleep(1); }\n".to_owned())];
    let root = |index| root(index, &format!("helper0(); helper{index}();"));
    tree([packed("Helpers", count, helper), packed("Roots", count, root), hazard].concat())
}

fn globals(count: usize) -> TempDir {
    let root =
        |index| format!("int value{index};\n") + &root(index, &format!("value{index} = value{};", index + 1));
    tree(packed("Roots", count, root))
}

fn targets(count: usize) -> TempDir {
    let image = |index| {
        format!(
            "[[image]]\nname = \"App{index}\"\nkind = \"executable\"\nsources = [\"Shared/*.m\", \"Main{index}.m\"]\n"
        )
    };
    let mut files = packed("Shared", 500, |index| interface(index) + &implementation(index));
    files.extend(
        (0..count).map(|index| (format!("Main{index}.m"), "int main(void) { return 0; }\n".to_owned())),
    );
    files.push(("loadlint.toml".to_owned(), (0..count).map(image).collect()));
    tree(files)
}

fn plain_bundles(count: usize) -> TempDir {
    test_bundles(count, "")
}

/// These cannot share their host's launch, so each is simulated with it.
fn loading_bundles(count: usize) -> TempDir {
    test_bundles(count, LOAD)
}

fn test_bundles(count: usize, methods: &str) -> TempDir {
    xcode_app(packed("App", 9_000, |index| interface(index) + &implementation(index)), count, methods)
}

/// An Xcode project with an app of `files`, and test bundles that each hold one class with `methods`.
fn xcode_app(mut files: Vec<(String, String)>, bundles: usize, methods: &str) -> TempDir {
    const HOSTED: &str = r#"TEST_HOST = "$(BUILT_PRODUCTS_DIR)/App.app/App";"#;
    let mut objects = xcode_target("App", "application", "app", &files, "");
    let mut names = vec!["App".to_owned()];
    for name in (0..bundles).map(|index| format!("Tests{index}")) {
        let text = format!("@interface {name} : XCTestCase\n@end\n@implementation {name}\n{methods}@end\n");
        let source = [(format!("Tests/{name}.m"), text)];
        objects += &xcode_target(&name, "bundle.unit-test", "xctest", &source, HOSTED);
        files.extend(source);
        names.push(name);
    }
    let project = format!(
        "{{objects = {{\n{objects}Main = {{isa = PBXGroup; children = ();}};\n\
         Root = {{isa = PBXProject; mainGroup = Main; targets = ({});}};\n}}; rootObject = Root;}}\n",
        names.join(", ")
    );
    files.push(("App.xcodeproj/project.pbxproj".to_owned(), project));
    tree(files)
}

/// The objects of one target in `project.pbxproj`. The target's id is its name.
fn xcode_target(
    name: &str,
    kind: &str,
    extension: &str,
    sources: &[(String, String)],
    settings: &str,
) -> String {
    let file = |(index, (path, _)): (usize, &(String, String))| {
        format!(
            "{name}_ref{index} = {{isa = PBXFileReference; path = \"{path}\"; sourceTree = SOURCE_ROOT;}};\n\
             {name}_file{index} = {{isa = PBXBuildFile; fileRef = {name}_ref{index};}};\n"
        )
    };
    let sources: Vec<_> = sources.iter().filter(|(path, _)| path.ends_with(".m")).collect();
    let files: String = sources.iter().copied().enumerate().map(file).collect();
    let ids: String = (0..sources.len()).map(|index| format!("{name}_file{index},")).collect();
    format!(
        "{files}{name}_sources = {{isa = PBXSourcesBuildPhase; files = ({ids});}};\n\
         {name}_product = {{isa = PBXFileReference; path = {name}.{extension}; sourceTree = BUILT_PRODUCTS_DIR;}};\n\
         {name}_release = {{isa = XCBuildConfiguration; name = Release; buildSettings = {{{settings}}};}};\n\
         {name}_list = {{isa = XCConfigurationList; buildConfigurations = ({name}_release);}};\n\
         {name} = {{isa = PBXNativeTarget; name = {name}; productType = \"com.apple.product-type.{kind}\";\n\
         productReference = {name}_product; buildConfigurationList = {name}_list; buildPhases = ({name}_sources);}};\n"
    )
}

fn prefix_header(count: usize) -> TempDir {
    imported_together(count, PREFIX_HEADER, |_| String::new())
}

fn umbrella_header(count: usize) -> TempDir {
    imported_together(count, "App/All.h", |index| format!("#import \"Class{index}.h\"\n#import \"All.h\"\n"))
}

/// Classes whose headers the file `importer` all imports. Each source starts with its `imports`.
fn imported_together(count: usize, importer: &str, imports: fn(usize) -> String) -> TempDir {
    let header = |index| format!("#define FEATURE_{index} 1\n{}", interface(index));
    let class = |index| {
        [
            (format!("App/Class{index}.h"), header(index)),
            (format!("App/Class{index}.m"), imports(index) + &implementation(index)),
        ]
    };
    let all = (0..count).map(|index| format!("#import \"Class{index}.h\"\n")).collect();

    tree((0..count).flat_map(class).chain([(importer.to_owned(), all)]))
}
