//! Replacing a file so that a crash leaves the old one or the new one, never part of either.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file's next contents. They go to a hidden draft beside it, which vanishes unless committed, so
/// a crash leaves the old file or the new one.
#[derive(Debug)]
pub struct Replacement {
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

    /// The draft, to write to.
    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    /// Puts the draft in the file's place, and returns it.
    pub fn commit(self) -> io::Result<File> {
        sync(self.file())?;
        // Unlike `persist`, the standard library's rename replaces an open file on Windows too.
        let (file, draft) = self.draft.keep()?;
        fs::rename(&draft, &self.target).inspect_err(|_| _ = fs::remove_file(&draft))?;
        // At worst, a power cut brings the old file back.
        let _ = sync_folder_of(&self.target);
        Ok(file)
    }
}

/// Waits until what was written is on the disk, as far as the file system offers that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_data();
    // On macOS that asks the drive itself to flush, which a network share cannot pass on.
    #[cfg(unix)]
    let synced = strongest_offered(synced, || Ok(rustix::fs::fsync(file)?));
    synced
}

#[cfg(unix)]
fn strongest_offered(
    strong: io::Result<()>,
    weak: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    use rustix::io::Errno;
    let is_not_offered = |error: &io::Error| {
        let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::INVAL, Errno::NOTTY];
        Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
    };
    match strong {
        Err(error) if is_not_offered(&error) => {
            weak().or_else(|error| if is_not_offered(&error) { Ok(()) } else { Err(error) })
        }
        outcome => outcome,
    }
}

/// Makes a file's name durable. Some file systems cannot, and Windows has no way to ask.
pub(crate) fn sync_folder_of(path: &Path) -> io::Result<()> {
    if cfg!(windows) { Ok(()) } else { sync(&File::open(folder_of(path))?) }
}

pub(crate) fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of links"))
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_sync_that_is_not_offered_is_no_failure_but_a_failed_one_is() {
        let fails = |errno: Errno| Err(io::Error::from(errno));
        assert!(strongest_offered(fails(Errno::NOTSUP), || Ok(())).is_ok());
        assert!(strongest_offered(fails(Errno::NOTSUP), || fails(Errno::INVAL)).is_ok());
        assert!(strongest_offered(fails(Errno::NOTSUP), || fails(Errno::NOSPC)).is_err());
        assert!(strongest_offered(fails(Errno::IO), || Ok(())).is_err());
    }
}
