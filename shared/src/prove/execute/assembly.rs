//! Inline assembly is not followed. It may stand where it cannot write storage.

use alloy_primitives::{U256, uint};

use super::storage::Place;
use super::value::{Kind, Value, kind_of};
use super::variable::Target;
use super::{Executor, Outcome};
use crate::solidity::ast::Node;

/// Where OpenZeppelin's `ReentrancyGuard` keeps its lock. It is a hash of a name, so no variable
/// is there; any other slot could be an item's.
const LOCK_SLOT: U256 =
    uint!(0x9b779b17422d0df92223018b32b4d1fa46e071723d6817e2486d003becc55f00_U256);
/// The id that stands for it, which no declaration has.
const LOCK_ID: i64 = i64::MIN;

impl<'a> Executor<'a, '_> {
    pub(super) fn assembly(&mut self, node: Node<'a>) -> Outcome {
        let tree = node.get("AST").present().ok_or("has assembly from before Solidity 0.6")?;
        let declaration = |name: Node| {
            let mut references = node.list("externalReferences");
            references.find(|it| it.string("src") == name.string("src"))?.0["declaration"].as_i64()
        };
        if let Some(pointer) = self.pointer_to_lock(tree, declaration) {
            return self.store(Target::Local(pointer), Value::Pointer(Place::variable(LOCK_ID)));
        }
        self.write_memory();
        let references = node.list("externalReferences").count();
        let (mut pending, mut calls_outside) = (vec![tree], false);
        while let Some(part) = pending.pop() {
            self.terms.work += 1;
            pending.extend(part.children());
            match part.get("functionName").name() {
                "sstore" => return Err("writes storage in assembly"),
                "delegatecall" | "callcode" | "extdelegatecall" => {
                    return Err("uses delegatecall, which may write any storage");
                }
                "return" | "stop" | "selfdestruct" => return Err("ends the call in assembly"),
                "call" | "extcall" | "create" | "create2" | "eofcreate" => calls_outside = true,
                _ => {}
            }
            self.terms.work += part.list("variableNames").count() * references;
            self.check_size()?;
            for id in part.list("variableNames").filter_map(declaration) {
                let local = self.frame().locals.get(&id).map(|local| kind_of(local.declaration));
                if local.is_none_or(|kind| kind == Kind::Pointer) {
                    return Err("sets a storage pointer in assembly");
                }
                self.forget_local(self.current, id);
            }
        }
        if calls_outside { self.call_outside() } else { Ok(()) }
    }

    /// The pointer's id, if the block is `pointer.slot := slot` for a `Uint256Slot` at the lock.
    fn pointer_to_lock(
        &mut self,
        tree: Node,
        declaration: impl Fn(Node) -> Option<i64>,
    ) -> Option<i64> {
        let [assignment] = tree.list("statements").collect::<Vec<_>>()[..] else { return None };
        let pointer = declaration(assignment.list("variableNames").next()?)?;
        let Value::Word(slot) = self.local(declaration(assignment.get("value"))?) else {
            return None;
        };
        let type_name = self.frame().locals.get(&pointer)?.declaration.get("typeName");
        let members: Vec<_> = self.code.program.referenced(type_name)?.list("members").collect();
        let is_word =
            matches!(members[..], [it] if (it.name(), it.type_id()) == ("value", "t_uint256"));
        (is_word && self.terms.constant(slot) == Some(LOCK_SLOT)).then_some(pointer)
    }
}
