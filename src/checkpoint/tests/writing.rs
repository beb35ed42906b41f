//! What happens to a file while it is being written.

#![cfg(unix)]

use super::*;

/// A store with three units saved and a run begun, in a folder inside the one returned.
fn under_way() -> (tempfile::TempDir, Store, u32) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("inner/file");
    fs::create_dir(folder.path().join("inner")).unwrap();
    let header = header(8, Engine::Backtrack, None);
    count(&path, &header, "a", 0..3);
    let mut store = open(&path, &header);
    let run = store.begin(by("b")).unwrap();
    (folder, store, run)
}

#[test]
fn work_that_is_removed_or_cut_is_written_again() {
    let losses: [fn(&Path); 5] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::remove_dir_all(path.parent().unwrap()).unwrap(),
        |path| fs::write(path, "").unwrap(),
        |path| fs::File::options().write(true).open(path).unwrap().set_len(400).unwrap(),
        |path| {
            fs::copy(path, path.with_extension("copy")).unwrap();
            fs::rename(path.with_extension("copy"), path).unwrap();
        },
    ];
    for lose in losses {
        let (_folder, mut store, run) = under_way();
        lose(store.path());
        store.save(run, &[Finished { units: 7..8, subtotal: 1 }], 1.0).unwrap();
        let found = Ledger::open(store.path(), Reading::Strict).unwrap().ledger.unwrap();
        assert_eq!((found.done.len(), &found), (4, &store.ledger));
    }
}

#[test]
fn what_takes_the_files_place_is_left_alone() {
    for is_removed_first in [false, true] {
        let (_folder, mut store, run) = under_way();
        if is_removed_first {
            fs::remove_file(store.path()).unwrap();
        }
        fs::write(store.path(), "another").unwrap();
        assert_eq!(store.save(run, &[], 1.0).unwrap_err().problem, Problem::Replaced);
        assert_eq!(fs::read(store.path()).unwrap(), b"another");
    }
}

/// As where locks do not reach from one node to another.
#[test]
fn a_second_writer_is_noticed_and_nothing_is_damaged() {
    let (folder, mut store, run) = under_way();
    let copy = folder.path().join("copy");
    fs::copy(store.path(), &copy).unwrap();
    count(&copy, &store.ledger.header, "c", 3..5);
    let theirs = fs::read(copy).unwrap();
    fs::write(store.path(), &theirs).unwrap();
    let saved = store.save(run, &[Finished { units: 3..4, subtotal: 0 }], 1.0);
    assert_eq!(saved.unwrap_err().problem, Problem::InUse);
    assert_eq!(fs::read(store.path()).unwrap(), theirs);
}
