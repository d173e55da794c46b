//! The errors and modifiers that are declared only once some function needs them.

use std::collections::{HashMap, HashSet};

use super::Writer;
use crate::fsm::Transition;
use crate::print::NameKind;
use crate::print::plan::{Plan, Wishes};
use crate::print::text::code::{Code, code};
use crate::print::text::identifier::{Namespace, spelled};
use crate::print::text::prose::string_literal;

pub const UNAUTHORIZED: &str = "Unauthorized";
pub const TOO_EARLY: &str = "TooEarly";
pub const TOO_LATE: &str = "TooLate";
/// Characters of a condition in an error. Each one adds to the deployed code.
const MAX_CONDITION_LENGTH: usize = 96;

#[derive(Default)]
pub struct Helpers {
    namespace: Namespace,
    /// Every name that a local may have, and that would hide a helper.
    locals: HashSet<String>,
    /// The name that each helper got, by what it is for.
    names: HashMap<String, String>,
    pub errors: Vec<Code>,
    pub modifiers: Vec<Code>,
    pub lock: Code,
    pub inherits_guard: bool,
}

impl Helpers {
    pub fn new(plan: &Plan) -> Self {
        let references = plan.fsm.items.iter().map(|item| Wishes::of(item).reference);
        let locals = plan.usage.locals.iter().map(|it| spelled(it, "value")).chain(references);
        Self { namespace: plan.namespace.clone(), locals: locals.collect(), ..Self::default() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.namespace.has(name)
    }
}

/// A revert string, or a call of a custom error.
pub enum Reason {
    Text(String),
    Error(Code),
}

impl Reason {
    pub fn revert(self) -> Code {
        match self {
            Self::Text(literal) => code!["revert(", literal, ");"],
            Self::Error(call) => code!["revert ", call, ";"],
        }
    }

    pub fn when(self, condition: Code) -> Code {
        let (test, revert) = (code!["if (", condition, ") "], self.revert());
        let fits = test.width() + revert.width() + 8 <= crate::print::text::code::WIDTH;
        code![test, if fits { revert } else { revert.block() }]
    }

    pub fn unless(self, condition: Code) -> Code {
        let reason = match self {
            Self::Text(literal) => literal.into(),
            Self::Error(call) => call,
        };
        code!["require(", Code::list(vec![condition, reason], 16), ");"]
    }
}

impl Writer<'_> {
    /// The name for a helper, and whether it has yet to be declared.
    fn helper(&mut self, purpose: &str, wish: &str) -> (String, bool) {
        if let Some(name) = self.helpers.names.get(purpose) {
            return (name.clone(), false);
        }
        // A local that has to give way gets an underscore, so a helper gets a number.
        let Helpers { namespace, locals, .. } = &mut self.helpers;
        let mut names = [wish.to_owned()].into_iter().chain((2..).map(|it| format!("{wish}{it}")));
        let name = names.find(|it| !locals.contains(it) && namespace.take(it)).unwrap_or_default();
        self.helpers.names.insert(purpose.into(), name.clone());
        (name, true)
    }

    pub(super) fn error(&mut self, wish: &str, parameter: &str) -> String {
        let errors = &self.plan.fsm.errors;
        if let Some(at) = errors.iter().position(|it| it.name == wish && it.parameters.is_empty())
            && parameter.is_empty()
            && self.plan.names.errors[at] == wish
        {
            return wish.into();
        }
        let (name, is_new) = self.helper(wish, wish);
        if is_new {
            self.helpers.errors.push(format!("error {name}({parameter});").into());
            self.list(&name, NameKind::Error, format!("({parameter})"));
        }
        name
    }

    pub(super) fn reason(&mut self, message: &str, error: &str) -> Reason {
        if message.is_empty() {
            Reason::Error(code![self.error(error, ""), "()"])
        } else {
            Reason::Text(string_literal(message))
        }
    }

    /// The first message among the transitions, or else an error that says what they ask for.
    pub(super) fn refusal(&mut self, transitions: &[&Transition]) -> Reason {
        if let Some(transition) = transitions.iter().find(|it| !it.message.is_empty()) {
            return self.reason(&transition.message, "");
        }
        let conditions = transitions.iter().filter_map(|it| {
            let texts = [&it.condition, &it.guard].map(|text| text.trim());
            texts.into_iter().find(|text| !text.is_empty() && *text != "true")
        });
        let mut text = Some(conditions.collect::<Vec<_>>().join("; or "))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| "the right time".into());
        if let Some((end, _)) = text.char_indices().nth(MAX_CONDITION_LENGTH) {
            text.replace_range(end.., "...");
        }
        let error = self.error("ConditionNotMet", "string condition");
        Reason::Error(code![error, "(", string_literal(&text), ")"])
    }

    /// Bodies may use the printer's errors too.
    pub(super) fn declare_mentioned_errors(&mut self) {
        for error in [UNAUTHORIZED, TOO_EARLY, TOO_LATE] {
            if self.plan.usage.called.contains(error) && !self.plan.namespace.has(error) {
                self.error(error, "");
            }
        }
    }

    pub(super) fn modifier(
        &mut self,
        purpose: &str,
        wish: &str,
        parameter: &str,
        check: Code,
    ) -> String {
        let (name, is_new) = self.helper(purpose, wish);
        if is_new {
            let body = Code::lines([check, "_;".into()]).block();
            self.helpers.modifiers.push(code![format!("modifier {name}({parameter}) "), body]);
        }
        name
    }

    /// OpenZeppelin's where the contract inherits from it anyway: the import slows analysis.
    pub(super) fn reentrancy_guard(&mut self) -> Code {
        if !self.plan.bases.direct.is_empty() {
            self.helpers.inherits_guard = true;
        } else if let (lock, true) = self.helper("the lock", "_entered") {
            let check = self.reason("", "Reentered").when((&lock).into());
            let body = Code::lines([check, format!("{lock} = true;\n_;\n{lock} = false;").into()]);
            self.helpers.lock = format!("bool private {lock};").into();
            self.helpers.modifiers.push(code!["modifier nonReentrant() ", body.block()]);
        }
        "nonReentrant".into()
    }
}
