//! One undo stack for every view, over the machine's text.

use super::Millis;

pub const MAX_UNDO_STEPS: usize = 200;
pub const MAX_UNDO_BYTES: usize = 32 << 20;
/// Typing that resumes after this long is a new step.
pub const TYPING_PAUSE: Millis = 1000;

struct Step {
    text: String,
    label: String,
}

#[derive(Default)]
pub struct UndoStack {
    past: Vec<Step>,
    future: Vec<Step>,
    /// The place that was last typed in, and when.
    typing: Option<(String, Millis)>,
}

impl UndoStack {
    /// Notes a change away from `before`, as a step of its own.
    pub fn record(&mut self, before: String, label: &str) {
        self.typing = None;
        self.future.clear();
        self.past.push(Step { text: before, label: label.to_owned() });
        let mut bytes = 0;
        let fits = |step: &&Step| {
            bytes += step.text.len();
            bytes <= MAX_UNDO_BYTES
        };
        let kept = self.past.iter().rev().take(MAX_UNDO_STEPS).take_while(fits).count().max(1);
        self.past.drain(..self.past.len() - kept);
    }

    /// Notes a keystroke, which joins the last step if that was just typed in the same `place`.
    pub fn record_typing(&mut self, before: String, label: &str, place: &str, now: Millis) {
        let last = self.typing.as_ref();
        if !last.is_some_and(|(last, at)| last == place && now.abs_diff(*at) < TYPING_PAUSE) {
            self.record(before, label);
        }
        self.typing = Some((place.to_owned(), now));
    }

    /// The text to show instead of `current`.
    pub fn undo(&mut self, current: String) -> Option<String> {
        self.typing = None;
        step_across(&mut self.past, &mut self.future, current)
    }

    pub fn redo(&mut self, current: String) -> Option<String> {
        step_across(&mut self.future, &mut self.past, current)
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.past.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.future.last().map(|step| step.label.as_str())
    }
}

fn step_across(from: &mut Vec<Step>, to: &mut Vec<Step>, current: String) -> Option<String> {
    let Step { text, label } = from.pop()?;
    to.push(Step { text: current, label });
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn undo_all(stack: &mut UndoStack) -> Vec<String> {
        std::iter::from_fn(|| stack.undo(String::new())).collect()
    }

    #[test]
    fn redo_returns_what_undo_took_until_a_new_change() {
        let mut stack = UndoStack::default();
        stack.record("a".into(), "Add state");
        assert_eq!(stack.undo("b".into()).as_deref(), Some("a"));
        assert_eq!((stack.undo_label(), stack.redo_label()), (None, Some("Add state")));
        assert_eq!(stack.redo("a".into()).as_deref(), Some("b"));
        stack.undo("b".into());
        stack.record("a".into(), "Delete");
        assert_eq!(stack.redo("c".into()), None);
    }

    #[test]
    fn typing_is_one_step_until_a_pause_or_another_place() {
        let mut stack = UndoStack::default();
        let keys = [("", "x", 0), ("a", "x", 900), ("ab", "x", 1800), ("abc", "x", 2800)];
        for (before, place, now) in keys.into_iter().chain([("abcd", "y", 2801)]) {
            stack.record_typing(before.into(), "Typing", place, now);
        }
        assert_eq!(undo_all(&mut stack), ["abcd", "abc", ""]);
    }

    #[test]
    fn typing_right_after_an_undo_can_itself_be_undone() {
        let mut stack = UndoStack::default();
        stack.record_typing("".into(), "Typing", "x", 0);
        stack.undo("a".into());
        stack.record_typing("".into(), "Typing", "x", 1);
        assert_eq!(undo_all(&mut stack), [""]);
    }

    #[test]
    fn the_oldest_steps_go_beyond_either_limit() {
        let mut stack = UndoStack::default();
        (0..=MAX_UNDO_STEPS).for_each(|step| stack.record(step.to_string(), "Edit"));
        assert_eq!(undo_all(&mut stack).last().unwrap(), "1");
        (0..3).for_each(|_| stack.record("x".repeat(MAX_UNDO_BYTES / 2), "Edit"));
        assert_eq!(undo_all(&mut stack).len(), 2);
    }
}
