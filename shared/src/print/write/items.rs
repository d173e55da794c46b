//! Brings into a function's scope the item that it works on, and that item's key.

use std::collections::HashSet;

use super::Writer;
use super::frame::Frame;
use crate::fsm::{Element, Function, Parameter};
use crate::print::plan::lifecycle::Steps;
use crate::print::plan::types::{Class, Type};
use crate::print::plan::{Alias, Wishes};
use crate::print::text::code::{Code, code};
use crate::print::text::identifier::{among, is_legal};
use crate::print::{HoleKind, ItemNames, Role};

impl<'a> Writer<'a> {
    fn items(&self) -> impl Iterator<Item = (usize, &'a ItemNames)> + use<'a> {
        let plan = self.plan;
        let stored = plan.stored.iter().enumerate();
        stored.filter_map(|(at, place)| Some((at, plan.names.machines[(*place)?].item.as_ref()?)))
    }

    fn key_type(&self, key: &Parameter) -> Type {
        self.plan
            .types
            .read(&key.type_name)
            .filter(Type::is_key)
            .unwrap_or_else(|| Type::stand_in(""))
    }

    /// Adds the keys that a function needs and has no other way to get.
    pub(super) fn add_keys(&mut self, element: Element, function: &mut Function, steps: &Steps) {
        for (lifecycle, names) in self.items() {
            let Some(step) = steps.get(&lifecycle) else { continue };
            let item = &self.plan.fsm.items[names.index];
            let is_counted = names.counter.is_some() && step.creates();
            let is_given = function.parameters.iter().any(|it| it.name == item.key.name);
            if is_given || is_counted || !item.key.value.trim().is_empty() {
                continue;
            }
            let (name, key, type_name) =
                (&function.name, &item.key.name, self.key_type(&item.key).text);
            // A parameter of the key's type may well be the key under another name.
            let is_alike = |it: &Parameter| {
                self.plan.types.read(&it.type_name).is_some_and(|it| it.text == type_name)
            };
            if function.parameters.iter().any(is_alike) {
                let message = format!(
                    "`{name}` has no parameter `{key}` to say which `{}` it means.",
                    item.name
                );
                self.hole(element, HoleKind::Key, message);
            } else {
                self.notes.push(format!(
                    "`{name}` gets the parameter `{key}`, to say which `{}` it means.",
                    item.name
                ));
            }
            function
                .parameters
                .insert(0, Parameter { name: key.clone(), type_name, ..Parameter::default() });
        }
    }

    /// The declarations of keys and storage references. `mentioned` has the names in the snippets.
    pub(super) fn bind_items(
        &mut self,
        frame: &mut Frame,
        function: &Function,
        steps: &Steps,
        mentioned: &HashSet<String>,
    ) -> Vec<Code> {
        let mut lines = Vec::new();
        for (lifecycle, names) in self.items() {
            let (item, step) = (&self.plan.fsm.items[names.index], steps.get(&lifecycle));
            let wish = Wishes::of(item).reference;
            let has_key = function.parameters.iter().any(|it| it.name == item.key.name);
            let is_mentioned = (mentioned.contains(&names.reference)
                && !frame.has(&names.reference))
                || (is_legal(&wish) && mentioned.contains(&wish));
            let is_own = frame.declared.contains(wish.as_str());
            let is_wanted = is_mentioned
                && !is_own
                && (has_key || !(item.key.value.trim().is_empty() || frame.has(&wish)));
            if step.is_none() && !is_wanted {
                if has_key && !is_own && !frame.has(&names.reference) {
                    frame.show(&names.reference, &format!("{} storage", names.struct_name));
                }
                continue;
            }
            let counts = step.is_some_and(|it| it.creates()) && names.counter.is_some();
            let is_result = function.returns.iter().any(|it| it.name == item.key.name);
            let key = match frame.printed.get(&item.key.name).cloned() {
                // Another item's key may have the same name, and must not replace the counter.
                Some(key) if !is_result && !counts => key,
                found => {
                    let result = found.filter(|_| is_result);
                    self.bind_key(frame, names, result, counts, &mut lines)
                }
            };
            let mut reference = format!("{}[{key}]", names.collection);
            // A body may declare the reference itself, and what is printed above it then does without.
            if !is_own {
                let (name, type_name) =
                    (frame.fresh(&wish), format!("{} storage", names.struct_name));
                lines.push(format!("{type_name} {name} = {reference};").into());
                frame.show(&name, &type_name);
                reference = name;
            }
            // The fields of an item called `Block` must not take over `block.timestamp`.
            if reference != wish && !among("abi block msg tx", &wish) {
                let fields = item.fields.iter().map(|it| it.name.clone()).chain(["state".into()]);
                frame
                    .aliases
                    .entry(wish)
                    .or_insert(Alias::Owner(fields.collect(), reference.clone()));
            }
            frame.items.insert(lifecycle, reference);
        }
        lines
    }

    /// Sets a key that is no parameter, and gives its expression. `result` is a result of its name.
    fn bind_key(
        &mut self,
        frame: &mut Frame,
        names: &ItemNames,
        result: Option<String>,
        counts: bool,
        lines: &mut Vec<Code>,
    ) -> String {
        let (key, element) = (&self.plan.fsm.items[names.index].key, Element::Item(names.index));
        let type_ = self.key_type(key);
        let value = match names.counter.clone().filter(|_| counts) {
            Some(counter) => Some(counter),
            None => self.expression(frame, &key.value, element, HoleKind::Key, "The key's value"),
        };
        let value = value
            .unwrap_or_else(|| type_.zero().map_or(format!("{}(0)", type_.text), String::from));
        let part = Code::from(&value).part(element, Role::Key);
        if let Some(result) = result {
            lines.push(code![&result, " = ", part, ";"]);
            return result;
        }
        let type_name = type_.text + if type_.class == Class::Value { "" } else { " memory" };
        let name = if frame.declared.contains(key.name.as_str()) {
            let name = frame.fresh(&key.name);
            frame.show(&name, &type_name);
            name
        } else {
            frame.declare(&key.name, &type_name, false)
        };
        lines.push(code![type_name, " ", &name, " = ", part, ";"]);
        name
    }
}
