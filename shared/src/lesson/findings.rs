//! Slither's findings in plain words.

/// A line holds the names of detectors, what they mean, and what to do, between bars.
const TABLE: &str = include_str!("findings.txt");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explanation {
    pub meaning: &'static str,
    pub remedy: &'static str,
}

/// `None` for a detector that few people meet.
pub fn explain(detector: &str) -> Option<Explanation> {
    TABLE.lines().find_map(|line| {
        let (detectors, words) = line.split_once(" | ")?;
        let (meaning, remedy) = words.split_once(" | ")?;
        detectors.split(' ').any(|it| it == detector).then_some(Explanation { meaning, remedy })
    })
}

#[cfg(test)]
mod tests {
    use super::{TABLE, explain};

    #[test]
    fn every_line_is_found_by_each_of_its_names() {
        for line in TABLE.lines() {
            for detector in line.split(" | ").next().unwrap().split(' ') {
                let found = explain(detector).unwrap();
                assert!(line.ends_with(&format!("{} | {}", found.meaning, found.remedy)), "{line}");
            }
        }
        assert_eq!(explain("reentrancy"), None);
    }
}
