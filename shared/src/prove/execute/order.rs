//! Solidity leaves the order of operands open. Code whose result depends on it is not followed.

use super::storage::Path;
use super::value::Value;
use super::{Executor, Outcome};
use crate::solidity::ast::Node;

const UNORDERED: &str = "depends on an order of evaluation that Solidity leaves open";

/// A local variable goes by its frame and its id.
#[derive(Clone, PartialEq)]
pub enum Access {
    Read(Path),
    Write(Path),
    ReadLocal(usize, i64),
    WriteLocal(usize, i64),
    ReadMemory,
    WriteMemory,
    OutsideCall,
}

impl Access {
    fn is_change(&self) -> bool {
        !matches!(self, Self::Read(_) | Self::ReadLocal(..) | Self::ReadMemory)
    }

    fn disturbs(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Write(a), Self::Read(b) | Self::Write(b)) => a.overlaps(b),
            (Self::WriteLocal(a, b), Self::ReadLocal(c, d) | Self::WriteLocal(c, d)) => {
                (a, b) == (c, d)
            }
            (Self::WriteMemory, Self::ReadMemory) => true,
            (Self::OutsideCall, Self::Read(_) | Self::Write(_)) => true,
            _ => false,
        }
    }
}

impl<'a> Executor<'a, '_> {
    pub(super) fn operands(
        &mut self,
        operands: impl IntoIterator<Item = Node<'a>>,
    ) -> Outcome<Vec<Value>> {
        let (first, memory_age) = (self.accesses.len(), self.memory_age);
        let mut values = Vec::new();
        for operand in operands {
            let start = self.accesses.len();
            let value = self.expression(operand)?;
            // What it points to may be copied at any moment.
            if let Value::Pointer(place) = &value {
                self.accesses.push(Access::Read(place.path.clone()));
            }
            self.check_order(first..start, start)?;
            values.push(value);
        }
        if self.memory_age != memory_age {
            values = values.into_iter().map(Value::without_memory).collect();
        }
        Ok(values)
    }

    /// Fails unless the accesses from `start` on could as well come before the `earlier` ones.
    pub(super) fn check_order(&mut self, earlier: std::ops::Range<usize>, start: usize) -> Outcome {
        let (earlier, later) = (&self.accesses[earlier], &self.accesses[start..]);
        if earlier.is_empty() || later.is_empty() {
            return Ok(());
        }
        for (changes, others) in [(earlier, later), (later, earlier)] {
            self.terms.work += changes.len();
            let is_shared = |it: &&Access| match it {
                // A callee's locals are its own.
                Access::WriteLocal(frame, _) => *frame <= self.current,
                other => other.is_change(),
            };
            for change in changes.iter().filter(is_shared) {
                self.terms.work += others.len();
                self.check_size()?;
                if others.iter().any(|other| change.disturbs(other)) {
                    return Err(UNORDERED);
                }
            }
        }
        Ok(())
    }
}
