//! Lets an account call back while it is being paid, by lending it code for one transaction.

use alloy_primitives::Bytes;
use engine::revm::bytecode::opcode::*;
use engine::{DynInspector, Receipt, Transaction, World};

/// With less gas than this, as from `transfer`, the account only accepts the payment.
const LEAST_GAS: u16 = 10_000;

pub(super) fn send(
    world: &mut World,
    outer: &Transaction,
    inner: &Transaction,
    inspector: Option<&mut DynInspector>,
) -> (Receipt, Option<bool>) {
    let own_code = world.code(inner.from);
    world.set_code(inner.from, code(inner));
    let mut receipt = world.send(outer, inspector);
    world.set_code(inner.from, own_code);
    let report = receipt.logs.iter().position(|log| log.address == inner.from);
    let report = report.map(|index| receipt.logs.remove(index));
    (receipt, report.map(|log| log.topics().iter().any(|success| !success.is_zero())))
}

/// Makes the call once and logs whether it succeeded. It answers with the selector that it was
/// called by, which is how a token's receiver accepts.
fn code(inner: &Transaction) -> Bytes {
    let length = (inner.data.len() as u32).to_be_bytes();
    let assemble = |accept_at: u8, data_at: u8| {
        let call_back: &[&[u8]] = &[
            &[GAS, PUSH2],
            &LEAST_GAS.to_be_bytes(),
            &[GT, PUSH0, TLOAD, OR, PUSH1, accept_at, JUMPI, PUSH1, 1, PUSH0, TSTORE, PUSH4],
            &length,
            &[PUSH1, data_at, PUSH0, CODECOPY, PUSH0, PUSH0, PUSH4],
            &length,
            &[PUSH0, PUSH32],
            &inner.value.to_be_bytes::<32>(),
            &[PUSH20],
            &inner.to.unwrap_or_default().into_array(),
            &[GAS, CALL, PUSH0, PUSH0, LOG1],
        ];
        call_back.concat()
    };
    let accept = [
        JUMPDEST,
        PUSH0,
        CALLDATALOAD,
        PUSH1,
        224,
        SHR,
        PUSH1,
        224,
        SHL,
        PUSH0,
        MSTORE,
        PUSH1,
        32,
        PUSH0,
        RETURN,
    ];
    let accept_at = assemble(0, 0).len() as u8;
    let call_back = assemble(accept_at, accept_at + accept.len() as u8);
    [&call_back[..], &accept, &inner.data].concat().into()
}
