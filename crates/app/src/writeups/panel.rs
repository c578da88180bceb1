//! The optional stages after Plan: outlines compared, and a debate. Each seat has a context of its
//! own, and only a judge sees what the others said.

use domain::compose::Topic;
use domain::content::Text;
use domain::draft::Checker;
use domain::facts::{Brief, Status};
use domain::language::Language;
use domain::notice::{Notice, Skip};
use domain::proposal::debate::{Debate, Motion, POINTS, Stance, View};
use domain::proposal::outlines::pick;
use domain::request::{Angle, Extra, Panel};
use domain::stage::{Cursor, Stage};
use domain::task::Cause;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::artifacts::{Artifact, FIRST_PLAN, Gathered, PLAN, Planned, Slot, named};
use super::plan::{self, sections};
use super::step::Step;
use super::writer::{self, Writer};
use crate::guard::ReplyText;
use crate::prompts::Assignment;
use crate::wording::Say;
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
struct Outlined(Option<Vec<Topic>>);

/// The outline that won, and the notice that says why.
#[derive(Serialize, Deserialize)]
struct Compared(Option<(Vec<Topic>, Notice)>);

#[derive(Serialize, Deserialize)]
struct Debated(Option<Debate>);

named!(Outlined => "outlined", Compared => "compared",
    View => "view", Debated => "debated");

/// What every seat works from.
struct Table<'a> {
    step: &'a Step<'a>,
    gathered: &'a Gathered,
    writer: Writer<'a>,
    brief: &'a Brief,
}

fn motion_record(motion: &Motion, brief: &Brief, topic: Option<&str>) -> Value {
    let facts: Vec<_> =
        motion.facts().iter().filter_map(|id| Some(&brief.fact(id)?.text)).collect();
    if facts.is_empty() { json!({"motion": topic}) } else { json!({"motion": facts}) }
}

fn stance_record(stance: &Stance, brief: &Brief) -> Value {
    match stance {
        Stance::Side(id) => json!({"side": brief.fact(id).map(|side| side.shown())}),
        stance => json!(stance),
    }
}

fn view_record(view: &View, brief: &Brief) -> Value {
    let points: Vec<_> = view.points.iter().map(|point| point.plain(brief)).collect();
    json!({"view": stance_record(&view.stance, brief), "points": points})
}

pub(super) fn debate_records(debate: &Debate, brief: &Brief) -> Vec<Value> {
    let verdict =
        (!debate.verdict.is_empty()).then(|| json!({"verdict": debate.verdict.plain(brief)}));
    debate.views.iter().map(|view| view_record(view, brief)).chain(verdict).collect()
}

/// For the card: each view in a line, and then the verdict.
pub(super) fn debate_in_words(debate: &Debate, brief: &Brief, language: Language) -> Vec<String> {
    let line = |stance: Option<&Stance>, points: &[Text]| {
        let side = if let Some(Stance::Side(id)) = stance {
            brief.fact(id).map(|side| side.shown())
        } else {
            None
        };
        let points: Vec<_> = points
            .iter()
            .filter(|point| !point.is_empty())
            .map(|point| point.plain(brief))
            .collect();
        (!points.is_empty()).then(|| Say::View { stance, side, points: &points }.words(language))
    };
    let views = debate.views.iter().filter_map(|view| line(Some(&view.stance), &view.points));
    views.chain(line(None, std::slice::from_ref(&debate.verdict))).collect()
}

/// Whether Plan is followed by any of these stages, or by a word on why it is not.
pub(super) fn is_wanted(step: &Step, gathered: &Gathered) -> bool {
    let extras = &step.task.request.extras;
    step.task.sources.inherited.is_none()
        && (extras.outlines || extras.panel.is_some() || gathered.topic_alone().is_some())
}

/// The topic that the work is about, in place of whatever the conversation was about.
pub(super) fn spoken_topic<'p>(step: &'p Step, gathered: &'p Gathered) -> Option<&'p str> {
    let extras = &step.task.request.extras;
    let question = extras.topic.as_deref().filter(|_| extras.panel == Some(Panel::Swarm));
    gathered.topic_alone().or(question)
}

