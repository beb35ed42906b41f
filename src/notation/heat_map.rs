//! Counts by square as a picture.

use std::fmt::Write;

use super::svg::QUEEN;
use crate::{BySquare, Square};

/// The lengths of the board's side and of the margins around it, in pixels.
const SIDE: f64 = 480.0;
const LEFT: f64 = 36.0;
const TOP: f64 = 72.0;
const BOTTOM: f64 = 72.0;
/// The colours of the fewest and of the most. There is one hue and it only gets darker, so the
/// picture reads the same in grey and to the colour-blind.
const LIGHTEST: [f64; 3] = [226.0, 238.0, 250.0];
const DARKEST: [f64; 3] = [8.0, 40.0, 100.0];
/// The legend is drawn in steps. A gradient would need an id, which two pictures in one page would
/// share.
const LEGEND_STEPS: usize = 48;
/// A digit is about this share of the font's size wide, and smaller type is hard to read.
const DIGIT_WIDTH: f64 = 0.64;
const SMALLEST_TYPE: f64 = 8.0;

/// Draws counts by square as SVG: the darker a square, the more solutions have a queen on it.
///
/// Rows and columns are numbered from `first`, which is usually 1 or 0. A square shows its count if
/// that fits, and always when the pointer rests on it. Given queens and blocks are drawn, and a
/// square that no solution uses is white.
pub fn heat_map(BySquare { board, total, rows }: &BySquare, first: usize) -> String {
    let size = board.size();
    let squares = (0..size * size).map(|index| Square::new(index / size, index % size));
    let count_of = |square: Square| rows[square.row][square.column];
    let is_given = |square: Square| board.queens().any(|queen| queen == square);
    // A given queen is in every solution, and would leave all other squares pale.
    let is_shaded = |square: &Square| count_of(*square) > 0 && !is_given(*square);
    let shaded = || squares.clone().filter(is_shaded).map(count_of);
    let (least, most) = (shaded().min().unwrap_or(0), shaded().max().unwrap_or(0));
    let darkness =
        |count| if most > least { (count - least) as f64 / (most - least) as f64 } else { 1.0 };

    let (width, height, step) = (SIDE + 2.0 * LEFT, TOP + SIDE + BOTTOM, SIDE / size.max(1) as f64);
    let type_size = (0.86 * step / (DIGIT_WIDTH * most.to_string().len() as f64)).min(16.0);
    let of = if board.is_empty() { "" } else { " of a partial board" };
    let title =
        format!("{size} queens: {total} solution{}{of}", if *total == 1 { "" } else { "s" });
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" text-anchor="middle">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="{LEFT}" y="32" font-size="18" text-anchor="start">{title}</text>
"##
    );
    let mut add = |line: String| writeln!(svg, "{line}").expect("a string takes any text");

    for line in 0..size {
        let (number, middle) = (first + line, step * (line as f64 + 0.5));
        let label = |x: f64, y: f64| {
            format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="10">{number}</text>"#)
        };
        add(label(LEFT + middle, TOP - 7.0) + &label(LEFT - 12.0, TOP + middle + 3.5));
    }
    for square in squares.clone() {
        let (count, Square { row, column }) = (count_of(square), square);
        let (x, y) = (LEFT + step * column as f64, TOP + step * row as f64);
        let fill = if is_shaded(&square) { colour(darkness(count)) } else { "#fff".into() };
        let place = format!(r#"transform="translate({x:.2} {y:.2}) scale({step:.3})""#);
        let mark = if is_given(square) {
            format!("<g {place}>{QUEEN}</g>")
        } else if board.blocked().any(|blocked| blocked == square) {
            format!(
                r##"<path {place} d="M.2 .2l.6 .6m0-.6l-.6 .6" stroke="#555" stroke-width=".06"/>"##
            )
        } else if is_shaded(&square) && type_size >= SMALLEST_TYPE {
            let ink = if darkness(count) > 0.55 { "#fff" } else { "#000" };
            let (x, y) = (x + step / 2.0, y + step / 2.0 + 0.35 * type_size);
            format!(
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{type_size:.1}" fill="{ink}">{count}</text>"#
            )
        } else {
            String::new()
        };
        add(format!(
            r##"<g><title>row {}, column {}: {count}</title><rect x="{x:.2}" y="{y:.2}" width="{step:.2}" height="{step:.2}" fill="{fill}" stroke="#ccc" stroke-width=".5"/>{mark}</g>"##,
            first + row,
            first + column,
        ));
    }
    if most > 0 {
        add(legend(least, most));
    }
    svg + "</svg>\n"
}

/// A bar below the board, with the counts that its two ends stand for.
fn legend(least: u128, most: u128) -> String {
    let (y, right) = (TOP + SIDE + 20.0, LEFT + SIDE);
    // Each step covers the rest of the bar, so that no hairline shows between two.
    let step = |index: usize| {
        let x = LEFT + SIDE * index as f64 / LEGEND_STEPS as f64;
        let fill =
            colour(if most > least { index as f64 / (LEGEND_STEPS - 1) as f64 } else { 1.0 });
        format!(r#"<rect x="{x}" y="{y}" width="{}" height="14" fill="{fill}"/>"#, right - x)
    };
    let (bar, below): (String, _) = ((0..LEGEND_STEPS).map(step).collect(), y + 30.0);
    format!(
        r#"{bar}
<text x="{LEFT}" y="{below}" text-anchor="start">{least}</text><text x="{}" y="{below}">solutions with a queen on the square</text><text x="{right}" y="{below}" text-anchor="end">{most}</text>"#,
        LEFT + SIDE / 2.0
    )
}

/// `darkness` is from 0 to 1.
fn colour(darkness: f64) -> String {
    let [red, green, blue] = std::array::from_fn(|channel| {
        (LIGHTEST[channel] + darkness * (DARKEST[channel] - LIGHTEST[channel])).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}
