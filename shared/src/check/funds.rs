//! Dead ends in which ether would stay for ever.

use std::collections::HashSet;

use petgraph::visit::{Dfs, EdgeRef, Walker};

use super::{Checker, Diagnostic};
use crate::fsm::{Element, Function, code};

/// With no typed keys, only its name can tell that a function takes funds.
const PAYING_IN: [&str; 7] = ["pay", "deposit", "fund", "bid", "contribute", "donate", "stake"];
const PAYING_OUT: [&str; 5] = ["call", "transfer", "send", "sendValue", "selfdestruct"];

impl Checker<'_> {
    pub(super) fn check_stranded_funds(&mut self) {
        let fsm = self.fsm;
        let keeping = fsm.functions.iter().filter(|function| keeps_funds(function));
        let keeping: HashSet<_> = keeping.map(|function| function.name.as_str()).collect();
        let exits = fsm.functions.iter().filter(|function| may_pay_out(function));
        let exits: Vec<_> = exits.filter(|it| !self.actions.contains(it.name.as_str())).collect();
        if exits.iter().any(|function| function.only_in.is_empty()) {
            return;
        }
        let with_exit: HashSet<_> = exits.iter().flat_map(|function| &function.only_in).collect();
        let funded = self.funded_states(&keeping);
        for (index, state) in fsm.states.iter().enumerate() {
            let mut ways_on = state.transitions.iter();
            let is_dead_end =
                ways_on.all(|it| it.target == state.name && keeping.contains(&*it.action));
            if is_dead_end
                && funded.contains(&index)
                && !state.is_final
                && !with_exit.contains(&state.name)
            {
                let message = format!("funds can be stranded in `{}`", state.name);
                let help = "add a transition that pays them out; if none remain, mark it `final`";
                let diagnostic = Diagnostic::warning("stranded-funds", message, help);
                self.report(Element::State(index), "/name", diagnostic);
            }
        }
    }

    /// The states that a payment leads straight to. If the machine marks its intended ends, an
    /// unmarked one is suspect however long ago the payment was, so all later states count too.
    fn funded_states(&self, keeping: &HashSet<&str>) -> HashSet<usize> {
        let fsm = self.fsm;
        let payments = self.graph.edge_references().filter(|edge| {
            fsm.transition(*edge.weight()).is_some_and(|it| keeping.contains(it.action.as_str()))
        });
        let paid_items = fsm.machines().into_iter().filter(|machine| {
            machine.item.is_some_and(|item| keeping.contains(fsm.items[item].action.as_str()))
        });
        let mut search = Dfs::empty(&self.graph);
        search.stack.extend(payments.map(|edge| edge.target()));
        search.stack.extend(paid_items.map(|it| petgraph::graph::NodeIndex::new(it.initial)));
        if fsm.states.iter().any(|state| state.is_final) {
            search.iter(&self.graph).map(|node| node.index()).collect()
        } else {
            search.stack.iter().map(|node| node.index()).collect()
        }
    }
}

fn takes_funds(function: &Function) -> bool {
    function.payable || (function.body.is_none() && PAYING_IN.contains(&function.name.as_str()))
}

fn keeps_funds(function: &Function) -> bool {
    takes_funds(function) && !function.body.as_deref().is_some_and(sends)
}

fn may_pay_out(function: &Function) -> bool {
    !function.view && function.body.as_deref().map_or(!takes_funds(function), sends)
}

fn sends(body: &str) -> bool {
    code::words(body).any(|word| PAYING_OUT.contains(&&body[word]))
}