/// Why a request that only names a topic came to nothing.
fn nothing_to_write(step: &Step, gathered: &Gathered) -> Error {
    let fault = gathered.notices.iter().find_map(|notice| match notice {
        Notice::SearchFailed { detail } => Some(detail.as_str()),
        _ => None,
    });
    let cause = match (step.task.request.extras.panel, step.services.web.engine()) {
        (Some(_), _) => Cause::NoViews,
        (None, None) => Cause::NoSearch,
        (None, Some(_)) => Cause::NothingFound,
    };
    Error::rejected(cause, fault.unwrap_or_default())
}

/// Runs a stage, and then names the next or ends the planning.
pub(super) async fn run(
    step: &Step<'_>,
    stage: Stage,
    branch: usize,
    cursor: &mut Cursor,
) -> Result<()> {
    let gathered = step.gathered().await?;
    let first = step.artifacts.load(FIRST_PLAN).await?;
    let table = Table {
        step,
        gathered: &gathered,
        writer: writer::writer(step).await?,
        brief: &first.brief,
    };
    match stage {
        Stage::Outline => {
            return step.artifacts.save(Slot::nth(branch), &table.outline(branch).await?).await;
        }
        Stage::Compare => step.artifacts.save(Slot::ONLY, &table.compare().await?).await?,
        Stage::Debate => {
            return step.artifacts.save(Slot::nth(branch), &table.argue(branch).await?).await;
        }
        Stage::Verdict => step.artifacts.save(Slot::ONLY, &table.judge().await?).await?,
        _ => {}
    }
    if let Some((next, seats)) = table.after(stage) {
        (cursor.detour, cursor.branches) = (Some(next), (0..seats).collect());
        return Ok(());
    }
    step.artifacts.once(PLAN, table.conclude()).await?;
    plan::end_planning(step, &gathered).await
}

