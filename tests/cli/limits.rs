//! Keeping to what a scheduler, a launcher or `ulimit` allows.

use crate::Desk;

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux is asked for its ulimits")]
fn the_default_threads_keep_within_what_a_scheduler_granted() {
    for variable in ["NSLOTS", "NCPUS", "LSB_DJOB_NUMPROC", "PBS_NUM_PPN"] {
        let ran = Desk::new().shell(&format!("{variable}=1 queens 8 --json"));
        let count: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(count["threads"], 1, "{variable}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux is asked for its ulimits")]
fn a_task_alone_on_its_node_has_the_nodes_memory() {
    let job = "export SLURM_STEP_TASKS_PER_NODE=64,1 SLURM_CPUS_ON_NODE=1 SLURM_MEM_PER_CPU=256";
    let on = |node| Desk::new().shell(&format!("{job}; SLURM_NODEID={node} queens 12 --plan 2"));
    assert_eq!(on(1).out, "14200\n");
    assert!(on(0).err.contains("--memory"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux is asked for its ulimits")]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "an emulator would count towards the limit")]
fn under_a_ulimit_a_count_finishes_or_names_the_limit() {
    let desk = Desk::new();
    for (count, total) in [
        ("17 --plan 2 -t 1", "95815104\n"),
        ("16 --plan 1 -t 8 --memory 4G", "14772512\n"),
        ("13 --engine backtrack -t 8 --checkpoint $RANDOM/ --time-limit 1h", "73712\n"),
    ] {
        for kind in ["-v", "-d"] {
            let finishes = [15_000, 60_000, 100_000, 250_000].map(|limit| {
                let ran = desk.shell(&format!("ulimit {kind} {limit}; queens {count}"));
                let is_refused = ran.code == 2 && ran.err.contains(&format!("has {limit}K; raise"));
                assert!(ran.out == total || is_refused, "{kind} {limit}, {count}: {ran:?}");
                !is_refused
            });
            assert!(finishes.is_sorted() && !finishes[0] && finishes[3], "{count}: {finishes:?}");
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux is asked for its ulimits")]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "an emulator would count towards the limit")]
fn the_budget_shrinks_to_fit_a_ulimit() {
    let desk = Desk::new();
    for memory in ["", "--memory 4G"] {
        let ran = desk.shell(&format!("ulimit -v 64000; queens 19 --plan 2 -t 1 {memory}"));
        assert_eq!(ran.out, "4968057848\n", "{ran:?}");
    }
    for size in [30, 32] {
        let ran = desk.shell(&format!("ulimit -v 64000; queens {size} -t 1"));
        assert!(ran.code == 2 && ran.err.contains("raise `ulimit -v`"), "{ran:?}");
    }
}
