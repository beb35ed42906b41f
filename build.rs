//! Records what the program was built from, and how. Checkpoints and benchmark results name it.

use std::env::var;
use std::path::Path;
use std::process::Command;

/// All that the library and the command are built from.
const SOURCES: [&str; 4] = ["src", "build.rs", "Cargo.toml", "Cargo.lock"];

fn main() {
    let version =
        var("RUSTC").ok().and_then(|rustc| Command::new(rustc).arg("--version").output().ok());
    let compiler = version.and_then(|output| String::from_utf8(output.stdout).ok());
    println!(
        "cargo::rustc-env=QUEENS_COMPILER={}",
        compiler.as_deref().unwrap_or("unknown").trim()
    );

    let [target, profile, level, flags] =
        ["TARGET", "PROFILE", "OPT_LEVEL", "CARGO_ENCODED_RUSTFLAGS"]
            .map(|name| var(name).unwrap_or_default());
    // A flag that hides the builder's folders names them itself.
    let flags =
        Vec::from_iter(flags.split('\u{1f}').filter(|flag| !flag.starts_with("--remap-path")));
    let build = format!("{target} {profile} opt-level={level} {}", flags.join(" "));
    println!("cargo::rustc-env=QUEENS_BUILD={}", build.trim());
    println!("cargo::rerun-if-changed=build.rs");

    let commit = commit().map_or(String::new(), |commit| format!(" ({commit})"));
    println!("cargo::rustc-env=QUEENS_VERSION={}{commit}", env!("CARGO_PKG_VERSION"));
}

/// `None` unless the crate is itself a git checkout: a copy inside another project has no commit.
/// If a source file differs from the commit, it ends in `-changed`.
fn commit() -> Option<String> {
    let git = |arguments: &[&str]| {
        let output = Command::new("git")
            .args(arguments)
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
    };
    Path::new(".git").exists().then_some(())?;
    for file in
        ["HEAD", "logs/HEAD"].iter().filter_map(|name| git(&["rev-parse", "--git-path", name]))
    {
        if Path::new(&file).exists() {
            println!("cargo::rerun-if-changed={file}");
        }
    }
    SOURCES.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    let changes =
        git(&[&["--no-optional-locks", "status", "--porcelain", "--"], &SOURCES[..]].concat())?;
    let mark = if changes.is_empty() { "" } else { "-changed" };
    Some(git(&["rev-parse", "--short=7", "HEAD"])? + mark)
}
