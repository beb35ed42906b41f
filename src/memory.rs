//! How much memory this process may count on.

use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Assumed where the system will not say.
const UNKNOWN: u64 = 4 << 30;

/// Half of the machine's memory, or of its cgroup's limit if that is less.
pub(crate) fn default_budget() -> u64 {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(System::new_with_specifics(ram).total_memory()).filter(|&bytes| bytes > 0);
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = cgroup_limit(Path::new("/sys/fs/cgroup"), &groups);
    machine.into_iter().chain(limit).min().unwrap_or(UNKNOWN) / 2
}

/// What a count takes at most unless it is offered more. Beyond it, speed grows slowly.
pub(crate) fn enough(threads: usize) -> u64 {
    3_900_000_000 + threads as u64 * (24 << 20)
}

/// The tightest limit on the process's cgroup or one above it, where Slurm and systemd put theirs.
fn cgroup_limit(root: &Path, groups: &str) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (folder, file) = match controllers {
            "" => ("", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| {
            std::fs::read_to_string(root.join(folder).join(group).join(file))
                .ok()?
                .trim()
                .parse()
                .ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn finds_the_tightest_limit_in_either_cgroup_version() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/memory.max", "1000\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
            ("memory/job/memory.limit_in_bytes", "500\n"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        assert_eq!(cgroup_limit(root.path(), "0::/job/step\n"), Some(1000));
        assert_eq!(cgroup_limit(root.path(), "5:cpu:/other\n4:memory:/job\n"), Some(500));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }
}
