//! What holds for every file that loadlint writes: it replaces only its own kind, and keeps links and permissions.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::shop::{CALENDAR, shop};

/// Each command that writes a file, and a word that the file then holds.
const WRITERS: [(&[&str], &str); 2] = [(&["report", "-o"], "<html"), (&["--write-baseline"], "accepted")];

#[test]
fn a_file_of_another_kind_is_left_alone() {
    let tree = shop();
    tree.write("package.json", r#"{"version": 1}"#);
    tree.write("Folder/notes.txt", "notes");
    symlink("Calendar.m", tree.root().join("link.html")).unwrap();
    for (command, _) in WRITERS {
        for name in ["Calendar.m", "link.html", "package.json", "Folder"] {
            tree.run(&[command, &[name]].concat()).expect_error(&[name]);
        }
    }
    assert_eq!(tree.read("Calendar.m"), CALENDAR);
    assert_eq!(tree.read("package.json"), r#"{"version": 1}"#);
}

#[test]
fn a_link_stays_a_link_even_before_its_file_exists() {
    for (command, word) in WRITERS {
        let tree = shop();
        fs::create_dir(tree.root().join("ci")).unwrap();
        symlink("ci/real", tree.root().join("link")).unwrap();
        for _ in 0..2 {
            tree.run(&[command, &["link"]].concat()).expect_status(0);
            assert!(tree.root().join("link").is_symlink() && tree.read("ci/real").contains(word));
        }
    }
}

#[test]
fn a_file_is_replaced_in_one_step_and_keeps_its_permissions() {
    for (command, word) in WRITERS {
        let tree = shop();
        let path = tree.root().join("out/file");
        tree.write("out/file", "");
        fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
        let reader = fs::File::open(&path).unwrap();
        tree.run(&[command, &["out/file"]].concat()).expect_status(0);

        assert!(tree.read("out/file").contains(word));
        assert_eq!(reader.metadata().unwrap().len(), 0, "an open reader must keep the old contents");
        assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(tree.root().join("out")).unwrap().count(), 1);
    }
}

#[test]
fn a_report_can_go_to_standard_output() {
    assert!(shop().run(&["report", "-o", "/dev/stdout"]).expect_status(0).stdout.contains("<html"));
}
