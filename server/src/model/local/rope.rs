//! Writes a `config.json` of `transformers` 5 in the older form, which Ollama's import reads.
//!
//! It would otherwise take the default rotary base, silently, and the model would lose its place
//! in any long text.

use serde_json::{Map, Value};

/// `None` if there is nothing to change.
pub fn in_older_form(mut config: Map<String, Value>) -> Option<Value> {
    let Value::Object(mut rope) = config.remove("rope_parameters")? else { return None };
    config.insert("rope_theta".into(), rope.remove("rope_theta")?);
    if rope.get("rope_type").is_some_and(|kind| kind != "default") {
        config.insert("rope_scaling".into(), rope.into());
    }
    Some(config.into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_base_and_its_scaling_move_to_their_older_keys() {
        let older = |config: Value| in_older_form(serde_json::from_value(config).unwrap());
        let plain = json!({"rope_parameters": {"rope_theta": 1e5, "rope_type": "default"}});
        assert_eq!(older(plain), Some(json!({"rope_theta": 1e5})));
        let scaled = json!({"rope_parameters": {"rope_theta": 5, "rope_type": "llama3"}});
        let expected = json!({"rope_theta": 5, "rope_scaling": {"rope_type": "llama3"}});
        assert_eq!(older(scaled), Some(expected));
        assert_eq!(older(json!({"rope_theta": 1e5})), None);
    }
}
