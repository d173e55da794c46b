//! A machine from one question to a model: changed as words describe, or read out of a contract.

use super::{Settings, prompts};
use crate::fsm::{self, Fsm};
use crate::text::normalize;
use crate::wire::{ChatRequest, Reply};

/// It carries no schema, since one would make the model drop the typed keys.
pub fn change_request(current: &Fsm, change: &str, settings: &Settings) -> ChatRequest {
    settings.chat(prompts::machine_change(current, change.trim()))
}

/// The machine that the model proposes, with the person's drawing kept, or why there is none.
pub fn changed_machine(current: &Fsm, reply: &Reply) -> Result<Fsm, String> {
    let mut proposed = machine_in(reply)?;
    if proposed.design() == current.design() {
        return Err("The model changed nothing. Try other words.".into());
    }
    proposed.adopt_drawing(current);
    Ok(proposed)
}

/// For a contract in which [`crate::recover::recover`] finds no machine.
pub fn recovery_request(source: &str, settings: &Settings) -> ChatRequest {
    let schema = settings.schema.then(prompts::machine_schema);
    ChatRequest { schema, ..settings.chat(prompts::machine_of_contract(source.trim())) }
}

/// The machine that the model read out of the contract of this name, or why there is none.
pub fn recovered_machine(contract: &str, reply: &Reply) -> Result<Fsm, String> {
    Ok(Fsm { contract_name: contract.into(), ..machine_in(reply)? })
}

fn machine_in(reply: &Reply) -> Result<Fsm, String> {
    if reply.cut_off {
        return Err("The model's reply was cut off at its length limit.".into());
    }
    let document = fsm::read(fsm::json_in_reply(&normalize(&reply.text)));
    // A value that was misread would be dropped from the machine without anyone seeing it.
    if let Some(error) = document.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(format!("The model's reply is not a machine. {}", error.message));
    }
    let proposed = document.fsm.filter(|fsm| !fsm.states.is_empty());
    proposed.ok_or_else(|| "The model's reply is a machine with no states.".into())
}
