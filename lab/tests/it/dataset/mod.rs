//! `dataset`, run as a user runs it.

mod labelling;
mod sources;
mod steps;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::Folder;

impl Folder {
    /// Those of a file of the dataset.
    fn rows(&self, name: &str) -> Vec<Value> {
        let text = self.read(&format!("out/{name}.jsonl"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn ids(&self, name: &str) -> Vec<String> {
        self.rows(name).iter().map(|row| text(&row["id"])).collect()
    }

    /// Why each id was left out, with the reasons of one id joined.
    fn reasons(&self) -> BTreeMap<String, String> {
        let mut reasons = BTreeMap::<_, Vec<_>>::new();
        for row in self.rows("dropped") {
            reasons.entry(text(&row["id"])).or_default().push(text(&row["reason"]));
        }
        reasons.into_iter().map(|(id, reasons)| (id, reasons.join(" "))).collect()
    }

    #[track_caller]
    fn assert_reasons(&self, wanted: &[(&str, &str)]) {
        let wanted = wanted.iter().map(|(id, reason)| (id.to_string(), reason.to_string()));
        assert_eq!(self.reasons(), wanted.collect(), "{}", self.read("out/dropped.jsonl"));
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

fn reply(row: &Value) -> String {
    text(&row["messages"].as_array().unwrap().last().unwrap()["content"])
}

fn prompt(row: &Value) -> Value {
    row["messages"].as_array().unwrap().split_last().unwrap().1.into()
}
