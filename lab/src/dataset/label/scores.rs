//! What a model thinks of a requirement, a machine and a contract together.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const MAX_SCORE: u8 = 10;
const KEYS: [&str; 3] = ["effectiveness", "security", "correctness"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    effectiveness: f32,
    security: f32,
    correctness: f32,
}

impl Scores {
    pub fn schema() -> Value {
        let score = json!({ "type": "integer", "enum": Vec::from_iter(1..=MAX_SCORE) });
        let properties: Value = KEYS.into_iter().map(|key| (key, score.clone())).collect();
        json!({ "type": "object", "properties": properties, "required": KEYS, "additionalProperties": false })
    }

    /// The last object in the reply that has all three, each within the scale.
    pub fn in_reply(reply: &str) -> Option<Self> {
        let reply = reply.to_lowercase();
        let objects = reply.rsplit('{').filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut found =
            objects.filter_map(|it| serde_json::from_str::<Self>(&format!("{{{it}}}")).ok());
        found.find(|it| it.all().iter().all(|score| (1.0..=MAX_SCORE.into()).contains(score)))
    }

    fn all(self) -> [f32; 3] {
        [self.effectiveness, self.security, self.correctness]
    }

    pub fn reach(self, least: u8) -> bool {
        self.all().iter().all(|score| *score >= least.into())
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let each = KEYS.iter().zip(self.all()).map(|(key, score)| format!("{key} {score}"));
        formatter.write_str(&each.collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_found_in_a_chatty_reply_and_only_within_the_scale() {
        let reply = |last| {
            format!("Use {{x}}.\n```json\n{{\"Security\": 9, \"effectiveness\": 10, {last}}}\n```")
        };
        let scores = Scores::in_reply(&reply("\"correctness\": 8.5")).unwrap();
        assert!(scores.reach(8) && !scores.reach(9));
        assert_eq!(Scores::in_reply(&reply("\"correctness\": 85")), None);
        assert_eq!(Scores::in_reply(&reply("\"other\": 9")), None);
    }
}
