//! Ties a form's field to one part of the machine, for reading and for writing.

use std::sync::Arc;

use leptos::prelude::*;
use shared::fsm::{Edit, Fsm};

use crate::workspace::Workspace;

pub trait Value: Clone + Default + PartialEq + Send + Sync + 'static {}
impl<T: Clone + Default + PartialEq + Send + Sync + 'static> Value for T {}

type ToEdit<T> = Arc<dyn Fn(T) -> Edit + Send + Sync>;

pub struct Binding<T: Value> {
    pub value: Memo<T>,
    to_edit: StoredValue<ToEdit<T>>,
    workspace: Workspace,
}

impl<T: Value> Clone for Binding<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Value> Copy for Binding<T> {}

impl<T: Value> Binding<T> {
    /// `read` finds nothing for a moment after the part is deleted.
    pub fn new(
        read: impl Fn(&Fsm) -> Option<T> + Send + Sync + 'static,
        to_edit: impl Fn(T) -> Edit + Send + Sync + 'static,
    ) -> Self {
        let workspace = expect_context::<Workspace>();
        let value = Memo::new(move |_| read(&workspace.fsm.read()).unwrap_or_default());
        Self { value, to_edit: StoredValue::new(Arc::new(to_edit)), workspace }
    }

    /// The same value in another form.
    pub fn map<U: Value>(
        self,
        read: impl Fn(T) -> U + Send + Sync + 'static,
        write: impl Fn(&mut T, U) + Send + Sync + 'static,
    ) -> Binding<U> {
        let to_edit = move |part| {
            let mut whole = self.value.get_untracked();
            write(&mut whole, part);
            self.to_edit.get_value()(whole)
        };
        Binding {
            value: Memo::new(move |_| read(self.value.get())),
            to_edit: StoredValue::new(Arc::new(to_edit)),
            workspace: self.workspace,
        }
    }

    pub fn part<U: Value>(self, part: fn(&mut T) -> &mut U) -> Binding<U> {
        self.map(
            move |mut whole| std::mem::take(part(&mut whole)),
            move |whole, new| *part(whole) = new,
        )
    }

    /// Values typed in one `place` in a row make one undo step.
    pub fn try_set(self, field: &str, value: T, place: Option<&str>) -> Result<(), String> {
        // A field that loses the focus by being removed may still report a change.
        let Some(to_edit) = self.to_edit.try_get_value() else { return Ok(()) };
        self.workspace.try_edit(&step_label(field), vec![to_edit(value)], place).map(drop)
    }

    pub fn update(self, field: &str, change: impl FnOnce(&mut T)) {
        let mut value = self.value.get_untracked();
        change(&mut value);
        self.workspace.edit(&step_label(field), vec![self.to_edit.get_value()(value)]);
    }
}

impl<T: Value> Binding<Vec<T>> {
    pub fn at(self, index: usize) -> Binding<T> {
        self.map(
            move |list| list.into_iter().nth(index).unwrap_or_default(),
            move |list, new| _ = list.get_mut(index).map(|old| *old = new),
        )
    }
}

fn step_label(field: &str) -> String {
    format!("Change “{field}”")
}
