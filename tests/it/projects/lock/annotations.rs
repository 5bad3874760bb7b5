//! Where the formats for CI put a finding between the app and a dependency.

use super::installed;

#[test]
fn a_finding_is_placed_on_the_side_of_the_app() {
    let tree = installed();
    tree.write("App/App.m", "@implementation NSString (App)\n- (id)toURL { return @\"app\"; }\n@end\n");
    tree.write("Pods/Kit/Kit.m", "");
    let output = |format| tree.run(&["--format", format]).expect_status(1).stdout;
    assert!(output("github").starts_with("::error file=App/App.m,line=2,"), "{}", output("github"));
    assert!(output("xcode").lines().next().unwrap().contains("App/App.m:2:1: error"));
    assert!(output("checkstyle").contains("<file name=\"App/App.m\">\n    <error line=\"2\""));

    let is_collision = |key: &'static str| move |it: &&serde_json::Value| it[key] == "category-collision";
    let parsed = |format| serde_json::from_str::<serde_json::Value>(&output(format)).unwrap();
    let (json, gitlab, sarif) = (parsed("json"), parsed("gitlab"), parsed("sarif"));
    let in_json = json["findings"].as_array().unwrap().iter().find(is_collision("rule")).unwrap();
    let in_gitlab = gitlab.as_array().unwrap().iter().find(is_collision("check_name")).unwrap();
    let in_sarif =
        sarif["runs"][0]["results"].as_array().unwrap().iter().find(is_collision("ruleId")).unwrap();
    assert_eq!(in_json["file"], "Pods/Ads/Ads.m");
    assert_eq!(in_gitlab["location"]["path"], "App/App.m");
    assert_eq!(in_gitlab["fingerprint"], in_json["fingerprint"]);
    assert_eq!(in_sarif["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "App/App.m");
}

#[test]
fn a_finding_is_placed_on_the_focused_file() {
    let tree = installed();
    for file in ["App/App.m", "Pods/Ads/Ads.m", "Pods/Kit/Kit.m"] {
        let output = tree.run(&["--focus", file, "--format", "github"]).expect_status(1).stdout;
        let mut errors = output.lines().filter(|line| line.starts_with("::error"));
        assert!(errors.all(|line| line.starts_with(&format!("::error file={file},"))), "{output}");
        let findings = tree.findings(&["--focus", file]);
        let mut errors = findings.iter().filter(|finding| finding.starts_with("error"));
        assert!(errors.all(|finding| finding.contains(file)), "{findings:?}");
    }
}
