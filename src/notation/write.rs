//! Writing solutions in the text formats.

use std::io::{BufWriter, Write};
use std::str::FromStr;

use super::{FILES, MAX_DRAWN, Selection, svg};
use crate::{Board, Error, Solution};

/// A way to write solutions. The examples show the first solution of the 4×4 board.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray, strum::EnumMessage,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// 2 4 1 3
    Columns,
    /// .Q.. and so on, a row a line
    Dots,
    /// 0 1 0 0 and so on, a row a line
    Matrix,
    /// 1 - Q - - and so on, under numbered columns
    Board,
    /// One array of boards, each an array of rows of dots
    Json,
    /// An array of columns on each line
    Jsonl,
    /// 2,4,1,3 under a header
    Csv,
    /// b4 d3 a2 c1
    Algebraic,
    /// 1Q2/3Q/Q3/2Q1
    Fen,
    /// A sheet of drawn boards, to print
    Svg,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        crate::error::by_name(name, "format")
    }
}

impl Format {
    /// The largest board that the format can show, where it has a limit of its own.
    fn size_limit(self) -> Option<usize> {
        match self {
            Self::Columns | Self::Jsonl | Self::Csv | Self::Fen => None,
            Self::Dots | Self::Matrix | Self::Board | Self::Json => Some(MAX_DRAWN),
            Self::Algebraic => Some(FILES),
            Self::Svg => Some(200),
        }
    }
}

/// Writes solutions of one size in one format. [`Listing::write`](crate::Listing::write) takes it
/// for many.
///
/// ```
/// use queens::notation::{Format, Writer};
///
/// let solution = queens::solve(4)?.unwrap();
/// assert_eq!(Writer::new(Format::Fen, 4)?.document(&solution, None), b"1Q2/3Q/Q3/2Q1\n");
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Writer {
    format: Format,
    size: usize,
    /// The number of the first row and column: 0 or 1.
    base: u32,
}

impl Writer {
    /// A size that the format cannot show is an [`Error::TooLarge`].
    pub fn new(format: Format, size: usize) -> Result<Self, Error> {
        match format.size_limit() {
            Some(limit) if size > limit => Err(Error::TooLarge { size, limit }),
            _ => Ok(Self { format, size, base: 1 }),
        }
    }

    /// Numbers rows and columns from 0, not from 1.
    #[must_use]
    pub fn zero_based(self) -> Self {
        Self { base: 0, ..self }
    }

    /// A whole document of one solution. A drawing also shows the blocks of the `board` that it
    /// completes.
    pub fn document(&self, solution: &Solution, board: Option<&Board>) -> Vec<u8> {
        if self.format == Format::Svg {
            return self.sheet(board, std::slice::from_ref(solution), Selection::Any);
        }
        [&self.header(), &self.entry(solution), self.footer(false)].concat()
    }

    /// The most boards on one SVG sheet.
    pub const LARGEST_SHEET: u64 = 100_000;

    /// Fails with an [`Error::SheetFull`] if one document cannot hold so many solutions.
    pub fn check_room(&self, solutions: u64) -> Result<(), Error> {
        match self.format == Format::Svg && solutions > Self::LARGEST_SHEET {
            true => Err(Error::SheetFull(Self::LARGEST_SHEET)),
            false => Ok(()),
        }
    }

    /// Writes one document of the solutions that [`Counter::sample`](crate::Counter::sample) drew
    /// from `board`. A drawing names the `seed`.
    pub fn write_sample(
        &self,
        solutions: &[Solution],
        board: &Board,
        seed: u64,
        out: impl Write,
    ) -> Result<(), Error> {
        self.check_room(solutions.len() as u64)?;
        let mut out = BufWriter::new(out);
        if self.format == Format::Svg {
            out.write_all(&self.sheet(Some(board), solutions, Selection::Random { seed }))?;
        } else {
            out.write_all(&self.header())?;
            for (index, solution) in solutions.iter().enumerate() {
                out.write_all(if index == 0 { b"" } else { self.separator() })?;
                out.write_all(&self.entry(solution))?;
            }
            out.write_all(self.footer(solutions.is_empty()))?;
        }
        Ok(out.flush()?)
    }

    /// A solution as it stands among others, in a text format.
    pub fn entry(&self, solution: &Solution) -> Vec<u8> {
        let mut text = Vec::new();
        self.append(&mut text, solution.columns());
        text
    }

