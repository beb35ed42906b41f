//! A chart of speed-up against threads.

use plotters::prelude::*;

use super::{Report, Workload};

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 3] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115)];
const GREY: RGBColor = RGBColor(130, 130, 130);

/// The chart, as SVG.
pub(crate) fn speedup_plot(report: &Report) -> String {
    let mut svg = String::new();
    draw(report, &mut svg).expect("drawing into a string cannot fail");
    svg
}

fn draw(report: &Report, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
    let most = report.results.iter().map(|row| row.threads).max().unwrap_or(1).max(2) as f64;
    let highest = report.results.iter().filter_map(|row| row.speedup).fold(most, f64::max);
    let area = SVGBackend::with_string(svg, (720, 480)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(
            format!("Speed-up on {} ({})", report.machine.cpu, report.machine.kernel),
            ("sans-serif", 22),
        )
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(55)
        .build_cartesian_2d(0.0..most * 1.05, 0.0..highest * 1.05)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_labels((most as usize + 1).min(10))
        .x_label_formatter(&|threads| format!("{threads:.0}"))
        .x_desc("threads")
        .y_desc("speed-up over one thread")
        .label_style(("sans-serif", 15))
        .draw()?;

    let key = |colour: RGBColor| {
        move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2))
    };
    let ideal = DashedLineSeries::new([(0.0, 0.0), (most, most)], 6, 5, GREY.stroke_width(2));
    chart.draw_series(ideal)?.label("ideal").legend(key(GREY));
    for (workload, colour) in Workload::ALL.into_iter().zip(COLOURS) {
        let rows = report.results.iter().filter(|row| row.workload == workload.name());
        let points: Vec<_> =
            rows.filter_map(|row| Some((row.threads as f64, row.speedup?))).collect();
        if !points.is_empty() {
            let line = LineSeries::new(points, colour.filled().stroke_width(2)).point_size(4);
            chart.draw_series(line)?.label(workload.name()).legend(key(colour));
        }
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .border_style(GREY)
        .draw()?;
    Ok(area.present()?)
}
