//! Trees without a project.

use super::{Plan, tree};

const MAIN: &str = "int\nmain (int argc, char **argv) { return 0; }\n";

#[test]
fn a_plain_tree_is_one_program_in_bytewise_order() {
    let plan = Plan::of(
        &tree("b.m Z.m ios/i.m Pods/Kit/b.m Tools/t.m", &[("App/main.m", MAIN), ("x.m", "// int main()")]),
        &[],
    );
    assert_eq!(plan.programs(), [".: App/main.m Pods/Kit/b.m Tools/t.m Z.m b.m ios/i.m x.m"]);
    assert_eq!([&plan.0["programs"][0]["basis"], &plan.file("Pods/Kit/b.m")["owner"]], ["inferred", "Kit"]);
}

#[test]
fn tests_and_examples_stand_apart() {
    let tree = tree("Src/a.m Src/aTests.m KitTests/t.m Examples/One/e.m Examples/Two/e.m", &[]);
    assert_eq!(
        Plan::of(&tree, &[]).programs(),
        [
            ".: Src/a.m",
            ". (tests): Src/aTests.m",
            "Examples/One: Examples/One/e.m",
            "Examples/Two: Examples/Two/e.m",
            "KitTests: KitTests/t.m"
        ]
    );
    assert_eq!(Plan::of(&tree, &["--no-project"]).programs().len(), 1);
}

#[test]
fn a_sample_app_keeps_its_pods() {
    assert_eq!(
        Plan::of(&tree("SampleApp/a.m Pods/Kit/k.m", &[]), &[]).programs(),
        ["SampleApp: Pods/Kit/k.m SampleApp/a.m"]
    );
}

#[test]
fn each_main_function_makes_a_program() {
    let mains = ["Shop/Boot/main.m", "Admin/Start.m", "bin/one.m", "bin/two.m"].map(|path| (path, MAIN));
    assert_eq!(
        Plan::of(&tree("Shop/s.m Shared/k.m", &mains), &[]).programs(),
        [
            "Admin: Admin/Start.m Shared/k.m",
            "Shop: Shared/k.m Shop/Boot/main.m Shop/s.m",
            "one: bin/one.m",
            "two: bin/two.m"
        ]
    );
}

#[test]
fn platforms_are_never_paired() {
    assert_eq!(
        Plan::of(&tree("ios/View.m macos/View.m Core/c.m", &[]), &[]).programs(),
        [". (ios): Core/c.m ios/View.m", ". (macos): Core/c.m macos/View.m"]
    );
    assert_eq!(
        Plan::of(&tree("View.m View.macos.m", &[]), &[]).programs(),
        [". (ios): View.m", ". (macos): View.macos.m"]
    );
}

#[test]
fn copies_of_a_folder_are_alternatives_unless_they_are_dependencies() {
    let files = |one: &str, other: &str| {
        ["a", "b", "c", "d"].map(|name| format!("{one}/{name}.m {other}/{name}.m ")).concat()
    };
    assert_eq!(Plan::of(&tree(&files("v1/src", "v2/src"), &[]), &[]).programs().len(), 2);
    assert_eq!(Plan::of(&tree(&files("Pods/A", "Pods/B"), &[]), &[]).programs().len(), 1);
}

#[test]
fn rewriter_output_is_not_paired_with_its_source() {
    let plan = Plan::of(&tree("a.m b.m b.cpp", &[("a.cpp", "#ifndef __OBJC2__\n#define __OBJC2__\n")]), &[]);
    assert_eq!(plan.programs(), [".: a.m b.cpp b.m", ". (rewritten): a.cpp"]);
}

#[test]
fn a_binary_joins_sources_only_if_it_is_named() {
    let tree = tree("src/a.m src/a.o Sdk/libAds.a", &[]);
    assert_eq!(Plan::of(&tree, &[]).programs(), [".: src/a.m", "libAds: Sdk/libAds.a"]);
    assert_eq!(
        Plan::of(&tree, &["src", "Sdk/libAds.a"]).programs(),
        ["src+libAds: src/a.m > libAds(Sdk/libAds.a)"]
    );
}

#[test]
fn a_shared_object_counts_only_if_it_is_mach_o() {
    let tree = tree("", &[("linux.so", "\x7fELF")]);
    tree.write("darwin.so", b"\xcf\xfa\xed\xfe");
    tree.write("build/Release/libOut.a", "");
    assert_eq!(Plan::of(&tree, &[]).programs(), ["darwin: darwin.so"]);
}

#[test]
fn a_named_header_does_not_hide_its_neighbours() {
    let files = [
        ("a.m", "#import \"b.h\"\nDEFINE(A)\n"),
        ("b.h", "#define DEFINE(name) @implementation name @end\n"),
    ];
    assert_eq!(tree("a.h", &files).json(&["model", "a.m", "a.h"])["classes"][0]["name"], "A");
}
