//! Finds the machines in a file that a student has handed in.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::{Exercise, Marks};
use crate::draft::read_backup;
use crate::exchange::import;
use crate::link::{Bundle, DRAFT_KEY, Design};
use crate::text::{LineIndex, count_of, normalize};

/// A form's export holds a link for each student, and each may unpack to megabytes.
pub const MAX_LINKS_IN_A_FILE: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct HandIn {
    /// The draft's name, which is the student's if it was handed in from the page.
    pub name: String,
    /// Or why there are none, as the end of a sentence.
    pub marks: Result<Marks, String>,
    /// What the teacher should know besides, a sentence each.
    pub notes: Vec<String>,
}

impl HandIn {
    pub fn unreadable(cause: impl ToString) -> Self {
        Self { name: String::new(), marks: Err(cause.to_string()), notes: Vec::new() }
    }
}

impl Exercise {
    /// The exercise in its own file, or in a link or file of a draft. A draft or a machine that
    /// answers none is taken as the solution to make one from.
    pub fn find(text: &str) -> Result<Self, String> {
        if let Some(exercise) = Self::read(text) {
            return exercise.map_err(|error| error.to_string());
        }
        let design = match Bundle::find(text) {
            Some(bundle) => bundle.map_err(|error| error.to_string())?.draft,
            None => Design { text: text.into(), ..Design::default() },
        };
        let found = match design.exercise {
            Some(exercise) => exercise.validated(),
            None => {
                let solution = import(&design.text).map_err(|error| error.message)?.fsm;
                Self::of(&design.name, &design.requirement, design.rules, &solution)
            }
        };
        found.map_err(|error| error.to_string())
    }

    /// At least one result, and more where the file holds the links of several students.
    pub fn mark_file(&self, bytes: &[u8]) -> Vec<HandIn> {
        // A link is ASCII, so it can be read even from a binary shortcut.
        let text = normalize(&String::from_utf8_lossy(bytes));
        let links = || Some(self.mark_links(&unescaped(&text))).filter(|it| !it.is_empty());
        if str::from_utf8(bytes).is_err() {
            let cause = "it is not UTF-8 text; a Word file, a PDF or an archive cannot be read";
            return links().unwrap_or_else(|| vec![HandIn::unreadable(cause)]);
        }
        let stored = self.stored_design(&text).map(|design| match design {
            Ok(design) => self.mark_design(&design),
            Err(cause) => HandIn::unreadable(cause),
        });
        let whole = stored.unwrap_or_else(|| self.mark_machine(&text));
        whole.marks.is_err().then(links).flatten().unwrap_or_else(|| vec![whole])
    }

    /// `None` unless the text is one of the page's own files.
    fn stored_design(&self, text: &str) -> Option<Result<Design, String>> {
        if Self::read(text).is_some() {
            return Some(Err("it is the exercise, not an answer to it".into()));
        }
        let Some(backup) = read_backup(text) else {
            // Links are left to `mark_links`, which finds more than the first.
            let bundle = Bundle::find(&text.replace(&link_opening(), ""))?;
            return Some(bundle.map(|it| it.draft).map_err(|error| error.to_string()));
        };
        Some(backup.map_err(|error| error.to_string()).and_then(|mut drafts| {
            let count = count_of(drafts.len(), "draft");
            if drafts.len() > 1 {
                drafts.retain(|it| it.exercise.as_ref().is_some_and(|it| it.title == self.title));
            }
            match &drafts[..] {
                [draft] => Ok(Design::of(draft)),
                _ => {
                    Err(format!("it is a backup of {count}, and does not say which is the answer"))
                }
            }
        }))
    }

    fn mark_links(&self, text: &str) -> Vec<HandIn> {
        let starts: Vec<_> = text.match_indices(&link_opening()).map(|(at, _)| at).collect();
        if starts.len() > MAX_LINKS_IN_A_FILE {
            let cause = format!("it holds more than {MAX_LINKS_IN_A_FILE} links");
            return vec![HandIn::unreadable(cause)];
        }
        let (mut seen, hasher) = (HashSet::new(), RandomState::new());
        let blank = Design::of(&self.blank_draft());
        let (mut marked, mut holds_blank) = (Vec::new(), false);
        for design in starts.iter().filter_map(|&at| Design::in_link(&text[at..])) {
            match design {
                // A reply by mail quotes the teacher's own link.
                Ok(design) if design == blank => holds_blank = true,
                // A web page holds a link twice: as its address and as its words.
                Ok(design) if !seen.insert(hasher.hash_one((&design.name, &design.text))) => {}
                Ok(design) => marked.push(self.mark_design(&design)),
                Err(error) => marked.push(HandIn::unreadable(format!("its link fails: {error}"))),
            }
        }
        if marked.is_empty() && holds_blank {
            marked.push(HandIn::unreadable("it holds the exercise's link, not an answer's"));
        }
        marked
    }

    fn mark_design(&self, design: &Design) -> HandIn {
        let mut marked = HandIn { name: design.name.clone(), ..self.mark_machine(&design.text) };
        let is_other = |own: &Self| {
            (&own.properties, &own.traces, own.rules, &own.outside_lifecycle)
                != (&self.properties, &self.traces, self.rules, &self.outside_lifecycle)
        };
        if design.exercise.as_ref().is_some_and(is_other) {
            marked.notes.push("Its own copy of the exercise differs from this one.".into());
        }
        marked
    }

    fn mark_machine(&self, text: &str) -> HandIn {
        let text = &normalize(text);
        match import(text) {
            Ok(it) => {
                HandIn { name: String::new(), marks: Ok(self.mark(&it.fsm)), notes: it.notes }
            }
            Err(_) if text.trim().is_empty() => HandIn::unreadable("it is empty"),
            Err(_) if ["?g=", "?s="].iter().any(|query| text.contains(query)) => {
                HandIn::unreadable(
                    "it holds a short link, which only its server can open; ask for the link from Hand in",
                )
            }
            Err(error) => {
                let line = error.span.map(|span| LineIndex::new(text).line_column(span.start).line);
                let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
                HandIn::unreadable(place + &error.message)
            }
        }
    }
}

fn link_opening() -> String {
    format!("#{DRAFT_KEY}=")
}

/// Undoes what mail does to a link: broken lines, quoted-printable, and a scanner's redirect around it.
fn unescaped(text: &str) -> String {
    let opening = link_opening();
    let (joined, quoted) = (text.replace("=\n", ""), format!("{opening}3D"));
    let text = if joined.contains(&quoted) { &joined.replace(&quoted, &opening) } else { text };
    let redirected = |equals| format!("%23{DRAFT_KEY}{equals}");
    ["%3D", "%3d", "="]
        .iter()
        .fold(text.replace('\n', ""), |text, equals| text.replace(&redirected(equals), &opening))
}
