//! From bytes to placements, a line at a time.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::fragments::Fragments;
use super::tables::Tables;
use super::{Cause, LEAST, ParseError, Parsed, Place, Placement, Skipped};

const MAX_LINE: usize = 200_000_000;

/// The placements in a text. It ends after its first error, and a text without any is an error.
pub struct Placements<R> {
    text: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    state: State,
    outcome: Option<Parsed<()>>,
}

#[derive(Default)]
struct State {
    lines: usize,
    /// The lines since a bracket opened, which are read as one, and the number of the first.
    wrapped: Option<(String, usize)>,
    skipped: Option<Skipped>,
    /// Whether some bytes were not UTF-8.
    has_strays: bool,
    fragments: Fragments,
    tables: Tables,
    /// Whether the text is too long to be a board of under four rows.
    is_long: bool,
}

impl<R: Read> Placements<R> {
    pub(super) fn new(source: R, findings: super::findings::Findings) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        let mut state = State::default();
        state.tables.findings = findings;
        Self { text: BufReader::new(text), state, outcome: None }
    }

    /// The lines of mere text so far. A placement that is badly mistyped may be among them.
    pub fn skipped(&self) -> Option<Skipped> {
        self.state.skipped
    }

    /// Reads as far as a line feed. Returns nothing until the text has ended.
    fn advance(&mut self) -> Parsed<Option<()>> {
        let (place, mut bytes) = (Place { line: self.state.lines + 1, column: 1 }, Vec::new());
        let read = self.text.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut bytes);
        if read.or_else(|error| place.refuse(Cause::Io(error.to_string())))? == 0 {
            return self.state.finish().map(Some);
        } else if bytes.contains(&0) {
            return place.malformed("this is not text; save it as UTF-8, or as UTF-16 with a BOM");
        }
        place.limit(bytes.len(), MAX_LINE, "bytes in a line")?;
        // Each stray byte is a symbol of its own. Were they all one, blocks could pass for empty
        // squares.
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            self.state.has_strays |= !chunk.invalid().is_empty();
            text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
        }
        let mut lines = text.lines().flat_map(|line| line.split('\r'));
        lines.try_for_each(|line| self.state.add_line(plain(line))).map(|()| None)
    }
}

impl<R: Read> Iterator for Placements<R> {
    type Item = Result<Placement, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.state.tables.findings.found.is_empty() && self.outcome.is_none() {
            self.outcome = self.advance().or_else(|error| match error.cause() {
                Cause::Unaccounted | Cause::Malformed(_) if self.state.has_strays => {
                    let place = Place { line: error.line(), column: error.column() };
                    place.malformed(format!("this text is not UTF-8, so its symbols may be misread; save it as UTF-8. As it stands, {}", error.cause()))
                }
                _ => Err(error),
            }).transpose();
        }
        let found = self.state.tables.findings.found.pop_front();
        found.map(Ok).or_else(|| self.outcome.replace(Ok(()))?.err().map(Err))
    }
}

impl State {
    fn add_line(&mut self, text: String) -> Parsed<()> {
        self.lines += 1;
        if let Some((outer, line)) = self.wrapped.take_if(|_| text.contains(['[', '{'])) {
            self.read(&outer, line)?;
        }
        let is_open = text.rmatches(['[', '{', ']', '}']).next().map(|last| "[{".contains(last));
        let is_open = is_open.unwrap_or(self.wrapped.is_some());
        let (text, line) = match self.wrapped.take() {
            Some((before, line)) => (before + " " + text.trim_start(), line),
            None => (text, self.lines),
        };
        Place { line, column: 1 }.limit(text.len(), MAX_LINE, "bytes in a bracket")?;
        if is_open {
            self.wrapped = Some((text, line));
        } else if !is_ruling(&text) {
            self.read(&text, line)?;
        }
        Ok(())
    }

    fn read(&mut self, text: &str, line: usize) -> Parsed<()> {
        if self.fragments.add_line(text, line)? {
            self.skipped.get_or_insert(Skipped { first_line: line, lines: 0 }).lines += 1;
        }
        self.is_long |= self.fragments.ready.len() > LEAST;
        self.tables.findings.has_remark = self.fragments.has_remark;
        let count = if self.is_long { self.fragments.ready.len() } else { 0 };
        self.fragments.ready.drain(..count).try_for_each(|fragment| self.tables.add(fragment))
    }

    fn finish(&mut self) -> Parsed<()> {
        if let Some((_, line)) = self.wrapped {
            return Place { line, column: 1 }.malformed("a bracket on this line is never closed");
        }
        self.tables.read_tiny(&self.fragments.ready)?;
        if self.tables.findings.found.is_empty() || self.is_long {
            self.fragments.ready.drain(..).try_for_each(|fragment| self.tables.add(fragment))?;
            self.tables.end()?;
        }
        let findings = &mut self.tables.findings;
        findings.check_skipped_text(findings.size.unwrap_or(LEAST))?;
        if findings.size.is_none() && findings.found.is_empty() {
            return Place::START.malformed("no placement was found: it is empty, or only text");
        }
        Ok(())
    }
}

/// A line without colours, invisible marks and quotes, and with one spelling for what has several.
fn plain(line: &str) -> String {
    let mut pieces = line.split("\x1b[");
    let first = pieces.next();
    let rest = pieces.filter_map(|piece| Some(piece.split_once(char::is_alphabetic)?.1));
    let respelled =
        first.into_iter().chain(rest).flat_map(str::chars).filter_map(|symbol| match symbol {
            '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => None,
            '０'..='９' => char::from_digit(symbol as u32 - '０' as u32, 10),
            '│' | '║' | '┃' => Some('|'),
            '"' | '\'' | '`' | '“' | '”' | '‘' | '’' => Some(' '),
            _ => Some(if symbol.is_whitespace() && symbol != '\t' { ' ' } else { symbol }),
        });
    let line =
        String::from_iter(respelled).replace('…', "...").replace("][", ";").replace(r"\\", "  ");
    ["None", "null", "NaN"].iter().fold(line, |line, missing| line.replace(missing, "."))
}

/// Whether a line is a table's ruling, like "+---+---+", which no row can be.
fn is_ruling(line: &str) -> bool {
    let has_joints = line.contains('+') && line.contains('-')
        || line.contains("|--")
        || line.contains("|:-")
        || line.contains("-- | --");
    line.chars().all(|symbol| ('─'..='╿').contains(&symbol) || "+-=|: \t".contains(symbol))
        && (has_joints || line.contains(['─', '━', '═']))
}
