//! Why a binary cannot be read. Each message continues a sentence that starts with the file's name.

use crate::source::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("is not a Mach-O file or a static archive")]
    NotMachO,
    #[error("is a Git LFS pointer, not the binary itself; run `git lfs pull`")]
    LfsPointer,
    #[error("is LLVM bitcode, which has no Objective-C metadata until it is linked; build it without LTO")]
    Bitcode,
    #[error("holds only 32-bit code; loadlint reads arm64 and x86_64")]
    ThirtyTwoBit,
    #[error("is built for a processor other than arm64 and x86_64")]
    OtherProcessor,
    #[error("has no {wanted} slice; pass `--arch {other}` to read the one that it has")]
    NoSlice { wanted: String, other: String },
    #[error("is encrypted, as App Store downloads are; use the build that was uploaded")]
    Encrypted,
    #[error("holds debug symbols only; use the binary that they describe")]
    DebugSymbols,
    #[error("is a Mach-O file, but not an object, an executable, a dylib or a bundle")]
    OtherFileType,
    #[error("comes from the dyld shared cache, and its pointers lead into the rest of the cache")]
    FromSharedCache,
    #[error("is arm64e code without chained fixups, as built for iOS 13 and earlier, which is not supported")]
    ThreadedBinds,
    #[error("is a thin archive, which only names its members; pass the object files")]
    ThinArchive,
    #[error("has more members than the limit of {0}")]
    TooManyMembers(usize),
    #[error("is truncated: the file ends inside {0}")]
    Truncated(&'static str),
    #[error("is corrupt: {0}")]
    Corrupt(String),
    #[error("has no binary in it")]
    NoBinary,
    #[error("has an Info.plist that {0}")]
    InfoPlist(String),
    #[error("has no library for {wanted}, only for {found}; choose with `--platform` and `--arch`")]
    NoLibrary { wanted: String, found: String },
    #[error("loads {0}, which is not in the app, so its launch work is not counted")]
    NotEmbedded(String),
    #[error("is truncated, corrupt or not a zip archive: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error("has no app in its Payload folder")]
    NoPayload,
    #[error("unpacks to more than the limit of {0}")]
    UnpacksTooLarge(String),
}

impl Error {
    pub fn corrupt(what: impl Into<String>) -> Self {
        Self::Corrupt(what.into())
    }
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}
