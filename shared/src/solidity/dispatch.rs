//! Says which code a call runs, given the contract that is deployed.

use super::ast::{Node, Program};

/// Such as `internal`, `external`, `event` or `require`.
pub fn call_kind(callee: Node<'_>) -> &str {
    let function_type = callee.type_id().split('$').next().unwrap_or_default();
    function_type.split('_').nth(2).unwrap_or_default()
}

/// The override of a function or modifier that the first of these contracts has.
pub fn most_derived<'a>(declared: Node<'a>, contracts: &[Node<'a>]) -> Node<'a> {
    let mut members = contracts.iter().flat_map(|contract| contract.list("nodes"));
    let found = members.find(|member| {
        member.name() == declared.name()
            && member.kind() == declared.kind()
            && member.get("body").present().is_some()
            && member.parameter_types() == declared.parameter_types()
    });
    found.unwrap_or(declared)
}

/// `lineage` is the deployed contract and its bases, and `caller` the function that the call is in.
pub fn resolve<'a>(
    program: &Program<'a>,
    lineage: &[Node<'a>],
    caller: Option<Node<'a>>,
    callee: Node<'a>,
) -> Option<Node<'a>> {
    let declared = program.referenced(callee)?;
    let position = |member: Node| {
        let scope = program.scope(member)?;
        lineage.iter().position(|contract| contract.id() == scope.id())
    };
    let candidates = match (callee.kind(), position(declared)) {
        ("Identifier", Some(_)) => lineage,
        _ if callee.get("expression").name() == "super" => &lineage[position(caller?)? + 1..],
        _ => &[],
    };
    Some(most_derived(declared, candidates))
}
