//! What stops a run before there is a plan.

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("{path} does not exist")]
    #[diagnostic(help("name a folder, a source file, a project or a binary"))]
    MissingPath { path: String },

    #[error("{path} cannot be read: {cause}")]
    Unreadable { path: String, cause: String },

    #[error("nothing to read in {paths}: {cause}")]
    #[diagnostic(help(
        "loadlint reads .m, .mm, .c, .cc, .cpp and .swift files, `clang -rewrite-objc` output and Mach-O binaries"
    ))]
    NothingToRead { paths: String, cause: String },

    #[error("there is no target named `{name}`")]
    #[diagnostic(help("the targets are: {}", known.join(", ")))]
    UnknownTarget { name: String, known: Vec<String> },

    #[error("no project has a configuration named `{name}`")]
    #[diagnostic(help("the configurations are: {}", if known.is_empty() { "none".to_owned() } else { known.join(", ") }))]
    UnknownConfiguration { name: String, known: Vec<String> },

    #[error("{config}: image `{image}` has the invalid pattern `{pattern}`: {cause}")]
    BadPattern { config: String, image: String, pattern: String, cause: String },

    #[error("the link map {path} {cause}")]
    #[diagnostic(help("make one with the linker's `-map FILE`, or with LD_GENERATE_MAP_FILE=YES in Xcode"))]
    BadLinkMap { path: String, cause: String },
}
