//! Writes a machine as tidy JSON.

use serde_json::Value;

use crate::fsm::Fsm;

/// Values that read best on one line.
const SHORT_VALUES: [&str; 9] =
    ["position", "inherited contracts", "callers", "onlyIn", "actions", "key", "a", "b", "c"];
/// Lists whose entries read best on one line each.
const LISTS_OF_SHORT_VALUES: [&str; 3] = ["parameters", "returns", "fields"];

pub fn write(fsm: &Fsm) -> String {
    let mut printer = Printer { text: String::new(), newline: "\n", step: "  " };
    printer.value(&to_value(fsm), "", Some(""));
    printer.text + "\n"
}

pub(super) fn to_value(fsm: &Fsm) -> Value {
    serde_json::to_value(fsm).expect("a machine holds nothing that JSON cannot")
}

pub(super) struct Printer<'a> {
    pub text: String,
    pub newline: &'a str,
    /// One level of indentation.
    pub step: &'a str,
}

impl Printer<'_> {
    /// Prints the value of `key`, in a line that starts with `indent`; with none, all on one line.
    pub fn value(&mut self, value: &Value, key: &str, indent: Option<&str>) {
        let (entries, [open, close]): (Vec<_>, _) = match value {
            Value::Array(list) => (list.iter().map(|it| (None, it)).collect(), ['[', ']']),
            Value::Object(map) => (map.iter().map(|(k, v)| (Some(&**k), v)).collect(), ['{', '}']),
            scalar => return self.text.push_str(&scalar.to_string()),
        };
        let is_short = SHORT_VALUES.contains(&key)
            || (value.is_object() && LISTS_OF_SHORT_VALUES.contains(&key));
        let indent = indent.filter(|_| !is_short);
        let inner = indent.map(|indent| format!("{indent}{}", self.step));
        self.text.push(open);
        for (index, &(name, entry)) in entries.iter().enumerate() {
            if index > 0 {
                self.text.push(',');
            }
            self.gap(inner.as_deref(), index > 0 || value.is_object());
            self.entry(name, entry, key, inner.as_deref());
        }
        if !entries.is_empty() {
            self.gap(indent, value.is_object());
        }
        self.text.push(close);
    }

    /// A member of an object, or with no name an element of the list under `parent`.
    pub fn entry(&mut self, name: Option<&str>, value: &Value, parent: &str, indent: Option<&str>) {
        if let Some(name) = name {
            self.text.extend([&Value::from(name).to_string(), ": "]);
        }
        self.value(value, name.unwrap_or(parent), indent);
    }

    pub fn gap(&mut self, indent: Option<&str>, spaced: bool) {
        match indent {
            Some(indent) => self.text.extend([self.newline, indent]),
            None if spaced => self.text.push(' '),
            None => {}
        }
    }
}
