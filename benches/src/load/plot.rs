//! Draws the results as an SVG plot of latency against percentile.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use super::report::Row;

/// The Okabe-Ito colours, which stay apart without colour vision.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
];
/// The x axis counts nines: 1 is the 90th percentile, and 3 the 99.9th.
const NINES: f64 = 3.0;

pub fn draw(rows: &[&Row], file: &Path) -> Result<()> {
    let percentile = |nines: f64| 100.0 * (1.0 - 0.1_f64.powf(nines));
    let highest = rows.iter().map(|row| row.run.players.ms(percentile(NINES))).fold(1.0, f64::max);
    let canvas = SVGBackend::new(file, (760, 420)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption("From a tick's deadline to a player's receipt", ("sans-serif", 22))
        .margin(20)
        .x_label_area_size(40)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..NINES, (0.05..1.5 * highest).log_scale())?;
    chart
        .configure_mesh()
        .label_style(("sans-serif", 16))
        .max_light_lines(0)
        .x_labels(4)
        .x_label_formatter(&|&nines| format!("{}", (10.0 * percentile(nines)).round() / 10.0))
        .y_label_formatter(&|&milliseconds| label(milliseconds))
        .x_desc("percentile")
        .y_desc("milliseconds")
        .draw()?;
    for (row, colour) in rows.iter().zip(COLOURS.iter().cycle()) {
        let style = colour.stroke_width(if row.subject == "server" { 3 } else { 2 });
        let points = (1..=60).map(|step| NINES * f64::from(step) / 60.0);
        chart
            .draw_series(LineSeries::new(
                points.map(|x| (x, row.run.players.ms(percentile(x)))),
                style,
            ))?
            .label(row.title())
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font(("sans-serif", 16));
    legend.background_style(WHITE).draw()?;
    Ok(canvas.present()?)
}

/// A logarithmic axis has room only for the lines that start with 1, 2 or 5.
fn label(milliseconds: f64) -> String {
    let text = ((1e3 * milliseconds).round() / 1e3).to_string();
    if text.trim_start_matches(['0', '.']).starts_with(['1', '2', '5']) {
        text
    } else {
        String::new()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_are_few_and_round() {
        let labels = [0.1 + 0.1 + 1e-16, 0.1 + 0.2, 1.0, 50.0, 700.0].map(super::label);
        assert_eq!(labels, ["0.2", "", "1", "50", ""]);
    }
}
