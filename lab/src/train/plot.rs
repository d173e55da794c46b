//! The loss plot, as an SVG file.

use minijinja::Environment;
use serde_json::{Value, json};

use super::record::{Point, Record};

const TEMPLATE: &str = include_str!("../../templates/loss.svg");
const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 300.0;
/// On each axis.
const MOST_TICKS: f64 = 6.0;

pub fn svg(record: &Record) -> anyhow::Result<String> {
    let held_out =
        record.held_out.iter().filter_map(|it| Some(Point { step: it.step, loss: it.loss? }));
    let held_out: Vec<_> = held_out.collect();
    let highest = record.losses.iter().chain(&held_out).map(|it| it.loss).fold(0.01, f64::max);
    let gap = round_gap(highest);
    let ticks = (highest / gap).ceil();
    let epochs = record.plan.settings.epochs;
    let x = |epoch: f64| (epoch / epochs as f64 * WIDTH * 10.0).round() / 10.0;
    let y = |loss: f64| ((1.0 - loss / (ticks * gap)) * HEIGHT * 10.0).round() / 10.0;
    let place = |points: &[Point]| -> Vec<Value> {
        let place = |it: &Point| json!({"x": x(record.epoch(it.step)), "y": y(it.loss), "loss": format!("{:.3}", it.loss)});
        points.iter().map(place).collect()
    };
    let decimals = -gap.log10().floor().min(0.0) as usize;
    let levels = (0..=ticks as u32).map(|tick| f64::from(tick) * gap);
    let levels = levels.map(|loss| json!({"y": y(loss), "text": format!("{loss:.decimals$}")}));
    let marks = (0..=epochs).step_by(round_gap(epochs as f64).max(1.0) as usize);
    let marks = marks.map(|epoch| json!({"x": x(epoch as f64), "text": epoch}));
    let settings = &record.plan.settings;
    let view = json!({
        "model": settings.model.rsplit('/').next(),
        "lora": settings.lora,
        "width": WIDTH,
        "height": HEIGHT,
        "levels": levels.collect::<Vec<_>>(),
        "marks": marks.collect::<Vec<_>>(),
        "training": place(&record.losses),
        "held_out": place(&held_out),
        "labelled": held_out.len() as f64 <= 2.0 * MOST_TICKS,
    });
    // The name turns escaping on.
    Ok(Environment::new().render_named_str("loss.xml", TEMPLATE, view)?)
}

/// 1, 2 or 5 times a power of ten, so that few ticks cover `range`.
fn round_gap(range: f64) -> f64 {
    let least = range / MOST_TICKS;
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= least).unwrap_or(10.0) * power
}
