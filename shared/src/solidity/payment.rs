//! Notes what a function pays, and what it books to be paid later.

use super::ast::Node;
use super::term::{Origin, Term};
use super::walk::Walker;
use crate::wire::Asset;

/// The functions of the token standards and of OpenZeppelin, without a leading underscore.
const TOKEN_PAYMENTS: [&str; 7] = [
    "transfer",
    "transferFrom",
    "safeTransfer",
    "safeTransferFrom",
    "safeBatchTransferFrom",
    "mint",
    "safeMint",
];

impl<'a> Walker<'a> {
    /// The `f{value: x}` of a call.
    pub(super) fn call_options(&mut self, node: Node<'a>) -> Term {
        self.evaluate(node.get("expression"));
        for (name, option) in node.list("names").zip(node.list("options")) {
            let amount = self.evaluate(option);
            if name.0 == "value" {
                self.pay(Asset::Ether, &amount);
            }
        }
        Term::unknown()
    }

    /// `kind` is solc's word for the type of the function that is called.
    pub(super) fn note_payment(&mut self, call: Node<'a>, kind: &str, arguments: &[Term]) {
        let Some(last) = arguments.last() else { return };
        match kind {
            "transfer" | "send" | "setvalue" | "selfdestruct" => self.pay(Asset::Ether, last),
            _ if self.pays_tokens(call, kind) => self.pay(Asset::Token, last),
            _ => {}
        }
    }

    /// OpenZeppelin's `Address.sendValue` pays with the `call` of inline assembly.
    pub(super) fn note_assembly_payments(&mut self, assembly: Node<'a>) {
        let mut pending = vec![assembly];
        while let Some(node) = pending.pop() {
            pending.extend(node.children());
            let is_call = node.get("functionName").name() == "call";
            let Some(value) = node.list("arguments").nth(2).filter(|_| is_call) else { continue };
            let mut references = assembly.list("externalReferences");
            let reference = references.find(|it| it.string("src") == value.string("src"));
            let local =
                reference.and_then(|it| self.frame.locals.get(&it.0["declaration"].as_i64()?));
            let literal = || Term::new(value.string("value"), Origin::Constant);
            self.pay(Asset::Ether, &local.cloned().unwrap_or_else(literal));
        }
    }

    /// A write to storage.
    pub(super) fn note_booking(&mut self, mut target: Node, operator: &str, value: &Term) {
        while target.kind() == "IndexAccess" {
            target = target.get("baseExpression");
        }
        let key = if target.kind() == "MemberAccess" { "memberName" } else { "name" };
        let name = target.string(key).to_owned();
        if operator == "-=" || value.is_zero() {
            self.payments.debits.insert(name);
        } else if operator == "+=" || value.origin != Origin::Constant {
            self.payments.credits.push(name);
        }
    }

    fn pays_tokens(&self, call: Node, kind: &str) -> bool {
        let callee = call.get("expression");
        let name = callee.string(if callee.kind() == "Identifier" { "name" } else { "memberName" });
        // The source's own helpers are judged by what they do, not by their names.
        let declared = self.program.referenced(callee);
        let is_imported = declared.is_some_and(|it| self.program.own_span(it).is_none());
        let recipient = call.list("arguments").nth(1).map(|it| self.program.text(it));
        let collects = name.ends_with("From") && recipient == Some("address(this)");
        TOKEN_PAYMENTS.contains(&name.trim_start_matches('_'))
            && (kind == "external" || is_imported)
            && !collects
    }

    fn pay(&mut self, asset: Asset, amount: &Term) {
        if asset == Asset::Ether && amount.is_zero() {
            return;
        }
        self.payments.pays.insert(asset);
        self.payments.debits.extend(amount.reads.iter().map(|name| name.to_string()));
    }
}
