//! A training's record as tables for the terminal.

use std::iter;

use shared::text::count_of;

use super::examples::{Count, TOO_LONG_FILE};
use super::record::Record;
use super::sets::Split;
use crate::report::aligned;

pub fn examples_table(record: &Record) -> String {
    let headings = ["Examples", "Rows", "Too long", "Longest", "Used", "Tokens", "Of replies"];
    let counts = record.examples.iter().filter(|it| it.rows > 0 || it.split == Split::Train);
    let rows = counts.map(|count| {
        let Count { set, rows, too_long, longest, used, tokens, reply_tokens, .. } = count;
        let name =
            if count.split == Split::Train { set.clone() } else { format!("{set}, held out") };
        let figures = [rows, too_long, longest, used, tokens, reply_tokens].map(usize::to_string);
        iter::once(name).chain(figures).collect()
    });
    let mut text = aligned(headings.map(String::from).into(), rows);
    let too_long = record.examples.iter().map(|count| count.too_long).sum();
    if too_long > 0 {
        let Record { max_tokens, plan, .. } = record;
        let is_own_choice = *max_tokens == plan.settings.max_tokens;
        let limit = if is_own_choice { "--max-tokens" } else { "the model's context" };
        text += &format!(
            "\nLeft out, not cut: {} over {max_tokens} tokens ({limit}), listed in {TOO_LONG_FILE}.",
            count_of(too_long, "example")
        );
    }
    text
}

pub fn losses_table(record: &Record) -> String {
    if record.held_out.is_empty() {
        return "There is no held-out loss, since no held-out example was used.".into();
    }
    let sets: Vec<_> = record.in_use(Split::Test).map(|count| count.set.clone()).collect();
    let rows = record.held_out.iter().map(|point| {
        let when = match point.step {
            0 => "Before".into(),
            step => format!("After epoch {}", record.epoch(step)),
        };
        let losses =
            iter::once(point.loss).chain(sets.iter().map(|it| point.sets.get(it).copied()));
        let losses = losses.map(|loss| loss.map_or("-".into(), |loss| format!("{loss:.3}")));
        iter::once(when).chain(losses).collect()
    });
    aligned([&["Held-out loss".into(), "All".into()], &sets[..]].concat(), rows)
}
