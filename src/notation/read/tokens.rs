//! The pieces of a line: numbers, squares, symbols, words and punctuation.

use std::collections::BTreeSet;

use super::LEAST;

#[derive(Clone, Copy, Debug, PartialEq, Eq, logos::Logos)]
#[logos(subpattern number = r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")]
#[logos(subpattern rank = r"[0-9♛♕QqKkRrBbNnPp*#.]+")]
#[logos(skip r"[\s,;|&]")]
pub(super) enum Token {
    /// Even in emphasis, or inside a type's name, as in "int64(2)".
    #[regex(r"(\*\*)?(?&number)(!|\*\*)?|[a-zA-Z][a-zA-Z0-9.]*\((?&number)\)", priority = 9)]
    #[regex("(?i-u)true|false", priority = 9)]
    Number,
    #[regex(r"[Qq♛♕]?[a-zA-Z]([1-9]|1[0-9]|2[0-6])\.?", priority = 8)]
    Square,
    #[regex(r"(?&rank)(/(?&rank)){3,}( [wb] [-KQkq]+ [-a-h1-8]+( [0-9]+ [0-9]+)?)?", priority = 8)]
    #[regex(r"[Q1-3]+/[Q1-3]+/[Q1-3]+|(1Q|Q1|2)/(1Q|Q1)", priority = 7)]
    Fen,
    /// Numbers in one word, as in "1-2", "x_1_2" or "x1=". They are read as if in brackets.
    #[regex(r"[0-9]+[-/][0-9]+|[a-zA-Z]+((_[0-9]+)+|[0-9]+ ?=)|[QqXx][0-9]+:", priority = 7)]
    Subscripts,
    /// Columns or squares that are joined oddly or mistyped, like "a1b2c3d4" or "123l".
    #[regex(r"([-a-zA-Z]*[1-9][-a-zA-Z]+){3,}[0-9]|[1-9]{3,}[A-Zlo][1-9]*", priority = 6)]
    #[regex(r"[1-9]+[A-Zlo][1-9]{2,}|[0-9](-[0-9]){3,}", priority = 5)]
    Garbled,
    /// Words for all their looks: a time, the start of a remark, and a name of one letter.
    #[regex(r"[0-9]+:[0-9]+:[0-9.,]+|(#|//|%) [a-zA-Z]{2,}|[a-zA-Z]( *[:=]|\[\])", priority = 2)]
    #[regex(r"[0-9]+\.[0-9]+[a-z%]+|[0-9]+[mun]s", priority = 2)]
    Word,
    /// A word, or the symbols of a drawing.
    #[regex(r"[^\s,;|&:=→()\[\]{}<>]+", priority = 1)]
    Text,
    #[regex(r"[(\[{<]")]
    Open,
    #[regex(r"[)\]}>]")]
    Close,
    /// What ties a name to its value.
    #[regex("[:=→]|->|=>|<-")]
    Tie,
}

/// A number's value, if it is whole to a solver's tolerance. A negative one is on no board.
pub(super) fn whole_number(text: &str) -> Option<u32> {
    let truth = ["false", "true"].iter().position(|truth| text.eq_ignore_ascii_case(truth));
    let digits = text.rsplit('(').next()?.trim_matches(['*', '!', ')']);
    let value: f64 = digits.parse().ok().or(truth.map(|bit| bit as f64))?;
    let whole = if value < -0.5 { u32::MAX } else { value.round() as u32 };
    ((value - value.round()).abs() < 1e-5).then_some(whole)
}

/// Tells symbols from a word: they have few different letters, and no digits but 0 and 1.
pub(super) fn are_symbols(text: &str) -> bool {
    let mut letters = Vec::from_iter(text.chars().filter(|symbol| symbol.is_alphabetic()));
    let most = if text.chars().count() > 3 && !text.contains(['0', '1']) { 2 } else { 1 };
    letters.sort_unstable();
    letters.dedup();
    letters.len() <= most && !text.contains(|symbol| matches!(symbol, '2'..='9'))
}

/// The file, from 0, and rank, from 1, of a square like "b4" or "Qb4".
pub(super) fn algebraic_square(word: &str) -> Option<(usize, usize)> {
    let (letters, rank) = word.split_at(word.find(|symbol: char| symbol.is_ascii_digit())?);
    let (&[file] | &[b'Q' | b'q', file]) = letters.as_bytes() else { return None };
    let file = file.is_ascii_alphabetic().then(|| usize::from(file.to_ascii_lowercase() - b'a'));
    file.zip(rank.parse().ok())
}

/// Whether text could name squares in a notation of its own, like "1b 2d 3a 4c", "r1c2 r2c4 …" or
/// "bdac". That takes several words of one pattern, which do more than count up as headings do.
pub(super) fn could_name_squares(text: &str) -> bool {
    let words = Vec::from_iter(
        text.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty()),
    );
    let is_shuffled_alphabet = |word: &&str| {
        let letters = BTreeSet::from_iter(word.bytes().map(|byte| byte.wrapping_sub(b'a')));
        word.len() > LEAST
            && letters.len() + 1 >= word.len()
            && !word.bytes().is_sorted()
            && letters.last().is_some_and(|&last| usize::from(last) < word.len())
    };
    let coordinates = Vec::from_iter(words.iter().map(|word| coordinates(word)));
    let is_list = |fragment: &[Vec<u32>]| {
        let step = |two: &[Vec<u32>]| {
            (two[0].iter().zip(&two[1]))
                .map(|(&one, &next)| one.abs_diff(next))
                .fold(0, u32::saturating_add)
        };
        fragment.len() >= LEAST
            && fragment.windows(2).any(|two| step(two) > 1 && two[1] != fragment[0])
    };
    words.iter().any(is_shuffled_alphabet)
        || coordinates.chunk_by(|one, next| one.len() == next.len()).any(is_list)
}

/// The numbers and lone letters of a word that has a letter. A bare number is some other rule's
/// business.
fn coordinates(word: &str) -> Vec<u32> {
    let parts = word.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let value = |part: &[u8]| match part {
        &[letter] if letter.is_ascii_alphabetic() => Some(letter.into()),
        digits => str::from_utf8(digits).ok()?.parse().ok(),
    };
    let has_letter = word.contains(char::is_alphabetic);
    parts.filter(|_| has_letter).map(value).collect::<Option<_>>().unwrap_or_default()
}
