//! Which functions call other contracts, and which read nothing.

use std::collections::HashSet;

use super::libraries::is_library;
use super::usage::with_dependents;
use super::{Plan, values};
use crate::fsm::Function;
use crate::print::text::identifier::among;
use crate::print::text::tokens::Tokens;

/// Members that run no other contract's code, or only code that cannot change anything.
const HARMLESS: &str = "push pop concat encode encodePacked encodeCall encodeWithSelector \
    encodeWithSignature decode staticcall toString toHexString recover tryRecover \
    toEthSignedMessageHash toUint128 toUint96 toUint64 toUint32 toInt256 balanceOf allowance \
    totalSupply decimals name symbol ownerOf getApproved isApprovedForAll supportsInterface";
const ENVIRONMENT: &str = "msg block tx this super gasleft blockhash assembly SignatureChecker";

#[derive(Default)]
pub struct Effects<'a> {
    calling_out: HashSet<&'a str>,
    pub guarded: HashSet<&'a str>,
    pub pure: HashSet<&'a str>,
}

impl<'a> Plan<'a> {
    pub(super) fn find_effects(&mut self) {
        let functions = &self.fsm.functions;
        let body =
            |function: &'a Function| Tokens::new(function.body.as_deref().unwrap_or_default());
        let bodies: Vec<_> = functions.iter().map(|it| (it.name.as_str(), body(it))).collect();
        let mut calls = Vec::new();
        for (name, tokens) in &bodies {
            let called = tokens.all().filter(|&at| tokens.is_name(at) && tokens.is_called(at));
            calls.extend(called.map(|at| (*name, tokens.at(at))));
        }
        let direct = bodies.iter().filter(|(_, it)| it.all().any(|at| self.calls_out(it, at)));
        let calling_out = with_dependents(direct.map(|(name, _)| *name), &calls);
        let entries = functions.iter().filter(|it| !it.view && !it.internal).map(|it| &*it.name);
        let entries: HashSet<_> = entries.filter(|name| calling_out.contains(name)).collect();
        // A second guard on the way would refuse every call.
        let callers = calls.iter().filter(|(_, called)| entries.contains(called));
        let above = with_dependents(callers.map(|(caller, _)| *caller), &calls);
        let guarded = &entries - &above;

        let stored = self.stored_names();
        let reads = |index: &usize| {
            let (function, tokens) = (&functions[*index], &bodies[*index].1);
            let is_view = function.view || self.bases.inherited(function).is_some_and(|it| it.view);
            let hidden: HashSet<_> = function.parameters.iter().map(|it| &*it.name).collect();
            let is_read = |at| {
                let word = tokens.at(at);
                if tokens.is_name(at) {
                    let is_stored = stored.contains(word) && !hidden.contains(word);
                    is_stored || among(ENVIRONMENT, word) || word == "storage"
                } else {
                    tokens.before(at) == "." && reads_through_member(tokens, at)
                }
            };
            !is_view
                || function.body.is_none()
                || !(function.callers.is_empty() && self.steps[*index].0.is_empty())
                || tokens.all().any(is_read)
        };
        let reading = (0..functions.len()).filter(reads).map(|index| bodies[index].0);
        let reading = with_dependents(reading, &calls);
        let pure =
            bodies.iter().map(|(name, _)| *name).filter(|it| !reading.contains(it)).collect();
        self.effects = Effects { calling_out, guarded, pure };
    }

    /// The names whose use makes a function at least `view`.
    fn stored_names(&self) -> HashSet<&str> {
        let variables = self.fsm.variables.iter().enumerate();
        // solc folds an immutable number into the code, and so counts reading it as pure.
        let is_folded = |at: usize| {
            self.is_immutable(at) && values::is_number(&self.fsm.variables[at].initial_value)
        };
        let variables = variables.filter(|(at, _)| !is_folded(*at));
        let variables = variables.flat_map(|(at, it)| [&*it.name, &*self.names.variables[at]]);
        let constants = self.fsm.constants.iter().filter(|it| !self.is_constant(it));
        let machines = self.names.machines.iter().flat_map(|machine| match &machine.item {
            Some(item) => [&*item.collection, &item.reference]
                .into_iter()
                .chain(item.counter.as_deref())
                .collect(),
            None => vec![machine.variable.as_str()],
        });
        let inherited = self.bases.functions().map(|it| -> &str { &it.name });
        variables
            .chain(constants.map(|it| &*it.name))
            .chain(machines)
            .chain(inherited)
            .chain(["_msgSender"])
            .collect()
    }

    /// Whether the token starts a call that may run code which changes something elsewhere.
    pub fn calls_out(&self, tokens: &Tokens, at: usize) -> bool {
        let word = tokens.at(at);
        if !tokens.is_called(at) {
            false
        } else if tokens.before(at) == "." {
            let owner = tokens.before(at - 1);
            let is_own_code = is_library(owner) && !among("Address SafeERC20", owner);
            let is_harmless = among(HARMLESS, word) || is_own_code;
            !is_harmless && (owner != "super" || word.starts_with("safe"))
        } else {
            let notifies =
                among("_safeMint _safeTransfer _safeTransferFrom safeTransferFrom", word);
            notifies
                || (self.bases.has("ERC1155") && among("_mint _mintBatch", word))
                || among("call delegatecall", word)
                || self.effects.calling_out.contains(word)
        }
    }
}

fn reads_through_member(tokens: &Tokens, at: usize) -> bool {
    let (owner, member) = (tokens.before(at - 1), tokens.at(at));
    let computes = among("abi string bytes", owner) || is_library(owner);
    let converts = member.starts_with("to") && member != "totalSupply" && among(HARMLESS, member);
    among("balance code codehash", member)
        || (tokens.is_called(at) && !computes && !converts && !among("recover tryRecover", member))
}
