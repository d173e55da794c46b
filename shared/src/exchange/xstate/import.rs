//! Reads an XState configuration, in the forms of versions 4 and 5.

use std::collections::HashMap;

use serde_json::Value;

use super::{META_KEY, source};
use crate::exchange::chart::{Arrow, Chart, ROOT, shortened};
use crate::exchange::graph::Label;
use crate::exchange::tokens::name_behind;
use crate::exchange::{ImportError, MAX_NESTING, design};

/// The keys of a state that are read, or that say nothing about its behaviour.
const UNDERSTOOD: &str = "id key type initial states on always after onDone invoke context \
    description meta version schema schemas types tsTypes predictableActionArguments \
    preserveActionOrder strict $schema";

pub fn import(text: &str) -> Result<Chart, ImportError> {
    let machine = source::parse(text)?;
    let mut reader = Reader {
        chart: Chart::new(),
        configs: Vec::new(),
        children: HashMap::new(),
        by_id: HashMap::new(),
    };
    reader.chart.nodes[ROOT].name = machine["id"].as_str().unwrap_or_default().to_owned();
    reader.declare(ROOT, &machine, 0)?;
    for node in 0..reader.configs.len() {
        reader.connect(node)?;
    }
    let mut chart = reader.chart;
    for (name, value) in entries(&machine["context"]) {
        chart.add_variable(name, value.clone());
    }
    if let Some(carried) = machine["meta"].get(META_KEY) {
        chart.design = Some(design::parse(&carried.to_string())?);
    }
    Ok(chart)
}

