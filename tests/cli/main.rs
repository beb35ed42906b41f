//! The `queens` command, run as a user would run it.

mod bench;
mod check;
mod checkpoint;
mod compare;
mod count;
mod evidence;
mod exploring;
mod faults;
mod histories;
mod interruption;
mod limits;
mod list;
mod manual;
mod plans;
mod portability;
mod recovery;
mod resources;
mod rows;
mod second_opinion;
mod shards;
mod stress;
mod symmetric;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// An empty folder to run commands in.
struct Desk(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    out: String,
    err: String,
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// The words that start the program. Under emulation, `QUEENS_RUNNER` names the emulator.
fn program() -> Vec<String> {
    let runner = std::env::var("QUEENS_RUNNER").unwrap_or_default();
    runner.split_whitespace().chain([env!("CARGO_BIN_EXE_queens")]).map(String::from).collect()
}

fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        code: output.status.code().unwrap_or(-1),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }

    fn prepare(&self, words: Vec<String>) -> Command {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.0);
        for (name, _) in std::env::vars_os() {
            if ["RAYON_", "SLURM_", "OMPI_", "PMI_", "MALLOC_", "NSLOTS", "NCPUS", "PBS_", "LSB_"]
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
            {
                command.env_remove(name);
            }
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn command(&self, arguments: &str) -> Command {
        self.prepare([program(), shlex::split(arguments).unwrap()].concat())
    }

    fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut pipe, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // The program may refuse its input before the end.
            scope.spawn(move || pipe.write_all(input).ok());
            finish(child)
        })
    }

    fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// Runs a shell script, in which `queens` is the program.
    fn shell(&self, script: &str) -> Ran {
        self.shell_through("", script)
    }

    /// The same, but the files' permissions bind the program even if the tests run as root.
    fn shell_as_user(&self, script: &str) -> Ran {
        let is_root = self.shell("id -u").out.trim() == "0";
        let prefix = "setpriv --bounding-set=-dac_override,-dac_read_search";
        self.shell_through(if is_root { prefix } else { "" }, script)
    }

    fn shell_through(&self, prefix: &str, script: &str) -> Ran {
        let program = shlex::try_join(program().iter().map(String::as_str)).unwrap();
        let script = format!("queens() {{ {prefix} {program} \"$@\"; }}\n{script}");
        finish(self.prepare(["bash", "-ec", &script].map(String::from).into()).spawn().unwrap())
    }

    /// The output of a command that must succeed.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "queens {arguments}: {ran:?}");
        ran.out
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(arguments)).unwrap()
    }

    /// The command must exit so, print no result, and say `reason`.
    #[track_caller]
    fn fails(&self, arguments: &str, code: i32, reason: &str) {
        let ran = self.run(arguments);
        assert!(
            ran.code == code && ran.out.is_empty() && ran.err.contains(reason),
            "queens {arguments}: {ran:?}"
        );
    }
}
