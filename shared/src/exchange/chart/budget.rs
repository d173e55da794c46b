//! Stops a small chart that multiplies out without end, in transitions or in their text.

use crate::exchange::ImportError;
use crate::exchange::graph::Label;
use crate::fsm::{MAX_BYTES, MAX_TRANSITIONS};

#[derive(Default)]
pub struct Budget {
    transitions: usize,
    bytes: usize,
}

impl Budget {
    pub fn add_transition(&mut self, label: &Label, target: &str) -> Result<(), ImportError> {
        self.transitions += 1;
        if self.transitions > MAX_TRANSITIONS {
            return Err(ImportError::new(format!(
                "the machine has more than {MAX_TRANSITIONS} transitions"
            )));
        }
        self.add_text(label, target)
    }

    pub fn add_text(&mut self, label: &Label, name: &str) -> Result<(), ImportError> {
        self.bytes += label.trigger.len() + label.condition.len() + label.action.len() + name.len();
        if self.bytes > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(ImportError::new(format!(
                "as SmartFSM the machine is larger than {limit} MiB"
            )));
        }
        Ok(())
    }
}
