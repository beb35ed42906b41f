//! What the docs and the help show must work.

use std::path::Path;

use crate::Desk;

const COMMANDS: [&str; 14] = [
    "count",
    "list",
    "solve",
    "check",
    "estimate",
    "status",
    "merge",
    "drop",
    "audit",
    "bench",
    "compare",
    "stress",
    "completions",
    "man",
];

/// In a `console` block, a line that starts with `$` is run, and the lines below it are what it
/// prints, where `…` stands for anything. Long commands stand in `sh` blocks instead.
#[test]
#[cfg_attr(not(unix), ignore = "the examples in the docs are written for bash")]
fn the_commands_in_the_docs_print_what_is_shown() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in docs
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([root.join("README.md")])
    {
        let (desk, text) = (Desk::new(), std::fs::read_to_string(&page).unwrap());
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let printed = without_progress(&desk.shell(&format!("exec 2>&1; {command}")).out);
            assert!(
                matches(shown.trim_end(), printed.trim_end()),
                "{}: {command}\n{printed}",
                page.display()
            );
            commands += 1;
        }
    }
    assert!(commands > 10);
}

/// A slow machine prints lines of progress where a quick one has no time to.
fn without_progress(printed: &str) -> String {
    printed.split_inclusive('\n').filter(|line| !line.contains(" elapsed, ETA ")).collect()
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|text| {
        (0..=text.len()).filter_map(|skip| text.get(skip..)).any(|text| matches(rest, text))
    })
}

#[test]
fn every_command_has_examples_completions_and_a_manual_section() {
    let desk = Desk::new();
    let (completions, manual) = (desk.ok("completions bash"), desk.ok("man"));
    for command in COMMANDS {
        let help = desk.ok(&format!("{command} --help"));
        assert!(
            help.split_once("Examples:").unwrap().1.contains(&format!("queens {command}")),
            "{help}"
        );
        assert!(
            completions.contains(command)
                && manual.contains(&format!("QUEENS {}", command.to_uppercase()))
        );
    }
}

#[test]
fn slips_get_their_remedy() {
    let desk = Desk::new();
    desk.fails("8 --place b4, d5", 2, "no spaces, like b4,d5");
    desk.fails("list 8 --block b4 d5", 2, "no spaces, like b4,d5");
    desk.fails("8 --format board", 2, "use `queens list`");
    desk.fails("check 8 mine.txt", 2, "needs no size");
    desk.fails("100", 2, "`queens solve 100`");
    desk.fails("list 100 --limit 1", 2, "`queens solve 100`");
    desk.fails("8 --list", 2, "`queens list`");
    desk.fails("8 --place a1 --block a1", 2, "square a1 is both");
    assert!(desk.run("8 --place a1,b2").err.contains("the queens at b2 and a1 share"));
    desk.fails("check 2 4 1 3", 2, "echo 2 4 1 3 | queens check");
}

#[test]
fn a_commands_help_opens_with_its_summary() {
    let desk = Desk::new();
    let summaries = desk.ok("--help");
    for command in COMMANDS {
        let help = desk.ok(&format!("{command} -h"));
        let opening = help.chars().take_while(|&symbol| symbol != '\n').take(40);
        let line = format!("{command:11}  {}", String::from_iter(opening));
        assert!(summaries.contains(&line), "{line}");
    }
}
