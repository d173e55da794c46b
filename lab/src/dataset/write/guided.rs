//! The set for `guided`: a row for each question of a run that ends well.

use std::path::Path;

use shared::text::count_of;

use super::{Row, Rows};
use crate::dataset::Set;
use crate::dataset::dropped::Dropped;
use crate::dataset::label::{Desk, Results, Triple, Workshop, steps};

/// `withheld` are the ids of the examples that no prompt may show.
pub async fn write_steps(
    workshop: &Workshop<'_>,
    triples: &Results<Triple>,
    withheld: &[String],
    scratch: &Path,
    rows: &mut Rows<'_>,
    dropped: &mut Dropped,
) -> anyhow::Result<()> {
    eprintln!("Running `guided` on {}", count_of(triples.places.len(), "requirement"));
    let corpus = rows.corpus;
    let inputs = triples.places.iter().map(|&(entry, at)| (entry, triples.spool.get(at)));
    let work = async |desk: &Desk, triple: Triple| {
        Ok((triple.licence.clone(), steps(desk, triple, withheld).await?))
    };
    let found = workshop.work_through(corpus, inputs, work, scratch, dropped).await?;
    for (entry, at) in found.places {
        let (licence, steps) = found.spool.get(at)?;
        let (id, licence) = (&corpus.entries[entry].id, licence.as_deref());
        for step in steps {
            let (prompt, reply, step) = (step.prompt, step.reply, Some(step.purpose));
            rows.add(Row { set: Set::Guided, entry, id, licence, step, prompt, reply })?;
        }
    }
    Ok(())
}
