//! Writes small Xcode projects.

use std::fmt::Write;

#[derive(Default)]
pub struct Project {
    objects: String,
    count: usize,
    targets: Vec<String>,
    children: Vec<String>,
    settings: String,
    xcconfig: String,
}

/// A target. In `links`, a name with a `/` is a file, and any other is another target's product.
#[derive(Clone, Copy, Default)]
pub struct Target<'a> {
    pub name: &'a str,
    pub kind: &'a str,
    /// Each may be followed by `|` and fields of its build file.
    pub sources: &'a [&'a str],
    pub links: &'a [&'a str],
    pub packages: &'a [&'a str],
    pub settings: &'a str,
    pub xcconfig: &'a str,
    pub fields: &'a str,
}

pub fn target<'a>(name: &'a str, kind: &'a str, sources: &'a [&'a str]) -> Target<'a> {
    Target { name, kind, sources, ..Target::default() }
}

pub fn app<'a>(sources: &'a [&'a str]) -> Target<'a> {
    target("App", "application", sources)
}

pub fn project(targets: &[Target<'_>]) -> String {
    Project::default().finish(targets)
}

impl Project {
    pub fn with_settings(xcconfig: &str, settings: &str) -> Self {
        Self { xcconfig: xcconfig.to_owned(), settings: settings.to_owned(), ..Self::default() }
    }

    pub fn object(&mut self, fields: &str) -> String {
        self.count += 1;
        let id = format!("{:024}", self.count);
        writeln!(self.objects, "\t\t{id} /* object */ = {{{fields}}};").unwrap();
        id
    }

    pub fn file(&mut self, path: &str) -> String {
        let id =
            self.object(&format!("isa = PBXFileReference; path = \"{path}\"; sourceTree = \"<group>\";"));
        self.children.push(id.clone());
        id
    }

    pub fn finish(mut self, targets: &[Target<'_>]) -> String {
        targets.iter().for_each(|target| self.add(target));
        let group = self.object(&format!("isa = PBXGroup; children = ({});", self.children.join(", ")));
        let list = self.configurations(&self.xcconfig.clone(), &self.settings.clone());
        let targets = self.targets.join(", ");
        let root =
            self.object(&format!("isa = PBXProject; mainGroup = {group}; targets = ({targets}); {list}"));
        format!("// !$*UTF8*$!\n{{\n\tobjects = {{\n{}\t}};\n\trootObject = {root};\n}}\n", self.objects)
    }

    fn add(&mut self, target: &Target<'_>) {
        let sources = target.sources.iter().map(|source| {
            let (path, fields) = source.split_once('|').unwrap_or((source, ""));
            format!("fileRef = {}; {fields}", self.file(path))
        });
        let sources = sources.collect();
        let mut links = Vec::new();
        for link in target.links {
            let product =
                format!("isa = PBXFileReference; path = \"{link}\"; sourceTree = BUILT_PRODUCTS_DIR;");
            links.push(format!(
                "fileRef = {};",
                if link.contains('/') { self.file(link) } else { self.object(&product) }
            ));
        }
        for name in target.packages {
            let product =
                self.object(&format!("isa = XCSwiftPackageProductDependency; productName = {name};"));
            links.push(format!("productRef = {product};"));
        }
        let phases = [self.phase("Sources", sources), self.phase("Frameworks", links)].join(", ");
        let list = self.configurations(target.xcconfig, target.settings);
        let Target { name, kind, fields, .. } = target;
        let id = name.replace(' ', "_");
        writeln!(
            self.objects,
            "\t\t{id} = {{isa = PBXNativeTarget; name = \"{name}\"; buildPhases = ({phases}); {list} \
             productType = \"com.apple.product-type.{kind}\"; {fields}}};"
        )
        .unwrap();
        self.targets.push(id);
    }

    fn phase(&mut self, kind: &str, files: Vec<String>) -> String {
        let files: String =
            files.iter().map(|it| self.object(&format!("isa = PBXBuildFile; {it}")) + ",\n").collect();
        self.object(&format!("isa = PBX{kind}BuildPhase; files = (\n{files});"))
    }

    fn configurations(&mut self, xcconfig: &str, settings: &str) -> String {
        let base = if xcconfig.is_empty() {
            String::new()
        } else {
            format!("baseConfigurationReference = {};", self.file(xcconfig))
        };
        let ids = ["Debug", "Release"].map(|name| {
            self.object(&format!(
                "isa = XCBuildConfiguration; name = {name}; {base} buildSettings = {{{settings}}};"
            ))
        });
        let list =
            self.object(&format!("isa = XCConfigurationList; buildConfigurations = ({});", ids.join(", ")));
        format!("buildConfigurationList = {list};")
    }
}
