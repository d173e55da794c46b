//! Turns a conversation into tokens, of which only the replies carry a loss.

use anyhow::Context;
use serde::Serialize;
use server::model::ChatTemplate;

use super::sets::Turn;

/// The label of a token that the model is not asked to predict.
const NO_LOSS: i64 = -100;

#[derive(Debug, Default, Serialize)]
pub struct Sequence {
    pub input_ids: Vec<u32>,
    labels: Vec<i64>,
}

impl Sequence {
    pub fn reply_tokens(&self) -> usize {
        self.labels.iter().filter(|label| **label != NO_LOSS).count()
    }
}

/// For each reply to learn, the whole prompt that the served model would get, then what it should write.
///
/// They are tokenized apart, since a model never sees a token that spans the two.
pub fn texts(template: &ChatTemplate, turns: &[Turn]) -> anyhow::Result<Vec<String>> {
    let messages: Vec<_> = turns.iter().map(|turn| turn.message.clone()).collect();
    let mut texts = Vec::new();
    for turn in (0..turns.len()).filter(|turn| turns[*turn].is_learned()) {
        let prompt = template.prompt(&messages[..turn])?;
        let transcript = template.transcript(&messages[..=turn])?;
        let reply = transcript
            .strip_prefix(&prompt)
            .context("the model's chat template does not write a reply where it asks for one")?;
        // It ends with the token that ends a turn. A line break after that is the next prompt's.
        let reply = reply.trim_end().to_owned();
        texts.extend([prompt, reply]);
    }
    Ok(texts)
}

/// One sequence from the tokens of [`texts`], or more if the template rewrites earlier turns.
pub fn join(tokens: &[Vec<u32>]) -> Vec<Sequence> {
    let mut sequences: Vec<Sequence> = Vec::new();
    for [prompt, reply] in tokens.as_chunks().0 {
        let so_far = sequences.pop_if(|last| prompt.starts_with(&last.input_ids));
        let mut labels = so_far.unwrap_or_default().labels;
        labels.resize(prompt.len(), NO_LOSS);
        labels.extend(reply.iter().copied().map(i64::from));
        sequences.push(Sequence { input_ids: [&prompt[..], reply].concat(), labels });
    }
    sequences
}

#[cfg(test)]
mod tests {
    use shared::wire::{Message, Role};

    use super::*;

    /// Each sequence, with a character as a token and a dot for each that carries no loss.
    fn learned(template: &str) -> anyhow::Result<Vec<(String, String)>> {
        let template = ChatTemplate { text: template.into(), ..ChatTemplate::default() };
        let roles = [Role::System, Role::User, Role::Assistant, Role::User, Role::Assistant];
        let turns = roles.into_iter().zip(["rule", "R", "fsm", "F", "code"]);
        let turns = turns.map(|(role, text)| Message { role, content: text.into() });
        let turns: Vec<_> = turns.map(|message| Turn { message, weight: None }).collect();
        let texts = texts(&template, &turns)?;
        let tokens: Vec<_> = texts.iter().map(|it| it.chars().map(u32::from).collect()).collect();
        let letter = |token: i64| u8::try_from(token).map_or('.', char::from);
        let shown = join(&tokens).into_iter().map(|Sequence { input_ids, labels }| {
            let read = input_ids.into_iter().map(|id| letter(id.into())).collect();
            (read, labels.into_iter().map(letter).collect())
        });
        Ok(shown.collect())
    }

    fn template(content: &str, opening: &str) -> String {
        format!(
            "{{% for it in messages %}}{{{{ it.role[0] }}}}:{{{{ {content} }}}}$ {{% endfor %}}\
             {{% if add_generation_prompt %}}{opening}{{% endif %}}"
        )
    }

    #[test]
    fn every_reply_and_its_end_carry_a_loss_and_nothing_else_does() {
        let (read, with_loss) =
            ("s:rule$ u:R$ a:fsm$ u:F$ a:code$", "...............fsm$........code$");
        let expected = [(read.into(), with_loss.into())];
        assert_eq!(learned(&template("it.content", "a:")).unwrap(), expected);
    }

    #[test]
    fn a_template_that_rewrites_earlier_replies_gives_a_sequence_for_each() {
        let rewriting = "'-' if it.role == 'assistant' and not loop.last else it.content";
        let expected = [
            ("s:rule$ u:R$ a:fsm$".into(), "...............fsm$".into()),
            ("s:rule$ u:R$ a:-$ u:F$ a:code$".into(), ".........................code$".into()),
        ];
        assert_eq!(learned(&template(rewriting, "a:")).unwrap(), expected);
    }

    #[test]
    fn a_template_whose_replies_cannot_be_found_is_refused() {
        assert!(learned(&template("it.content", "a:<think>")).is_err());
    }
}
