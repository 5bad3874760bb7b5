//! Build plans, through `loadlint plan`.

mod dependency_errors;
mod frameworks;
mod lock;
mod mac_disk;
mod packages;
pub mod pbxproj;
mod podfile;
mod remote_packages;
mod selection;
mod surroundings;
mod swift_packages;
mod trees;
mod unseen;
mod xcode;
mod xcode_settings;
mod xcproj;

use serde_json::Value;

use crate::support::{Tree, json_in};

const PROJECT: &str = "App.xcodeproj/project.pbxproj";

/// A repository with `files`, and an empty file for each word of `empty`.
fn tree(empty: &str, files: &[(&str, &str)]) -> Tree {
    let tree = Tree::new(files);
    empty.split_whitespace().chain([".git/HEAD"]).for_each(|path| tree.write(path, ""));
    tree
}

fn category(name: &str) -> String {
    format!("@implementation NSDate ({name})\n- (int)sk_year {{ return sizeof(\"{name}\"); }}\n@end\n")
}

struct Plan(Value);

impl Plan {
    fn of(tree: &Tree, args: &[&str]) -> Self {
        Self::from_folder(tree, "", args)
    }

    fn from_folder(tree: &Tree, folder: &str, args: &[&str]) -> Self {
        Self(json_in(&tree.root().join(folder), &[&["plan"], args].concat()))
    }

    /// Each program as `name: files > library(files)`, with `.` for the name of the temporary folder.
    fn programs(&self) -> Vec<String> {
        let line = |program: &Value| {
            let name = text(&program["name"]);
            let name = if name.starts_with("loadlint") {
                name.find(' ').map_or(".".into(), |at| format!(".{}", &name[at..]))
            } else {
                name
            };
            let host = program["host"]
                .as_u64()
                .map(|host| format!(" in {}", text(&self.0["targets"][host as usize]["name"])));
            format!("{name}{}: {}", host.unwrap_or_default(), self.contents(&program["root"], 0))
        };
        items(&self.0["programs"]).map(line).collect()
    }

    fn contents(&self, index: &Value, depth: usize) -> String {
        let target = &self.0["targets"][index.as_u64().unwrap() as usize];
        let links = items(&target["links"]).filter(|_| depth < 3);
        let links = links
            .map(|link| format!("> {}({})", text(&link["name"]), self.contents(&link["target"], depth + 1)));
        items(&target["files"]).map(|file| text(&file["file"])).chain(links).collect::<Vec<_>>().join(" ")
    }

    fn target(&self, name: &str) -> &Value {
        items(&self.0["targets"]).find(|target| target["name"] == name).unwrap()
    }

    fn file(&self, path: &str) -> &Value {
        items(&self.0["targets"])
            .flat_map(|target| items(&target["files"]))
            .find(|it| it["file"] == path)
            .unwrap()
    }

    fn flags(&self, path: &str) -> String {
        let settings = &self.0["settings"][self.file(path)["settings"].as_u64().unwrap() as usize];
        items(&settings["flags"])
            .map(text)
            .filter(|flag| flag != "-fno-objc-arc")
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn problems(&self) -> Vec<String> {
        items(&self.0["problems"])
            .map(|it| format!("{}: {}", text(&it["file"]), text(&it["message"])))
            .collect()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}
