//! The reader against the fixtures in `testdata/macho`, whose README says how each was made.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::read_path;
use crate::frontend::{Reading, References};
use crate::model::{Arch, CompileSettings, Linkage, LinkedImage, Members, NonLazy, Platform, Types, Unit};
use crate::source::Sources;

const DYLIBS: [&str; 4] = ["Kit", "Kit-arm64e", "Kit-opcodes", "Kit-relocations"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/macho").join(name)
}

fn bytes_of(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

fn read_as(path: &Path, platform: Platform, arch: Arch) -> Reading {
    read_path(
        path,
        &CompileSettings { platform, arch, ..CompileSettings::default() },
        &Sources::new("/".into()),
    )
}

fn read(path: &Path) -> Reading {
    read_as(path, Platform::Ios, Arch::Arm64)
}

fn only_unit(name: &str) -> Unit {
    let mut reading = read(&fixture(name));
    assert_eq!((reading.units.len(), &reading.problems[..]), (1, &[][..]), "{name}");
    reading.units.remove(0).unit
}

fn linked(unit: &Unit) -> &LinkedImage {
    let Linkage::Linked(image) = &unit.linkage else { panic!("not linked") };
    image
}

fn methods(members: &Members) -> Vec<String> {
    let origin =
        |category: &Option<_>| category.as_ref().map(|name| format!(" from {name}")).unwrap_or_default();
    let labels = members.methods.iter();
    labels
        .map(|method| format!("{}{}{}", method.side.sign(), method.selector, origin(&method.folded_from)))
        .collect()
}

/// A folder with these files.
fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn only_problem(name: &str, bytes: &[u8]) -> String {
    let mut reading = read(&folder(&[(name, bytes)]).path().join(name));
    assert_eq!(reading.problems.len(), 1);
    reading.problems.remove(0).message
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn patched(name: &str, pattern: &[u8], offset: usize, value: &[u8]) -> Vec<u8> {
    let mut bytes = bytes_of(name);
    let at = memchr::memmem::find(&bytes, pattern).unwrap() + offset;
    bytes[at..at + value.len()].copy_from_slice(value);
    bytes
}

#[test]
fn every_pointer_format_gives_the_merged_lists() {
    for name in DYLIBS {
        let unit = only_unit(name);
        let ([store, cart], [sale]) = (&unit.classes[..], &unit.categories[..]) else { panic!("{name}") };
        let totals: Vec<_> =
            methods(&store.members).into_iter().filter(|label| label.contains("total")).collect();
        assert_eq!(totals, ["-total from Tax", "-total from Sale", "-total"], "{name}");
        assert_eq!(methods(&store.members)[0], "+load from Sale", "{name}");
        assert_eq!(
            (store.superclass.as_deref(), cart.superclass.as_deref()),
            (Some("NSObject"), Some("Store"))
        );
        assert_eq!(
            (store.members.nonlazy, cart.members.nonlazy),
            (Some(NonLazy::Load), Some(NonLazy::Attribute))
        );
        assert_eq!(
            (sale.class.as_str(), sale.name.as_str(), sale.members.nonlazy),
            ("NSObject", "Sale", None)
        );
        let prices: Vec<_> =
            methods(&sale.members).into_iter().filter(|label| label.contains("price")).collect();
        assert_eq!(prices, ["-price from Tax", "-price"], "{name}");
        assert_eq!(unit.initializers[0].name, "kit_start", "{name}");
        assert_eq!((linked(&unit).name.as_str(), &linked(&unit).nonlazy_classes[..]), ("Kit", &[0, 1][..]));
    }
}

#[test]
fn a_stripped_image_keeps_its_duplicates() {
    let unit = only_unit("Kit-stripped");
    let totals: Vec<_> =
        methods(&unit.classes[0].members).into_iter().filter(|it| it.contains("total")).collect();
    assert_eq!(totals, ["-total from ?", "-total from ?", "-total"]);
    assert_eq!(unit.initializers[0].name, "Kit initializer 1");
}

#[test]
fn an_object_has_properties_ivars_and_types() {
    let unit = only_unit("Store-arm64e.o");
    let store = &unit.classes[0];
    assert_eq!(methods(&store.members), ["-name", "-total", "-owner", "-setOwner:", "-isOpen"]);
    assert_eq!(store.members.methods[1].types, Types::Encoded("i16@0:8".into()));
    assert_eq!(store.members.protocols, ["Named"]);
    let properties = store.members.properties.iter();
    let accessors: Vec<_> =
        properties.map(|it| (&*it.getter, it.setter.as_deref(), it.type_name.as_deref())).collect();
    assert_eq!(accessors, [("owner", Some("setOwner:"), Some("NSObject")), ("isOpen", None, None)]);
    assert!(
        store.ivars.iter().any(|ivar| ivar.name == "_owner" && ivar.type_name.as_deref() == Some("NSObject"))
    );
    assert_eq!(unit.initializers[0].name, "kit_start");
}

#[test]
fn archive_members_list_what_they_give_and_need() {
    for arch in [Arch::Arm64, Arch::X86_64] {
        let reading = read_as(&fixture("libKit.a"), Platform::Ios, arch);
        let [store, sale, _] = &reading.units[..] else { panic!() };
        assert!(matches!(&sale.unit.linkage, Linkage::Member(name) if name == "Sale.o"));
        assert_eq!(store.unit.functions.iter().map(|it| &it.name).collect::<Vec<_>>(), ["kit_version"]);
        assert_eq!(store.unit.globals.iter().map(|it| &it.variable.name).collect::<Vec<_>>(), ["kit_count"]);
        let References::Listed(needs) = &sale.references else { panic!() };
        assert_eq!(needs, &["NSObject", "Store", "kit_version"]);
        let from_protocol =
            sale.unit.categories[1].members.methods.iter().map(|method| method.is_from_protocol);
        assert_eq!(from_protocol.collect::<Vec<_>>(), [true, false]);
    }
}

#[test]
fn signed_pointers_are_followed() {
    for unit in ["Signed.o", "Signed.dylib"].map(only_unit) {
        let class = &unit.classes[0];
        assert_eq!((class.name.as_str(), class.superclass.as_deref()), ("Signed", Some("NSObject")));
    }
}

#[test]
fn swift_classes_and_stub_categories() {
    let unit = only_unit("Swift.o");
    let (model, extra) = (&unit.classes[0], &unit.categories[0]);
    assert_eq!((model.name.as_str(), model.superclass.as_deref()), ("_TtC3Kit5Model", Some("_TtC3Kit4Base")));
    assert!(model.swift.is_some_and(|swift| swift.has_metadata_initializer));
    assert_eq!(methods(&model.members), ["-run"]);
    assert_eq!((extra.class.as_str(), extra.members.nonlazy), ("_TtC3Kit4Lazy", Some(NonLazy::Load)));
    assert_eq!(only_unit("Kit").classes[0].swift, None);
}

#[test]
fn an_app_is_its_executable_and_the_frameworks_that_it_loads() {
    let (app, kit) = (bytes_of("App"), bytes_of("Kit"));
    let files: [(&str, &[u8]); 5] = [
        ("Payload/Shop.app/Info.plist", b"{ CFBundleExecutable = Main; }"),
        ("Payload/Shop.app/Main", &app),
        ("Payload/Shop.app/Frameworks/Kit.framework/Kit", &kit),
        ("Payload/Shop.app/Frameworks/Unused.framework/Unused", b"never read"),
        ("Payload/Shop.app/Extensions/A.appex/Frameworks/Kit.framework/Kit", b"never read"),
    ];
    let (unpacked, packed) = (folder(&files), folder(&[("Shop.ipa", &zipped(&files))]));
    for path in [unpacked.path().join("Payload/Shop.app"), packed.path().join("Shop.ipa")] {
        let reading = read(&path);
        let images: Vec<_> = reading.units.iter().map(|it| linked(&it.unit)).collect();
        assert_eq!(reading.problems, []);
        assert_eq!(
            images.iter().map(|it| (&*it.name, it.is_executable)).collect::<Vec<_>>(),
            [("Main", true), ("Kit", false)]
        );
        assert_eq!(images[0].loads, ["Kit", "libSystem.B.dylib"]);
    }
    let missing = only_problem("Shop.ipa", &zipped(&files[..2]));
    assert!(missing.starts_with("loads @rpath/Kit.framework/Kit, which is not in the app"), "{missing}");
}

#[test]
fn the_platform_picks_the_library_of_an_xcframework() {
    let library = |id: &str, path: &str, platform: &str, rest: &str| {
        format!(
            "{{ LibraryIdentifier = \"{id}\"; LibraryPath = \"{path}\"; SupportedPlatform = {platform}; {rest} }}"
        )
    };
    let both = "SupportedArchitectures = (arm64, \"x86_64\");";
    let libraries = [
        library("simulator", "libKit.a", "ios", &format!("{both} SupportedPlatformVariant = simulator;")),
        library("device", "Kit.framework", "ios", "SupportedArchitectures = (arm64);"),
        library("..", "Kit.xcframework", "tvos", both),
    ];
    let plist = format!("{{ AvailableLibraries = ({}); }}", libraries.join(","));
    let root = folder(&[
        ("Kit.xcframework/Info.plist", plist.as_bytes()),
        ("Kit.xcframework/simulator/libKit.a", &bytes_of("libKit.a")),
        ("Kit.xcframework/device/Kit.framework/Versions/A/Kit", &bytes_of("Kit")),
    ]);
    let read = |platform, arch| read_as(&root.path().join("Kit.xcframework"), platform, arch);
    assert_eq!(read(Platform::Ios, Arch::Arm64).units.len(), 1);
    assert_eq!(read(Platform::Ios, Arch::X86_64).units.len(), 3);
    assert!(
        read(Platform::Macos, Arch::Arm64).problems[0]
            .message
            .starts_with("has no library for macos on arm64")
    );
    assert!(read(Platform::Tvos, Arch::Arm64).problems[0].message.contains("outside the xcframework"));
}

#[test]
fn each_bad_kind_names_its_cause() {
    let (kit, archive) = (bytes_of("Kit"), bytes_of("libKit.a"));
    let encryption_command = [0x2c, 0, 0, 0, 24, 0, 0, 0];
    let arm64_slice = [1, 0, 0, 0x0c];
    let method_list = [24, 0, 0, 0, 6, 0, 0, 0];
    let bomb = zipped(&[("Payload/A.app/A", &vec![0; 17 << 20])]);
    let cases: [(&str, &[u8], &str); 14] = [
        ("App", &patched("App", &encryption_command, 16, &[1]), "is encrypted"),
        ("A.o", b"BC\xc0\xde\x35\x14", "is LLVM bitcode"),
        ("A.o", &patched("Kit", b"\xcf\xfa", 0, &[0xce]), "only 32-bit code"),
        ("A.a", &patched("libKit.a", &arm64_slice, 0, &[0]), "has no arm64 slice; pass `--arch x86_64`"),
        (
            "A.a",
            &patched("libKit.a", b"\xcf\xfa\xed\xfe\x0c", 0, b"BC\xc0\xde"),
            "member Store.o that is LLVM bitcode",
        ),
        ("A.a", &archive[..archive.len() - 100], "is truncated"),
        ("A.dylib", &kit[..kit.len() / 2], "is truncated"),
        ("A.dylib", b"", "is truncated"),
        (
            "A.o",
            &patched("Store-arm64e.o", &method_list, 4, &[0xff; 4]),
            "is corrupt: a list of 4294967295 entries",
        ),
        ("A.a", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("A.o", b"\x7fELF\x02\x01", "is not a Mach-O file"),
        ("A.ipa", b"PK\x03\x04", "not a zip archive"),
        ("A.ipa", &zipped(&[("A.app/A", &kit)]), "no app in its Payload folder"),
        ("A.ipa", &bomb, "unpacks to more than the limit"),
    ];
    for (name, bytes, cause) in cases {
        let message = only_problem(name, bytes);
        assert!(message.contains(cause), "{message:?} lacks {cause:?}");
    }
}

#[test]
fn an_endless_bind_is_refused() {
    let mut bytes = bytes_of("Kit-opcodes");
    let command = memchr::memmem::find(&bytes, &[0x22, 0, 0, 0x80, 48, 0, 0, 0]).unwrap();
    let binds = u32::from_le_bytes(*bytes[command + 16..].first_chunk().unwrap()) as usize;
    // Library, symbol, type and segment; then bind 2^35 times.
    let opcodes = b"\x11\x40a\0\x51\x71\0\xc0\xff\xff\xff\xff\x7f\0";
    bytes[binds..binds + opcodes.len()].copy_from_slice(opcodes);
    assert!(only_problem("A.dylib", &bytes).contains("far more data than it holds"));
}
