//! Separates a machine's design from what a person has added around it.

use super::Fsm;

impl Fsm {
    /// What determines the contract: the machine without its positions, properties and traces.
    pub fn design(&self) -> Fsm {
        let mut design = Fsm { properties: Vec::new(), traces: Vec::new(), ..self.clone() };
        design.clear_drawing();
        design
    }

    /// Forgets every position and route.
    pub fn clear_drawing(&mut self) {
        for state in &mut self.states {
            state.position = None;
            state.transitions.iter_mut().for_each(|transition| transition.route.clear());
        }
    }

    /// Takes over what `design` left out of an earlier version. States are matched by name.
    pub fn adopt_drawing(&mut self, from: &Fsm) {
        let earlier = from.state_indices();
        for state in &mut self.states {
            let Some(old) = earlier.get(state.name.as_str()).map(|&at| &from.states[at]) else {
                continue;
            };
            state.position = old.position.or(state.position);
            let mut routed: Vec<_> =
                old.transitions.iter().filter(|it| !it.route.is_empty()).collect();
            for transition in &mut state.transitions {
                if let Some(at) = routed.iter().position(|old| old.target == transition.target) {
                    transition.route.clone_from(&routed.remove(at).route);
                }
            }
        }
        put_first(&from.properties, &mut self.properties);
        put_first(&from.traces, &mut self.traces);
    }
}

fn put_first<T: Clone + PartialEq>(first: &[T], list: &mut Vec<T>) {
    list.retain(|entry| !first.contains(entry));
    list.splice(..0, first.iter().cloned());
}
