//! Carrying out the changes that wait on a task, on a new edition or on the one delivered.

use domain::content::{Citations, Content};
use domain::facts::Source;
use domain::guard::Audience;
use domain::language::excerpt;
use domain::revise::{Edit, Edits, Op, Reviser, Understood, carry, merge};
use domain::task::{Addition, Change, Notice, Occasion, Taken};

use super::artifacts::{Edition, Final, Planned, Revised};
use super::{Step, prompts};
use crate::{Error, Result};

const QUOTED_CHARS: usize = 60;

impl Step<'_> {
    /// The latest version as people have edited it, with the waiting changes made.
    pub(super) async fn revised_in_place(&self) -> Result<Edition> {
        let shelf = self.shelf();
        let last = shelf.latest_artifacts().ok_or_else(|| Error::fatal("nothing to revise"))?;
        let Final { brief, edition, .. } = last.load(0).await?;
        let mut planned = Planned { brief, ..shelf.decided(last.plan().await?).await? };
        // A reader who knows source 3 must find it under that number again.
        planned.brief.cited = Citations::new(&planned.brief, &edition.content).messages();
        planned.ruled = Some(self.task.decisions.rulings.len());
        self.artifacts.save(0, &last.pack().await?).await?;

        let seen = self.live_copy().await?.content;
        let notices = edition.notices.into_iter().filter(Notice::concerns_readers).collect();
        let edition = Edition {
            content: seen.clone(),
            notices,
            by_model: edition.by_model,
            reviews: Vec::new(),
            revised: None,
        };
        self.revised(planned, edition, Some(seen)).await
    }

    /// With no `seen`, the edition is new, and takes in what was said while it was being written.
    pub(super) async fn revised(
        &self,
        mut planned: Planned,
        mut edition: Edition,
        seen: Option<Content>,
    ) -> Result<Edition> {
        let task = &self.task;
        let edited = match task.changes.queue.first() {
            Some(Change::Undo) => Some(Vec::new()),
            _ => self.edited_messages(&planned.brief).await?,
        };
        edition.note(edited.is_none().then_some(Notice::NotReread));
        let edited = edited.unwrap_or_default();
        if task.versions.is_empty() && task.changes.queue.is_empty() && edited.is_empty() {
            return Ok(edition);
        }
        let audience = self.gathered().await?.audience;
        let mut reviser = Reviser {
            brief: planned.brief,
            content: edition.content,
            request: task.request.clone(),
            by_rules: (!edition.by_model)
                .then_some((&planned.plan, task.decisions.outline.as_ref())),
            notices: Vec::new(),
            written: Vec::new(),
        };
        if seen.is_none()
            && task.sources.inherited.is_none()
            && let Some((earlier, shown)) = self.shelf().latest().await?
        {
            reviser.brief.cited = Citations::new(&earlier, &shown).messages();
            reviser.keep_instructed(&earlier);
        }
        edited.iter().for_each(|message| reviser.reread(message));
        let (unrevised, mut taken) = (seen.is_none().then(|| reviser.content.clone()), 0);
        for change in &task.changes.queue {
            // An undo is a version of its own, so it is clear what it takes back.
            if *change == Change::Undo && (taken > 0 || seen.is_none()) {
                break;
            }
            taken += 1;
            match change {
                Change::Words(said) => self.obey(&mut reviser, said, &audience).await?,
                Change::Follow(corrections) => reviser.follow(corrections),
                Change::Edits => {}
                Change::Undo => {
                    self.undo(&mut reviser).await?;
                    break;
                }
            }
        }
        let Reviser { brief, content, request, notices, written, .. } = reviser;
        (planned.brief, planned.ruled) = (brief, Some(task.decisions.rulings.len()));
        edition.content = content;
        edition.by_model |= seen.is_none() && !written.is_empty();
        edition.note(notices);
        let taken = Taken { changes: taken, wishes: request.wishes() };
        edition.revised = Some(Box::new(Revised { planned, taken, written, seen, unrevised }));
        Ok(edition)
    }

    /// Rules do what they can read, and a model is asked for the rest alone.
    async fn obey(
        &self,
        reviser: &mut Reviser<'_>,
        said: &Addition,
        audience: &Audience,
    ) -> Result<()> {
        let (id, mut clauses) = (format!("{}{}", Source::INSTRUCTION, said.at), 0);
        let whole = self.shelf().said_by(&said.by, said.at, id, String::new()).await?;
        // Each clause is cited alone, so that no source list shows a wish about the layout.
        let mut source = |clause: &str| {
            clauses += 1;
            let message_id = format!("{}-{clauses}", whole.message_id);
            Source { message_id, quote: clause.to_owned(), ..whole.clone() }
        };
        let Understood { mut edits, mut rest, held } = reviser.understand(&said.text);
        if let Some(guard) = &self.ports.guard {
            let needs_prose =
                |edit: &Edit| edit.op == Op::Section && !edit.text.contains([':', '：']);
            let (by_rules, mut asked) = (edits.clone(), rest.clone());
            let prose = edits.extract_if(.., |(_, edits)| edits.iter().any(needs_prose));
            asked.extend(prose.map(|(clause, _)| clause));
            if !asked.is_empty() {
                // Asked before any edit is made, while slides have the numbers that people saw.
                let words = [&asked[..], &held].concat().join("; ");
                match guard.ask(&self.task, audience, prompts::revise(reviser, &words)?).await? {
                    Some(Edits { edits: proposed, left }) => {
                        rest = match left.filter(|left| !left.trim().is_empty()) {
                            Some(left) if said.text.contains(&left) => vec![left],
                            None if !proposed.is_empty() => Vec::new(),
                            _ => asked,
                        };
                        edits.insert(0, (words, proposed));
                    }
                    None => edits = by_rules,
                }
            }
        }
        let not_applied = |words: &str, no_model| Notice::NotApplied {
            words: excerpt(words, QUOTED_CHARS),
            no_model,
        };
        for (clause, edits) in edits {
            if reviser.apply(&edits, &source(&clause)) > 0 {
                reviser.notices.push(not_applied(&clause, false));
            }
        }
        for clause in rest {
            if !reviser.absorb(&clause, &source(&clause)) {
                reviser.notices.push(not_applied(&clause, self.ports.guard.is_none()));
            }
        }
        Ok(())
    }

    /// Takes back what one version changed. What people typed before or since stays.
    async fn undo(&self, reviser: &mut Reviser<'_>) -> Result<()> {
        let Some(target) = self.task.undone() else { return Ok(()) };
        let next = self.task.versions.iter().find(|later| later.revision > target.revision);
        let (shelf, next) = (self.shelf(), next.ok_or_else(|| Error::fatal("nothing to undo"))?);
        let (restored, undone) = (shelf.result(target).await?, shelf.result(next).await?);
        let earlier = undone.before.filter(|_| next.cause != Occasion::Edits);
        reviser.content = merge(
            &carry(&undone.edition.content, &undone.brief, &restored.brief),
            &earlier.unwrap_or(restored.edition.content),
            &carry(&reviser.content, &reviser.brief, &restored.brief),
        );
        reviser.brief = restored.brief;
        reviser.request.grant(target.wishes.clone());
        Ok(())
    }
}