struct Reader<'a> {
    chart: Chart,
    /// Each node's configuration, by its index in the chart.
    configs: Vec<&'a Value>,
    children: HashMap<(usize, &'a str), usize>,
    by_id: HashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn declare(&mut self, node: usize, config: &'a Value, depth: usize) -> Result<(), ImportError> {
        let name = &self.chart.nodes[node].name;
        if depth > MAX_NESTING {
            return Err(ImportError::too_deep());
        } else if !config.is_object() {
            return Err(ImportError::new(format!("{} is not an object", self.chart.mention(node))));
        } else if config["type"] == "parallel" || config["parallel"] == true {
            return Err(ImportError::unsupported("a parallel state", name));
        } else if config["type"] == "history" || config["history"].is_string() {
            return Err(ImportError::unsupported("a history state", name));
        }
        self.configs.push(config);
        self.by_id.extend(config["id"].as_str().map(|id| (id, node)));
        let state = &mut self.chart.nodes[node];
        state.is_final = config["type"] == "final" || config["meta"][META_KEY]["final"] == true;
        state.description = config["description"].as_str().unwrap_or_default().to_owned();
        for (key, value) in entries(config) {
            if !UNDERSTOOD.split(' ').any(|known| known == key) && !listed(value).is_empty() {
                self.chart.leave_out(&format!("`{key}` ({})", names(value)), node);
            }
        }
        if entries(&config["meta"]).any(|(key, _)| key != META_KEY) {
            self.chart.leave_out("`meta`", node);
        }
        for (key, child) in entries(&config["states"]) {
            let name = name_behind(key, child["meta"][META_KEY]["name"].as_str());
            let index = self.chart.add_node(name, node)?;
            self.children.insert((node, key), index);
            self.declare(index, child, depth + 1)?;
        }
        Ok(())
    }

    fn connect(&mut self, node: usize) -> Result<(), ImportError> {
        let config = self.configs[node];
        if let Some(initial) = config["initial"].as_str().or(config["initial"]["target"].as_str()) {
            let found = self.descend(node, initial).or_else(|| self.resolve(node, initial));
            self.chart.nodes[node].initial =
                Some(found.ok_or_else(|| self.chart.unknown_target(node, initial))?);
        }
        for (event, branches) in entries(&config["on"]) {
            // `null` forbids an event, which, like having no target, keeps it from the outer states.
            let stays = Value::Object(Default::default());
            self.branches(node, event, if branches.is_null() { &stays } else { branches }, "")?;
        }
        for branch in config["on"].as_array().into_iter().flatten() {
            self.branches(node, branch["event"].as_str().unwrap_or_default(), branch, "")?;
        }
        self.branches(node, "", &config["always"], "")?;
        for (delay, branches) in entries(&config["after"]) {
            let unit = if delay.parse::<f64>().is_ok() { " ms" } else { "" };
            let wait = format!("after {delay}{unit}");
            self.chart.notes.add(format!(
                "A contract has no timers, so the delay of {} became the function `timeout`, with \
                 the condition \"{wait}\". Give it a deadline.",
                self.chart.mention(node)
            ));
            self.branches(node, "timeout", branches, &wait)?;
        }
        for branch in listed(&config["onDone"]) {
            let arrow = self.arrow(node, "", branch, "")?;
            self.chart.add_arrow(node, Arrow { on_done: true, ..arrow })?;
        }
        for invoked in listed(&config["invoke"]) {
            let actor = names(invoked.get("src").unwrap_or(invoked));
            self.chart.leave_out(&format!("`invoke` ({actor})"), node);
            self.branches(node, &format!("{actor} done"), &invoked["onDone"], "")?;
            self.branches(node, &format!("{actor} error"), &invoked["onError"], "")?;
        }
        Ok(())
    }

    fn branches(
        &mut self,
        node: usize,
        event: &str,
        branches: &Value,
        wait: &str,
    ) -> Result<(), ImportError> {
        if event.ends_with('*') {
            self.chart.leave_out(&format!("the wildcard transition `{event}`"), node);
            return Ok(());
        }
        listed(branches).iter().try_for_each(|branch| {
            let arrow = self.arrow(node, event, branch, wait)?;
            self.chart.add_arrow(node, arrow)
        })
    }

    fn arrow(
        &mut self,
        node: usize,
        event: &str,
        branch: &Value,
        wait: &str,
    ) -> Result<Arrow, ImportError> {
        let target = match listed(if branch.is_object() { &branch["target"] } else { branch }) {
            [] => None,
            [Value::String(path)] => Some(
                self.resolve(node, path).ok_or_else(|| self.chart.unknown_target(node, path))?,
            ),
            [other] => return Err(self.chart.unknown_target(node, &other.to_string())),
            _ => return Err(ImportError::unsupported("a fork into parallel states", event)),
        };
        if !listed(&branch["actions"]).is_empty() {
            let what =
                format!("the actions ({}) on `{}`", names(&branch["actions"]), shortened(event));
            self.chart.leave_out(&what, node);
        }
        if branch["description"].is_string() {
            self.chart.leave_out(&format!("the description on `{}`", shortened(event)), node);
        }
        let guards = ["guard", "cond"].iter().filter_map(|key| branch.get(key)).map(condition);
        let in_state = branch.get("in").map(|state| format!("in {}", names(state)));
        let mut parts: Vec<_> =
            [wait.to_owned()].into_iter().chain(guards).chain(in_state).collect();
        parts.retain(|part| !part.is_empty());
        let ours = &branch["meta"][META_KEY];
        let (trigger, action) = match ours["trigger"].as_str() {
            Some(trigger) => (trigger.to_owned(), name_behind(event, ours["action"].as_str())),
            None => (event.to_owned(), String::new()),
        };
        Ok(Arrow {
            target,
            label: Label { trigger, condition: parts.join(" and "), action },
            on_done: false,
        })
    }

    /// `#id.child`, `.child` or `sibling.child`.
    fn resolve(&self, node: usize, path: &str) -> Option<usize> {
        if let Some(path) = path.strip_prefix('#') {
            return self.by_id.get(path).copied().or_else(|| {
                let (id, rest) = path.split_once('.')?;
                let unnamed_root = (id == "(machine)").then_some(ROOT);
                self.descend(self.by_id.get(id).copied().or(unnamed_root)?, rest)
            });
        }
        match path.strip_prefix('.') {
            Some(path) => self.descend(node, path),
            None => self.descend(self.chart.nodes[node].parent, path),
        }
    }

    fn descend(&self, from: usize, path: &str) -> Option<usize> {
        let child = |node, key: &str| self.children.get(&(node, key)).copied();
        child(from, &path.replace("\\.", ".")).or_else(|| path.split('.').try_fold(from, child))
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// XState takes one thing wherever it takes a list.
fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(values) => values,
        one => std::slice::from_ref(one),
    }
}

/// The names of actions, guards or actors, which are strings or objects with a `type`.
fn names(value: &Value) -> String {
    let name = |value: &Value| {
        let name = value.as_str().or(value["type"].as_str());
        name.map_or_else(|| value.to_string(), str::to_owned)
    };
    listed(value).iter().map(name).collect::<Vec<_>>().join(", ")
}

fn condition(guard: &Value) -> String {
    match guard.get("params") {
        Some(params) => format!("{}({params})", names(guard)),
        None => names(guard),
    }
}
