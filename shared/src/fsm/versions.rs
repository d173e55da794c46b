//! Separates a machine's design from what a person has added around it.

use super::Fsm;

impl Fsm {
    /// What determines the contract: the machine without its positions, properties and traces.
    pub fn design(&self) -> Fsm {
        let mut design = Fsm { properties: Vec::new(), traces: Vec::new(), ..self.clone() };
        design.states.iter_mut().for_each(|state| state.position = None);
        design
    }

    /// Takes over what `design` left out of an earlier version. States are matched by name.
    pub fn adopt_drawing(&mut self, from: &Fsm) {
        let earlier = from.state_indices();
        for state in &mut self.states {
            let index = earlier.get(state.name.as_str());
            state.position = index.and_then(|&at| from.states[at].position).or(state.position);
        }
        put_first(&from.properties, &mut self.properties);
        put_first(&from.traces, &mut self.traces);
    }
}

fn put_first<T: Clone + PartialEq>(first: &[T], list: &mut Vec<T>) {
    list.retain(|entry| !first.contains(entry));
    list.splice(..0, first.iter().cloned());
}
