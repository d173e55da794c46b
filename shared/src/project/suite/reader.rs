//! How a test reads a machine's state: by its getter if it has one, else from storage.

use super::Position;
use crate::evm::{Bytes, Chain, DynSolType, Function, Program};
use crate::fsm::Machine;
use crate::print::text::identifier::{lower_first, spelled};
use crate::verify::{MachineMatch, Seen, Step, Store, abi_type, key_value};

/// What a test calls the state of an item that has not been created.
pub const ABSENT: &str = "(none)";

pub struct Reader {
    pub machine: Machine,
    /// What its function would like to be called, such as `orderState`.
    pub name: String,
    pub store: Store,
    pub keys: Vec<DynSolType>,
    pub access: Access,
    /// Each stored number, with the name and the index in `Fsm::states` of what it stands for.
    pub states: Vec<(u64, String, usize)>,
}

pub enum Access {
    /// The state is this one of what the function returns.
    Getter {
        function: Function,
        output: usize,
    },
    Storage,
}

impl Reader {
    pub fn new(matched: &MachineMatch, program: &Program) -> Option<Self> {
        let variable = matched.variable.as_ref()?;
        let keys = variable.steps.iter().filter_map(|step| match step {
            Step::Field { .. } => None,
            Step::Key { type_name } => Some(abi_type(type_name, 32)),
            Step::Index { .. } => Some(DynSolType::Uint(256)),
        });
        let keys: Vec<_> = keys.collect();
        let states = matched.states.iter();
        let states =
            states.filter_map(|it| Some((it.value.as_ref()?.number, it.name.clone(), it.state)));
        let name = match matched.machine.item {
            Some(_) => lower_first(&spelled(&matched.name, "item")) + "State",
            None => "state".into(),
        };
        let getter = program.function(&variable.name).ok().filter(|it| it.inputs == keys);
        Some(Self {
            machine: matched.machine,
            name,
            access: getter.and_then(|it| by_getter(it, &variable.steps)).unwrap_or(Access::Storage),
            store: Store::new(variable.clone()),
            keys,
            states: states.collect(),
        })
    }

    /// The index in `Fsm::states`, if the item exists and is in a state of the diagram.
    pub fn state(&self, chain: &Chain, key: &[Bytes]) -> Option<usize> {
        let Seen::Value(number) = self.store.read(key, &|slot| chain.slot(slot)) else {
            return None;
        };
        self.states.iter().find(|(stored, ..)| *stored == number).map(|(.., index)| *index)
    }

    /// `None` if the code has no value for that state. `reader` is this one's own index.
    pub fn position(&self, reader: usize, key: &[Bytes], state: usize) -> Option<Position> {
        let (_, name, _) = self.states.iter().find(|(.., index)| *index == state)?;
        let key = self.keys.iter().zip(key).map(|(kind, part)| key_value(kind, part));
        Some(Position { reader, key: key.collect::<Option<_>>()?, state: name.clone() })
    }
}

/// A getter returns the fields of the struct at the end of its keys, and of no deeper one by name.
fn by_getter(function: &Function, steps: &[Step]) -> Option<Access> {
    let field = steps.iter().position(|step| matches!(step, Step::Field { .. }));
    let output = match field.map(|at| &steps[at..]) {
        None => (function.outputs.len() == 1).then_some(0)?,
        Some([Step::Field { name, .. }]) => {
            function.signature.outputs.iter().position(|output| output.name == *name)?
        }
        Some(_) => return None,
    };
    let takes_a_word = |kind: &DynSolType| kind.is_dynamic() || kind.minimum_words() == 1;
    let is_placed = function.outputs[..output].iter().all(takes_a_word);
    is_placed.then(|| Access::Getter { function: function.clone(), output })
}
