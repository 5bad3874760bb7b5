//! Git checkouts, as far as the files on disk show them.

use std::path::Path;

use crate::source::read_text;

/// The root of the innermost checkout that holds a folder.
pub fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// Whether `git worktree add` made a folder inside another checkout, whose files it then repeats.
pub fn is_nested_worktree(folder: &Path) -> bool {
    // A worktree's `.git` is a file that names `…/worktrees/NAME`. A submodule's names `…/modules/NAME`.
    let pointer = read_text(&folder.join(".git")).unwrap_or_default();
    let git_folder = pointer.strip_prefix("gitdir:").map(|path| Path::new(path.trim()));
    git_folder.and_then(Path::parent).is_some_and(|parent| parent.ends_with("worktrees"))
        && folder.parent().and_then(repository_of).is_some()
}
