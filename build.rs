//! Records how the program was built, since benchmark results depend on it.

use std::env::var;
use std::process::Command;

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
    let build = format!("{target} {profile} opt-level={level} {}", flags.replace('\u{1f}', " "));
    println!("cargo::rustc-env=QUEENS_BUILD={}", build.trim());
    println!("cargo::rerun-if-changed=build.rs");
}
