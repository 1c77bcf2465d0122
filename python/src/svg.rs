//! Draws a position or a whole game as an SVG image. It has no script, so every notebook shows it.
//!
//! One unit is one cell, and a cell's coordinates are those of its centre.

use std::collections::BTreeMap;

use snake_shared::{Coordinate, Pit, Replay};

const COLOURS: [&str; 8] =
    ["#4cd97b", "#4db5ff", "#ffc845", "#c58cff", "#ff9147", "#4fe0d2", "#ff8fc7", "#d5dbe3"];
const APPLE: &str = r##"r=".35" fill="#ff4d5e""##;
const BODY: &str =
    r#"fill="none" stroke-width=".7" stroke-linecap="round" stroke-linejoin="round""#;
const HEAD: &str = r##"r=".42" stroke="#fff" stroke-width=".12""##;
const PIXELS: i32 = 480;
/// An animation stops after this many ticks, summed over its snakes, which keeps it near 2 MB.
const MAX_SNAKE_TICKS: usize = 100_000;
const TICKS_A_SECOND: f64 = 12.0;
/// The last position is held for this many ticks before the animation repeats.
const HELD_TICKS: usize = 24;

pub fn position(pit: &Pit) -> String {
    let mut shapes = String::new();
    for Coordinate { x, y } in pit.apples() {
        shapes += &format!(r#"<circle cx="{x}" cy="{y}" {APPLE}/>"#);
    }
    for snake in pit.snakes() {
        let Some(Coordinate { x, y }) = snake.head() else { continue };
        let colour = colour(snake.id());
        let points = points(snake.body());
        shapes += &format!(r#"<polyline points="{points}" stroke="{colour}" {BODY}/>"#);
        shapes += &format!(r#"<circle cx="{x}" cy="{y}" fill="{colour}" {HEAD}/>"#);
    }
    let labels = pit.snakes().map(|snake| format!("snake {}: score {}", snake.id(), snake.score()));
    image(pit, &shapes, labels.collect())
}

/// `replay` has been verified.
pub fn animation(replay: &Replay) -> String {
    let results = &replay.outcome().results;
    let mut playback = replay.play();
    // For each snake, its head and its number of cells at each tick of its life.
    let mut tracks = vec![Vec::new(); results.len()];
    // For each cell, the ticks on which it had an apple, as spans.
    let mut apples: BTreeMap<Coordinate, Vec<(usize, usize)>> = BTreeMap::new();
    let mut frames = 0;
    loop {
        for (track, snake) in tracks.iter_mut().zip(playback.pit().snakes()) {
            track.extend(snake.head().map(|head| (head, snake.body().len())));
        }
        for &apple in playback.pit().apples() {
            let spans = apples.entry(apple).or_default();
            match spans.last_mut() {
                Some((_, end)) if *end == frames => *end += 1,
                _ => spans.push((frames, frames + 1)),
            }
        }
        frames += 1;
        if frames * results.len() >= MAX_SNAKE_TICKS || playback.advance() != Ok(true) {
            break;
        }
    }
    let timeline = Timeline { frames };
    let mut shapes = String::new();
    for (Coordinate { x, y }, spans) in apples {
        for (start, end) in spans {
            let shown = timeline.shown(start, end);
            let opacity = u8::from(start == 0);
            shapes += &format!(
                r#"<circle cx="{x}" cy="{y}" opacity="{opacity}" {APPLE}>{shown}</circle>"#
            );
        }
    }
    for (id, track) in (1..).zip(&tracks) {
        shapes += &timeline.snake(colour(id), track);
    }
    let labels =
        results.iter().map(|it| format!("{}: rank {}, score {}", it.name, it.rank, it.score));
    image(playback.pit(), &shapes, labels.collect())
}

struct Timeline {
    frames: usize,
}

impl Timeline {
    fn ticks(&self) -> usize {
        self.frames - 1 + HELD_TICKS
    }

    /// The whole track of the head is one line, and the body is a dash that slides along it.
    fn snake(&self, colour: &str, track: &[(Coordinate, usize)]) -> String {
        let Some(&(Coordinate { x, y }, _)) = track.first() else { return String::new() };
        let gap = track.len() + 1;
        let follow = |attribute: &str, value: &dyn Fn(usize, Coordinate, usize) -> String| {
            let values = (0..=self.ticks()).map(|tick| {
                let tick = tick.min(track.len() - 1);
                value(tick, track[tick].0, track[tick].1)
            });
            self.animate(
                attribute,
                &format!(r#"values="{}""#, values.collect::<Vec<_>>().join(";")),
            )
        };
        let dash = follow("stroke-dasharray", &|_, _, cells| format!("{} {gap}", cells - 1));
        let offset =
            follow("stroke-dashoffset", &|tick, _, cells| format!("-{}", tick + 1 - cells));
        let head_x = follow("cx", &|_, head, _| head.x.to_string());
        let head_y = follow("cy", &|_, head, _| head.y.to_string());
        let shown = self.shown(0, track.len());
        let points = points(track.iter().map(|&(head, _)| head));
        let body =
            format!(r#"points="{points}" stroke="{colour}" stroke-dasharray="0 {gap}" {BODY}"#);
        let head = format!(r#"cx="{x}" cy="{y}" fill="{colour}" {HEAD}"#);
        format!(
            "<g>{shown}<polyline {body}>{dash}{offset}</polyline><circle {head}>{head_x}{head_y}</circle></g>"
        )
    }

    /// Shows a shape from tick `start` until tick `end`. One that lasts to the last frame stays.
    fn shown(&self, start: usize, end: usize) -> String {
        let end = if end == self.frames { self.ticks() } else { end };
        let [start, end] = [start, end].map(|tick| tick as f64 / self.ticks() as f64);
        let steps =
            format!(r#"calcMode="discrete" values="0;1;0" keyTimes="0;{start:.6};{end:.6}""#);
        self.animate("opacity", &steps)
    }

    fn animate(&self, attribute: &str, how: &str) -> String {
        let seconds = self.ticks() as f64 / TICKS_A_SECOND;
        format!(
            r#"<animate attributeName="{attribute}" {how} dur="{seconds:.3}s" repeatCount="indefinite"/>"#
        )
    }
}

/// The board with `shapes` on it, and under it a line of text for each snake.
fn image(pit: &Pit, shapes: &str, labels: Vec<String>) -> String {
    const LINE: i32 = 20;
    let Coordinate { x: columns, y: rows } = pit.size();
    let scale = (PIXELS / columns.max(rows)).max(2);
    let width = (columns * scale).max(PIXELS * 2 / 3);
    let height = rows * scale + LINE * labels.len() as i32 + LINE / 2;
    let mut text = String::new();
    for (id, label) in (1..).zip(labels) {
        let label = label.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let (y, colour) = (rows * scale + LINE * id as i32, colour(id));
        text += &format!(r#"<text x="8" y="{y}" fill="{colour}">{label}</text>"#);
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14">
<rect width="{width}" height="{height}" fill="#10151d"/>
<g transform="scale({scale}) translate(.5 .5)">
<rect x="-.5" y="-.5" width="{columns}" height="{rows}" fill="#222b39"/>{shapes}</g>{text}</svg>"##
    )
}

fn points(cells: impl Iterator<Item = Coordinate>) -> String {
    cells.map(|cell| format!("{},{}", cell.x, cell.y)).collect::<Vec<_>>().join(" ")
}

fn colour(id: usize) -> &'static str {
    COLOURS[(id - 1) % COLOURS.len()]
}
