//! A sheet of drawn boards, in greys that print well.

use std::fmt::Write;

use super::{Format, Writer};
use crate::{Board, Error, Solution, Turn};

/// A crown in a unit square. A drawing needs no font to be installed.
pub(super) const QUEEN: &str = r#"<path d="M.25.7.14.3.34.5.38.2.5.48.62.2.66.5.86.3.75.7ZM.24.74H.76V.84H.24Z"/><circle cx=".14" cy=".28" r=".055"/><circle cx=".38" cy=".19" r=".055"/><circle cx=".62" cy=".19" r=".055"/><circle cx=".86" cy=".28" r=".055"/>"#;

/// The width of an A4 page at 96 dots an inch, and its margins.
const PAGE: f64 = 794.0;
const MARGIN: f64 = 40.0;
const GAP: f64 = 18.0;
const CAPTION: f64 = 16.0;

/// Which of a board's solutions a sheet shows.
#[derive(Clone, Copy)]
pub(crate) enum Selection {
    Any,
    Random { seed: u64 },
    Listed { is_all: bool, is_unique: bool, turn: Option<Turn> },
}

fn title(size: usize, board: Option<&Board>, count: usize, selection: Selection) -> String {
    let plural = if count == 1 { "" } else { "s" };
    let of = if board.is_some_and(|board| !board.is_empty()) { " of a partial board" } else { "" };
    let (is_all, is_unique, turn) = match selection {
        Selection::Any => return format!("{size} queens: an example solution{of}"),
        Selection::Random { seed } => {
            return format!("{size} queens: {count} random solution{plural}{of}, from seed {seed}");
        }
        Selection::Listed { is_all, is_unique, turn } => (is_all, is_unique, turn),
    };
    let first = if is_all { "" } else { "the first " };
    let unique = if is_unique { ", up to rotation and reflection" } else { "" };
    let symmetric =
        turn.map(|turn| format!(" that a {turn} turn leaves unchanged")).unwrap_or_default();
    format!("{size} queens: {first}{count} solution{plural}{of}{symmetric}{unique}")
}

fn dark_squares(size: usize) -> String {
    let dark =
        (0..size).flat_map(|row| (1 - row % 2..size).step_by(2).map(move |column| (row, column)));
    dark.map(|(row, column)| format!("M{column} {row}h1v1h-1z")).collect()
}

/// One bare board as SVG, up to n = 200. It has no ids, so that many can stand in one web page.
pub fn picture(solution: &Solution) -> Result<String, Error> {
    let size = solution.columns().len();
    Writer::new(Format::Svg, size)?;
    let queen = |(row, column)| format!(r#"<g transform="translate({column} {row})">{QUEEN}</g>"#);
    let queens: String = solution.columns().iter().enumerate().map(queen).collect();
    let (pixels, dark) = ((32 * size).min(512), dark_squares(size));
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" viewBox="0 0 {size} {size}"><rect width="{size}" height="{size}" fill="#fff" stroke="#555" stroke-width=".06"/><path d="{dark}" fill="#d0d0d0"/>{queens}</svg>"##
    ))
}

/// Draws the solutions, numbered, with any blocked squares of `board` crossed out.
pub(super) fn sheet(
    size: usize,
    board: Option<&Board>,
    solutions: &[Solution],
    selection: Selection,
) -> String {
    let across = (64 / size.max(8)).min(solutions.len().isqrt() + 1).min(solutions.len()).max(1);
    let side = (PAGE - 2.0 * MARGIN + GAP) / across as f64 - GAP;
    let (step_x, step_y) = (side + GAP, side + CAPTION + GAP);
    let height = (2.0 * MARGIN + CAPTION + step_y * solutions.len().div_ceil(across) as f64).ceil();
    let title = title(size, board, solutions.len(), selection);
    let blocked = board.into_iter().flat_map(Board::blocked);
    let crosses: String =
        blocked.map(|at| format!("M{}.2 {}.2l.6 .6m0-.6l-.6 .6", at.column, at.row)).collect();
    let dark = dark_squares(size);

    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{PAGE}" height="{height}" viewBox="0 0 {PAGE} {height}" font-family="sans-serif">
<title>{title}</title>
<defs>
<g id="queen">{QUEEN}</g>
<g id="board"><path d="{dark}" fill="#d0d0d0"/><path d="{crosses}M0 0H{size}V{size}H0Z" fill="none" stroke="#555" stroke-width=".06"/></g>
</defs>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="{MARGIN}" font-size="18">{title}</text>
"##
    );
    for (index, solution) in solutions.iter().enumerate() {
        let x = MARGIN + step_x * (index % across) as f64;
        let y = MARGIN + GAP + step_y * (index / across) as f64;
        let queen =
            |(row, column)| format!(r##"<use xlink:href="#queen" x="{column}" y="{row}"/>"##);
        let queens: String = solution.columns().iter().enumerate().map(queen).collect();
        let (scale, number) = (side / size.max(1) as f64, index + 1);
        let (middle, below) = (x + side / 2.0, y + side + CAPTION - 3.0);
        writeln!(
            svg,
            r##"<g transform="translate({x:.2} {y:.2}) scale({scale:.4})"><use xlink:href="#board"/>{queens}</g>
<text x="{middle:.2}" y="{below:.2}" font-size="11" text-anchor="middle">{number}</text>"##
        )
        .expect("a string takes any text");
    }
    svg + "</svg>\n"
}
