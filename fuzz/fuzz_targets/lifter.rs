//! The lifter, on the machine code of a valid dylib.
//! The lifter. The input replaces the code of a dylib, whose methods, blocks, strings and stubs stay as they are.
#![no_main]

use std::sync::LazyLock;

use loadlint_fuzz::{Corpus, Folder, fuzz_target};

const DYLIB: &[u8] = include_bytes!("../../testdata/machine-code/All.dylib");
/// The dylib's `__text` section.
const CODE: &[u8] = include_bytes!("../seeds/lifter/code");

static FOLDER: LazyLock<Folder> = LazyLock::new(|| Folder::new(&[]));
static CODE_OFFSET: LazyLock<usize> = LazyLock::new(|| {
    DYLIB.windows(CODE.len()).position(|bytes| bytes == CODE).expect("the seed is the dylib's code")
});

fuzz_target!(|input: &[u8]| -> Corpus {
    let (mut dylib, length) = (DYLIB.to_vec(), input.len().min(CODE.len()));
    dylib[*CODE_OFFSET..][..length].copy_from_slice(&input[..length]);
    FOLDER.analyze(&["All.dylib"], &dylib)
});