    /// What stands before the first solution.
    pub fn header(&self) -> Vec<u8> {
        let mut out = Vec::new();
        match self.format {
            Format::Json => out.push(b'['),
            Format::Csv => {
                joined(&mut out, 0..self.size as u32, b",", |out, row| {
                    out.extend(b"row");
                    number(out, row + self.base);
                });
                out.push(b'\n');
            }
            _ => {}
        }
        out
    }

    /// What stands between two solutions.
    pub fn separator(&self) -> &'static [u8] {
        match self.format {
            Format::Dots | Format::Matrix | Format::Board => b"\n",
            Format::Json => b",",
            _ => b"",
        }
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn sheet(
        &self,
        board: Option<&Board>,
        solutions: &[Solution],
        selection: Selection,
    ) -> Vec<u8> {
        svg::sheet(self.size, board, solutions, selection).into()
    }

    pub(crate) fn footer(&self, is_empty: bool) -> &'static [u8] {
        match self.format {
            Format::Json if is_empty => b"]\n",
            Format::Json => b"\n]\n",
            _ => b"",
        }
    }

    pub(crate) fn append(&self, out: &mut Vec<u8>, columns: &[u32]) {
        let (size, queens) = (columns.len() as u32, columns.iter().copied());
        let numbers = |out: &mut Vec<u8>, separator| {
            joined(out, queens.clone(), separator, |out, column| number(out, column + self.base));
        };
        let dots = |out: &mut Vec<u8>, queen| {
            out.extend((0..size).map(|column| if column == queen { b'Q' } else { b'.' }))
        };
        match self.format {
            Format::Columns | Format::Svg => numbers(out, b" "),
            Format::Csv => numbers(out, b","),
            Format::Jsonl => {
                out.push(b'[');
                numbers(out, b",");
                out.push(b']');
            }
            Format::Dots => joined(out, queens, b"\n", dots),
            Format::Matrix => joined(out, queens, b"\n", |out, queen| {
                joined(out, 0..size, b" ", |out, column| {
                    out.push(b'0' + u8::from(column == queen))
                });
            }),
            Format::Board => self.labelled_board(out, columns),
            Format::Json => {
                out.extend(b"\n  [");
                joined(out, queens, b",", |out, queen| {
                    out.push(b'"');
                    dots(out, queen);
                    out.push(b'"');
                });
                return out.push(b']');
            }
            Format::Algebraic => joined(out, queens.zip(0..), b" ", |out, (column, row)| {
                out.push(b'a' + column as u8);
                number(out, size - row);
            }),
            Format::Fen => joined(out, queens, b"/", |out, queen| {
                let gap = |out: &mut Vec<u8>, squares| (squares > 0).then(|| number(out, squares));
                gap(out, queen);
                out.push(b'Q');
                gap(out, size - 1 - queen);
            }),
        }
        out.push(b'\n');
    }

    fn labelled_board(&self, out: &mut Vec<u8>, columns: &[u32]) {
        let labels = self.base..self.base + columns.len() as u32;
        let width = labels.end.saturating_sub(1).to_string().len();
        let cell = |out: &mut Vec<u8>, indent: usize, text: &str| {
            out.extend(std::iter::repeat_n(b' ', indent + width - text.len()).chain(text.bytes()));
        };
        if !columns.is_empty() {
            cell(out, 0, "");
        }
        labels.clone().for_each(|label| cell(out, 1, itoa::Buffer::new().format(label)));
        for (label, queen) in labels.clone().zip(columns) {
            out.push(b'\n');
            cell(out, 0, itoa::Buffer::new().format(label));
            labels.clone().for_each(|column| {
                cell(out, 1, if column == queen + self.base { "Q" } else { "-" })
            });
        }
    }
}

#[inline]
fn joined<T>(
    out: &mut Vec<u8>,
    items: impl Iterator<Item = T>,
    separator: &[u8; 1],
    mut write: impl FnMut(&mut Vec<u8>, T),
) {
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push(separator[0]);
        }
        write(out, item);
    }
}

#[inline]
fn number(out: &mut Vec<u8>, value: u32) {
    if value >= 100 {
        return out.extend(itoa::Buffer::new().format(value).bytes());
    }
    // Whether a column has one digit or two cannot be predicted, so write two and cut.
    let (tens, units) = (b'0' + (value / 10) as u8, b'0' + (value % 10) as u8);
    out.extend_from_slice(&[if value < 10 { units } else { tens }, units]);
    out.truncate(out.len() - usize::from(value < 10));
}