impl Table<'_> {
    /// The next stage that is wanted and can run, with its number of seats.
    fn after(&self, done: Stage) -> Option<(Stage, usize)> {
        self.step.guard()?;
        let outlines = self.step.task.request.extras.outlines && self.has_facts();
        let stages = [
            (Stage::Outline, if outlines && done != Stage::Compare { Angle::ALL.len() } else { 0 }),
            (Stage::Debate, self.debate().map_or(0, |(panel, motion)| motion.stances(panel).len())),
        ];
        stages.into_iter().find(|(_, seats)| *seats > 0 && done != Stage::Verdict)
    }

    fn has_facts(&self) -> bool {
        self.brief.facts.iter().any(|fact| fact.status != Status::Superseded)
    }

    fn topic(&self) -> Option<&str> {
        self.step.task.request.extras.topic.as_deref()
    }

    fn debate(&self) -> Option<(Panel, Motion)> {
        Some((self.step.task.request.extras.panel?, Motion::of(self.brief, self.topic())?))
    }

    /// The lines of the reply that the checker lets stand.
    async fn ask(&self, job: Assignment, records: Vec<Value>) -> Result<Vec<String>> {
        let read = |said: &ReplyText| {
            Some(Checker::new(&self.writer.corpus, self.brief).lines(said.text()))
                .filter(|lines| !lines.is_empty())
        };
        Ok(self.writer.ask(job, "", records, read).await?.unwrap_or_default())
    }

    async fn outline(&self, seat: usize) -> Result<Outlined> {
        let angle = Angle::ALL.get(seat).ok_or_else(|| Error::fatal("no such outline"))?;
        let headings = self.ask(Assignment::Outline, vec![json!({"angle": angle})]).await?;
        Ok(Outlined((!headings.is_empty()).then(|| sections(headings))))
    }

    async fn compare(&self) -> Result<Compared> {
        let (mut angles, mut outlines) = (Vec::new(), Vec::new());
        for (seat, angle) in Angle::ALL.into_iter().enumerate() {
            if let Outlined(Some(outline)) = self.step.artifacts.load(Slot::nth(seat)).await? {
                angles.push(angle);
                outlines.push(outline);
            }
        }
        if outlines.len() < 2 {
            return Ok(Compared(None));
        }
        let candidate = |(outline, number): (&Vec<Topic>, usize)| json!({"candidate": number, "sections": outline.iter().map(|topic| &topic.heading).collect::<Vec<_>>()});
        let read = |said: &ReplyText| {
            pick(said.text(), outlines.len(), &mut Checker::new(&self.writer.corpus, self.brief))
        };
        let picked = self
            .writer
            .ask(Assignment::Compare, "", outlines.iter().zip(1..).map(candidate).collect(), read)
            .await?;
        Ok(Compared(picked.map(|(at, reason)| {
            let why =
                Notice::OutlinesCompared { outlines: angles.len(), winner: angles[at], reason };
            (outlines.swap_remove(at), why)
        })))
    }

    async fn argue(&self, seat: usize) -> Result<View> {
        let seated = |(panel, motion): (Panel, Motion)| -> Option<(Stance, Motion)> {
            Some((motion.stances(panel).get(seat)?.clone(), motion))
        };
        let (stance, motion) =
            self.debate().and_then(seated).ok_or_else(|| Error::fatal("no such seat"))?;
        let records = vec![
            motion_record(&motion, self.brief, self.topic()),
            json!({"stance": stance_record(&stance, self.brief)}),
        ];
        let points = self.ask(Assignment::Argue, records).await?.into_iter().take(POINTS);
        Ok(View { stance, points: points.map(Text::words).collect() })
    }

    async fn judge(&self) -> Result<Debated> {
        let Some((panel, motion)) = self.debate() else { return Ok(Debated(None)) };
        let mut views: Vec<View> = Vec::new();
        for seat in 0..motion.stances(panel).len() {
            views.push(self.step.artifacts.load(Slot::nth(seat)).await?);
        }
        if views.iter().filter(|view| !view.points.is_empty()).count() < 2 {
            return Ok(Debated(None));
        }
        let heard = views.iter().map(|view| view_record(view, self.brief));
        let records = std::iter::once(motion_record(&motion, self.brief, self.topic()))
            .chain(heard)
            .collect();
        let verdict = Text::words(self.ask(Assignment::Verdict, records).await?.join(" "));
        Ok(Debated(Some(Debate { panel, motion, views, verdict })))
    }

    /// The first plan with all that the stages gave, and a notice for each that gave nothing.
    async fn conclude(&self) -> Result<Planned> {
        let (artifacts, extras) = (&self.step.artifacts, &self.step.task.request.extras);
        let mut planned = artifacts.load(FIRST_PLAN).await?;
        let skipped = |stage, ran: bool| {
            let why = match (self.step.guard(), ran) {
                (None, _) => Skip::NoModel,
                (_, true) => Skip::Unusable,
                (_, false) => Skip::NoTopic,
            };
            Notice::Skipped { stage, why }
        };
        match artifacts.find(Slot::ONLY).await? {
            Some(Compared(Some((outline, why)))) => {
                (planned.plan.outline, planned.usual_outline) = (outline, false);
                planned.notices.push(why);
            }
            ran if extras.outlines => planned.notices.push(skipped(Extra::Outlines, ran.is_some())),
            _ => {}
        }
        match (artifacts.find(Slot::ONLY).await?, extras.panel) {
            (Some(Debated(Some(debate))), Some(panel)) => {
                let views = debate.views.iter().filter(|view| !view.points.is_empty()).count();
                planned.notices.push(Notice::Debated { panel, views });
                planned.debate = Some(debate);
            }
            (ran, Some(panel)) => planned.notices.push(skipped(panel.extra(), ran.is_some())),
            _ => {}
        }
        // A writer can speak to a topic from general knowledge.
        let can_speak = extras.panel.is_none() && self.step.guard().is_some();
        if self.has_facts() || planned.debate.is_some() || can_speak || self.step.task.drafted {
            Ok(planned)
        } else {
            Err(nothing_to_write(self.step, self.gathered))
        }
    }
}
