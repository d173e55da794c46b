//! Contracts in other styles are proved, and no fault that is planted in them is.

use shared::verify::{Fault, Matching, Subject, mutants};

use super::*;

const STYLES: [&str; 6] = [
    "packed-struct",
    "inherited",
    "struct-array",
    "existence-flag",
    "integer-constants",
    "enum-mapping",
];

#[test]
fn no_mutant_that_moves_wrongly_is_called_safe() {
    let mut planted = 0;
    for (index, name) in STYLES.into_iter().enumerate() {
        let source = case(&format!("styles/{name}"));
        let machine =
            std::fs::read_to_string(case_path(&format!("styles/{name}")).replace(".sol", ".json"));
        let fsm = import(&machine.unwrap()).unwrap().fsm;
        let sound = job(&fsm, &source);
        let whole = prove(sound.clone());
        assert_eq!(whole.unknown, [""; 0], "{name}");

        let subject = Subject::new(&sound.analysis, &source, &fsm.contract_name).unwrap();
        let matching = Matching::find(&fsm, &subject, &sound.corrections).unwrap();
        let all = mutants(&fsm, &subject, &matching, &source);
        // Who may call is for the search to check.
        let faults = Fault::ALL.into_iter().filter(|fault| *fault != Fault::DroppedRole);
        // Half the kinds for each style, as every mutant costs a build and a proof.
        let faults = faults.skip(index % 2).step_by(2);
        for mutant in faults.filter_map(|fault| all.iter().rfind(|it| it.fault == fault)) {
            let result = prove(job(&fsm, &mutant.source));
            assert!(result.safe.len() < whole.safe.len(), "{result:?}\n{}", mutant.source);
            planted += 1;
        }
    }
    assert!(planted >= 10, "{planted}");
}
