//! Replacing a file so that a crash leaves the old one or the new one, never part of either.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A hidden file beside its target, which vanishes unless committed.
pub(crate) struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// Links are followed, so that they stay links. The file keeps its permissions.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        let mut builder = tempfile::Builder::new();
        // As for any new file, the umask decides. A temporary file would be private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder.prefix(".queens-").tempfile_in(folder_of(&target));
        // The draft's own name would only puzzle.
        let draft = draft.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        })?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { draft, target })
    }

    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    pub fn commit(self) -> io::Result<File> {
        self.file().sync_all()?;
        // Unlike `persist`, the standard library's rename replaces an open file on Windows too.
        let (file, draft) = self.draft.keep()?;
        fs::rename(&draft, &self.target).inspect_err(|_| _ = fs::remove_file(&draft))?;
        // At worst, a power cut brings the old file back.
        let _ = sync_folder_of(&self.target);
        Ok(file)
    }
}

/// Makes a file's name durable. Some file systems cannot, and Windows has no way to ask.
pub(crate) fn sync_folder_of(path: &Path) -> io::Result<()> {
    if cfg!(windows) { Ok(()) } else { File::open(folder_of(path))?.sync_all() }
}

pub(crate) fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of links"))
}
