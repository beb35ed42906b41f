//! Writing solutions in the text formats.

use super::{FILES, MAX_DRAWN};

/// The examples show the first solution of the 4×4 board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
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

impl Format {
    /// The largest board that the format can show, where it has a limit of its own.
    pub fn size_limit(self) -> Option<usize> {
        match self {
            Self::Columns | Self::Jsonl | Self::Csv | Self::Fen => None,
            Self::Dots | Self::Matrix | Self::Board | Self::Json => Some(MAX_DRAWN),
            Self::Algebraic => Some(FILES),
            Self::Svg => Some(200),
        }
    }
}

/// A text format, for boards of one size.
///
/// A file is the header, the solutions with a separator between each two, and the footer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notation {
    pub format: Format,
    pub size: usize,
    /// The number of the first row and column: 0 or 1.
    pub base: u32,
}

impl Notation {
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

    pub fn separator(&self) -> &'static [u8] {
        match self.format {
            Format::Dots | Format::Matrix | Format::Board => b"\n",
            Format::Json => b",",
            _ => b"",
        }
    }

    pub fn footer(&self, is_empty: bool) -> &'static [u8] {
        match self.format {
            Format::Json if is_empty => b"]\n",
            Format::Json => b"\n]\n",
            _ => b"",
        }
    }

    pub fn write(&self, out: &mut Vec<u8>, columns: &[u32]) {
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
