//! Makes one file of a contract and its imports, since a model is asked for one.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use server::analysis::Project;
use server::cli::project::{Remapping, name_in_solc};
use shared::solidity::imported_paths;

use super::clean::{LICENCE_MARK, clean, licence_in};
use crate::dataset::similar::{Code, fingerprint, offset};

/// The product's compiler has it, so these imports stay.
const OPENZEPPELIN: &str = "@openzeppelin/contracts/";
/// What the product's prompts ask for.
const CURRENT_PRAGMA: &str = "pragma solidity ^0.8.20;";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Flat {
    licences: Vec<String>,
    versions: Vec<String>,
    /// The other pragmas, and the imports that were not taken in.
    directives: Vec<String>,
    declarations: String,
    /// The fingerprint of each file that was taken in, the main one last.
    pub parts: Vec<u64>,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn add_once(list: &mut Vec<String>, entry: String) {
    if !list.contains(&entry) {
        list.push(entry);
    }
}

impl Flat {
    /// Of its first root.
    pub fn of(project: &Project) -> Self {
        let remappings = project.remappings.iter().filter_map(|it| it.parse().ok()).collect();
        let mut walk = Walk { project, remappings, seen: HashSet::new(), flat: Self::default() };
        project.roots.iter().take(1).for_each(|root| walk.take_in(root));
        walk.flat
    }

    /// With what its source says of it, where no part has an SPDX line.
    pub fn or_licensed(mut self, stated: Option<&str>) -> Self {
        let is_silent = self.licences.is_empty();
        self.licences.extend(stated.filter(|_| is_silent).map(String::from));
        self
    }

    /// Those of all its parts.
    pub fn licence(&self) -> Option<String> {
        let is_choice = |licence: &str| self.licences.len() > 1 && licence.contains(" OR ");
        let each = self
            .licences
            .iter()
            .map(|it| if is_choice(it) { format!("({it})") } else { it.clone() });
        Some(each.collect::<Vec<_>>().join(" AND ")).filter(|it| !it.is_empty())
    }

    pub fn with_current_pragma(&self) -> String {
        self.source(CURRENT_PRAGMA)
    }

    pub fn with_own_pragmas(&self) -> String {
        self.source(&self.versions.join("\n"))
    }

    fn source(&self, pragmas: &str) -> String {
        let licence = self.licence().unwrap_or("UNLICENSED".into());
        let (directives, declarations) = (self.directives.join("\n"), &self.declarations);
        clean(&format!("// {LICENCE_MARK} {licence}\n{pragmas}\n\n{directives}\n\n{declarations}"))
    }
}

struct Walk<'a> {
    project: &'a Project,
    remappings: Vec<Remapping>,
    seen: HashSet<&'a str>,
    flat: Flat,
}

impl<'a> Walk<'a> {
    /// A file follows what it imports, as solc needs of a base.
    fn take_in(&mut self, file: &'a str) {
        let Some(text) = self.project.files.get(file).filter(|_| self.seen.insert(file)) else {
            return;
        };
        let code = Code::of(text);
        let (mut tokens, mut own, mut copied) = (code.tokens(), String::new(), 0);
        while let Some(keyword) = tokens.find(|it| matches!(*it, "import" | "pragma")) {
            let Some(last) = tokens.find(|it| *it == ";") else { break };
            let (start, end) = (offset(text, keyword), offset(text, last) + 1);
            own += &text[copied..start];
            copied = end;
            let directive = &text[start..end];
            match imported_paths(directive).first().and_then(|path| self.resolve(file, path)) {
                Some(imported) => self.take_in(imported),
                None if directive["pragma".len()..].trim_start().starts_with("solidity") => {
                    add_once(&mut self.flat.versions, directive.into());
                }
                None => add_once(&mut self.flat.directives, directive.into()),
            }
        }
        own += &text[copied..];
        // solc takes only one licence line.
        for line in own.lines() {
            match line.split_once(LICENCE_MARK) {
                None => self.flat.declarations += line,
                Some((start, _)) if start.trim() == "//" => {}
                Some((start, rest)) => self.flat.declarations.extend([start, "Licence:", rest]),
            }
            self.flat.declarations.push('\n');
            licence_in(line, None).into_iter().for_each(|it| add_once(&mut self.flat.licences, it));
        }
        self.flat.declarations.push('\n');
        self.flat.parts.push(fingerprint(&code.hashes()));
    }

    /// Etherscan's older form has no folders, so a file's own name may be all that matches.
    fn resolve(&self, importer: &str, import: &str) -> Option<&'a str> {
        let name =
            Some(name_in_solc(importer, import)).filter(|it| !it.starts_with(OPENZEPPELIN))?;
        let remapped = self.remappings.iter().filter_map(|it| it.apply(Path::new(importer), &name));
        let remapped = remapped.max_by_key(|(fit, _)| *fit);
        let name = remapped.map_or(name, |(_, path)| path.to_string_lossy().into_owned());
        let files = &self.project.files;
        let found = files.get_key_value(&name).or_else(|| files.get_key_value(file_name(&name)));
        found.map(|(name, _)| name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_come_first_and_once_under_one_header_and_openzeppelin_stays_an_import() {
        let files = [
            (
                "src/A.sol",
                "// SPDX-License-Identifier: MIT\npragma solidity 0.8.4;\nimport {B} from\n\
              \"lib/B.sol\";\nimport '../x/C.sol';\n// import \"no.sol\";\ncontract A is B {}",
            ),
            (
                "deps/B.sol",
                "// SPDX-License-Identifier: A OR B\npragma solidity ^0.8.0;\n\
              import '../C.sol'; import '@openzeppelin/contracts/O.sol';\ncontract B is C {}",
            ),
            ("C.sol", "pragma abicoder v2; import 'src/A.sol';\ncontract C {}"),
            ("@openzeppelin/contracts/O.sol", "contract O {}"),
        ];
        let flat = Flat::of(&Project {
            files: files.map(|(name, text)| (name.into(), text.into())).into(),
            roots: vec!["src/A.sol".into()],
            remappings: vec!["lib/=deps/".into()],
            ..Project::default()
        });
        let wanted = "// SPDX-License-Identifier: (A OR B) AND MIT\npragma solidity ^0.8.20;\n\n\
            pragma abicoder v2;\nimport '@openzeppelin/contracts/O.sol';\n\ncontract C {}\n\n\
            contract B is C {}\n\n// import \"no.sol\";\ncontract A is B {}\n";
        assert_eq!(flat.with_current_pragma(), wanted);
        assert!(
            flat.with_own_pragmas().contains("pragma solidity 0.8.4;\npragma solidity ^0.8.0;")
        );
    }
}
