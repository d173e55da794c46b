//! Folds modifiers into the functions that they guard, since SmartFSM has none.

use super::{Modifier, Reply, WrittenFunction};
use crate::fsm::Function;
use crate::mend::code::Code;

impl Reply {
    /// The function with its modifiers' checks at the start of its body, and the modifiers that
    /// could not be folded in. To ignore those is to drop a check.
    ///
    /// `nonReentrant` is left to the printer. An `onlyOwner` that the reply does not define becomes
    /// the caller `owner`.
    pub fn with_modifiers(&self, written: &WrittenFunction) -> (Function, Vec<String>) {
        let mut function = written.function.clone();
        let (mut checks, mut unknown) = (Vec::new(), Vec::new());
        for applied in &written.modifiers {
            let call = Code::new(applied);
            let defined = self.modifiers.iter().rfind(|it| it.name == call.at(0));
            match (call.at(0), defined.map(|modifier| modifier.checks(&call))) {
                ("nonReentrant", _) => {}
                (_, Some(Some(statements))) => checks.push(statements),
                ("onlyOwner", None) => function.callers = vec!["owner".into()],
                ("onlyRole", None) => {
                    checks.push(format!("_checkRole{};", call.slice(1..call.len())))
                }
                ("whenNotPaused", None) => checks.push("require(!paused(), \"Paused\");".into()),
                ("whenPaused", None) => checks.push("require(paused(), \"Not paused\");".into()),
                _ => unknown.push(applied.clone()),
            }
        }
        if let Some(body) = &mut function.body {
            checks.push(std::mem::take(body));
            *body = checks.join("\n").trim().into();
        }
        (function, unknown)
    }
}

impl Modifier {
    /// Its statements with the arguments put in, if it ends with its only `_;`.
    fn checks(&self, call: &Code) -> Option<String> {
        let code = Code::new(&self.body);
        let placeholder = code.all().find(|at| code.at(*at) == "_")?;
        let arguments = call.arguments(1).unwrap_or_default();
        let is_last =
            placeholder + 2 >= code.len() && matches!(code.before(placeholder), "" | ";" | "}");
        if !is_last || arguments.len() != self.parameters.len() {
            return None;
        }
        let mut checks = String::new();
        for at in 0..placeholder {
            checks += &code.text[code.end_before(at)..code.start_of(at)];
            let parameter = self.parameters.iter().position(|it| it.name == code.at(at));
            match parameter.filter(|_| code.is_reference(at)).map(|index| arguments[index].clone())
            {
                Some(run)
                    if run
                        .clone()
                        .all(|at| call.is_name(at) || call.is_number(at) || call.at(at) == ".") =>
                {
                    checks += call.slice(run)
                }
                Some(run) => checks += &format!("({})", call.slice(run)),
                None => checks += code.at(at),
            }
        }
        Some(checks)
    }
}
