//! Hints for the usual mistakes of a new user, where clap's own message would mislead.

use clap::Command;
use clap::error::{ContextKind, Error, ErrorKind};
use queens::{Board, Solution};

use super::failure::Failure;
use super::values;

/// Why `program` refused these arguments, if that is a known mistake.
pub(super) fn explain(program: &Command, words: &[String], error: &Error) -> Option<Failure> {
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let first = *words.first().filter(|_| error.use_stderr())?;
    let is_command = first == "help" || program.find_subcommand(first).is_some();
    let is_square = |word: &str| {
        Board::new(Board::MAX_SIZE).is_ok_and(|board| values::squares(word, &board).is_ok())
    };
    let is_parted = |words: &[&str]| matches!(words, ["--place" | "--block", one, other] if is_square(one) && is_square(other));
    let is_for_lists = |word: &&&str| {
        let flag = word.split('=').next();
        matches!(flag, Some("--format" | "-f" | "--limit" | "--step" | "--output" | "-o"))
    };

    let reason = if first.starts_with(char::is_alphabetic) && !is_command {
        let remedy = nearest_command(program, first)
            .map_or("try `queens 8` or `queens --help`".into(), |name| {
                format!("did you mean `queens {name}`?")
            });
        format!("'{first}' is neither a board size from 0 to 32 nor a command; {remedy}")
    } else if words.windows(3).any(is_parted) {
        "write squares with commas between them and no spaces, like b4,d5".into()
    } else if let ["check", size, file] = words[..]
        && values::size(size).is_ok()
        && values::size(file).is_err()
    {
        format!("check needs no size, since it reads that from the placements: queens check {file}")
    } else if let Some(size) = error.get(ContextKind::InvalidValue).map(ToString::to_string)
        && error.get(ContextKind::InvalidArg).is_some_and(|name| name.to_string() == "[N]")
        && values::whole_number(&size, Board::MAX_SIZE + 1..=Solution::MAX_SIZE).is_ok()
    {
        format!(
            "n must be a whole number from 0 to 32 here; for one solution of a larger board, use `queens solve {size}`"
        )
    } else if let Some(command) = error.get(ContextKind::InvalidArg).map(ToString::to_string)
        && error.kind() == ErrorKind::UnknownArgument
        && let Some(command) =
            command.strip_prefix("--").filter(|name| program.find_subcommand(name).is_some())
    {
        format!("{command} is a command, not an option, so it comes first: `queens {command}`")
    } else if first == "check" && words.len() > 2 && values::size(words[1]).is_ok() {
        format!(
            "check reads a file or standard input: echo {} | queens check",
            words[1..].join(" ")
        )
    } else {
        let flag = words.iter().find(is_for_lists).filter(|_| !is_command || first == "count")?;
        format!("a count does not take {flag}; to see the solutions, use `queens list`")
    };
    Some(Failure::Usage(reason))
}

/// Clap suggests a command only where the word could be nothing else, such as a board's size.
fn nearest_command(program: &Command, word: &str) -> Option<String> {
    let commands = Command::new("queens").subcommands(program.get_subcommands());
    let error = commands.try_get_matches_from(["queens", word]).err()?;
    let nearest_last = error.get(ContextKind::SuggestedSubcommand)?.to_string();
    nearest_last.rsplit(", ").next().map(str::to_owned)
}
