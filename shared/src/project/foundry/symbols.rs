//! Finds where a type, an event or an error is declared, and imports it.

use std::collections::{BTreeMap, HashMap};

use crate::evm::B256;
use crate::print::text::identifier::Namespace;
use crate::print::text::prose::string_literal;
use crate::project::OPENZEPPELIN;
use crate::project::files::Plan;
use crate::solidity::ast::Node;

pub struct Symbols<'a> {
    /// The path that each top-level name is imported from.
    files: HashMap<&'a str, String>,
    /// The full name of each event and error, by its selector in hex.
    selectors: HashMap<&'a str, String>,
    enums: HashMap<&'a str, Vec<&'a str>>,
    /// What has been used: by path, each name and what it is called here.
    used: BTreeMap<String, BTreeMap<String, String>>,
}

impl<'a> Symbols<'a> {
    pub fn new(plan: &Plan<'a>) -> Self {
        let imported = plan.analysis.imports.iter().map(|(path, file)| {
            let inside = path.strip_prefix(OPENZEPPELIN).and_then(|rest| rest.split_once('/'));
            (inside.map_or(path.clone(), |(_, rest)| format!("{OPENZEPPELIN}/{rest}")), &file.ast)
        });
        let own = plan.analysis.ast.iter().map(|ast| (format!("../src/{}.sol", plan.name), ast));
        let (mut files, mut members) = (HashMap::new(), Vec::new());
        for (path, ast) in imported.chain(own) {
            for node in Node(ast).list("nodes") {
                files.insert(node.name(), path.clone());
                members.push((None, node));
                members.extend(node.list("nodes").map(|member| (Some(node.name()), member)));
            }
        }
        // ERC-20 and ERC-721 have a `Transfer` of one selector, so the contract's own go last and win.
        let contract = plan.subject.contract;
        let is_own =
            |scope: &str| scope == contract.name || contract.bases.iter().any(|it| it == scope);
        members.sort_by_key(|(scope, _)| scope.is_some_and(is_own));
        let (mut selectors, mut enums) = (HashMap::new(), HashMap::new());
        for (scope, node) in members {
            let name = scope.map_or(node.name().into(), |scope| format!("{scope}.{}", node.name()));
            match node.kind() {
                "EventDefinition" => _ = selectors.insert(node.string("eventSelector"), name),
                "ErrorDefinition" => _ = selectors.insert(node.string("errorSelector"), name),
                "EnumDefinition" => {
                    enums.insert(
                        node.string("canonicalName"),
                        node.list("members").map(Node::name).collect(),
                    );
                }
                _ => {}
            }
        }
        Self { files, selectors, enums, used: BTreeMap::new() }
    }

    /// A name such as `Escrow.Stage`, as this file must write it.
    pub fn name(&mut self, full: &str, names: &mut Namespace) -> String {
        let (first, rest) = full.split_at(full.find(['.', '[']).unwrap_or(full.len()));
        let Some(path) = self.files.get(first) else { return full.into() };
        let local = self.used.entry(path.clone()).or_default().entry(first.into());
        format!("{}{rest}", local.or_insert_with(|| names.claim(first, "Imported")))
    }

    pub fn event(&mut self, selector: B256, names: &mut Namespace) -> Option<String> {
        self.selected(&format!("{selector:x}"), names)
    }

    pub fn error(
        &mut self,
        error: &alloy_json_abi::Error,
        names: &mut Namespace,
    ) -> Option<String> {
        self.selected(&format!("{:x}", error.selector()), names)
    }

    pub fn member(&self, enumeration: &str, number: usize) -> Option<&'a str> {
        self.enums.get(enumeration)?.get(number).copied()
    }

    pub fn imports(&self) -> String {
        let symbol = |(name, local): (&String, &String)| {
            if name == local { name.clone() } else { format!("{name} as {local}") }
        };
        let line = |(path, names): (&String, &BTreeMap<String, String>)| {
            let names: Vec<_> = names.iter().map(symbol).collect();
            format!("import {{{}}} from {};", names.join(", "), string_literal(path))
        };
        self.used.iter().rev().map(line).collect::<Vec<_>>().join("\n")
    }

    fn selected(&mut self, selector: &str, names: &mut Namespace) -> Option<String> {
        let full = self.selectors.get(selector)?.clone();
        Some(self.name(&full, names))
    }
}
