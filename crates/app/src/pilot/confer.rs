//! The optional stages after Plan: background, outlines compared, and a debate. Each seat has a
//! context of its own, and only a judge sees what the others said.

use domain::compose::{Composer, Topic};
use domain::content::Deliverable;
use domain::facts::Status;
use domain::proposal::background::Theme;
use domain::proposal::debate::{Argument, Debate, Judgement, Motion, Stance, View};
use domain::proposal::outlines::{Angle, Pick};
use domain::request::{Extra, Panel};
use domain::stage::{Cursor, Stage};
use domain::task::{Cause, Notice, Skip};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::artifacts::{Artifact, Pack, Planned};
use super::{Step, prompts};
use crate::guard::Question;
use crate::{Error, Result};

/// The plan before these stages is saved under this number, and the finished one under 0.
pub(super) const FIRST_PLAN: usize = 1;

#[derive(Serialize, Deserialize)]
struct Known(Vec<Theme>);

#[derive(Serialize, Deserialize)]
struct Outlined(Option<Vec<Topic>>);

/// The outline that won, and the notice that says why.
#[derive(Serialize, Deserialize)]
struct Compared(Option<(Vec<Topic>, Notice)>);

#[derive(Serialize, Deserialize)]
struct Debated(Option<Debate>);

super::artifacts::named!(Known => "known", Outlined => "outlined", Compared => "compared",
    View => "view", Debated => "debated");

/// What every seat works from.
struct Table<'a> {
    step: &'a Step<'a>,
    pack: &'a Pack,
    composer: Composer<'a>,
}

impl Step<'_> {
    /// Whether Plan is followed by any of these stages, or by a word on why it is not.
    pub(super) fn confers(&self, pack: &Pack) -> bool {
        let extras = &self.task.request.extras;
        self.task.sources.inherited.is_none()
            && (extras.outlines || extras.panel.is_some() || pack.topic_alone().is_some())
    }

    /// The topic that the work is about, in place of whatever the talk was about.
    pub(super) fn spoken_topic<'p>(&'p self, pack: &'p Pack) -> Option<&'p str> {
        let extras = &self.task.request.extras;
        let question = extras.topic.as_deref().filter(|_| extras.panel == Some(Panel::Swarm));
        pack.topic_alone().or(question)
    }

    /// Why a request that only names a topic came to nothing.
    fn nothing_to_write(&self, pack: &Pack) -> Error {
        let fault = pack.notices.iter().find_map(|notice| match notice {
            Notice::SearchFailed { detail } => Some(detail.as_str()),
            _ => None,
        });
        let cause = match (self.task.request.extras.panel, self.ports.web.engine()) {
            (Some(_), _) => Cause::NoViews,
            (None, None) => Cause::NoSearch,
            (None, Some(_)) => Cause::NothingFound,
        };
        Error::rejected(cause, fault.unwrap_or_default())
    }

    /// Runs a stage, and then names the next or ends the planning.
    pub(super) async fn confer(
        &self,
        stage: Stage,
        branch: usize,
        cursor: &mut Cursor,
    ) -> Result<()> {
        let pack = self.gathered().await?;
        let first: Planned = self.artifacts.load(FIRST_PLAN).await?;
        let composer = Composer::new(&first.brief, &self.task.request);
        let table = Table { step: self, pack: &pack, composer };
        match stage {
            Stage::Background => self.artifacts.save(0, &table.background().await?).await?,
            Stage::Outline => {
                return self.artifacts.save(branch, &table.outline(branch).await?).await;
            }
            Stage::Compare => self.artifacts.save(0, &table.compare().await?).await?,
            Stage::Debate => return self.artifacts.save(branch, &table.argue(branch).await?).await,
            Stage::Verdict => self.artifacts.save(0, &table.judge().await?).await?,
            _ => {}
        }
        if let Some((next, seats)) = table.after(stage) {
            (cursor.detour, cursor.branches) = (Some(next), (0..seats).collect());
            return Ok(());
        }
        self.artifacts.once(0, table.conclude()).await?;
        self.end_planning(&pack).await
    }
}

impl Table<'_> {
    /// The next stage that is wanted and can run, with its number of seats.
    fn after(&self, done: Stage) -> Option<(Stage, usize)> {
        self.step.ports.guard.as_ref()?;
        let extras = &self.composer.request.extras;
        let background = self.pack.topic_alone().is_some() && extras.panel.is_none();
        let outlines = extras.outlines && self.has_facts();
        let stages = [
            (Stage::Background, usize::from(background && done == Stage::Plan)),
            (Stage::Outline, if outlines && done != Stage::Compare { Angle::ALL.len() } else { 0 }),
            (Stage::Debate, self.debate().map_or(0, |(panel, motion)| motion.stances(panel).len())),
        ];
        stages.into_iter().find(|(_, seats)| *seats > 0 && done != Stage::Verdict)
    }

    fn has_facts(&self) -> bool {
        self.composer.brief.facts.iter().any(|fact| fact.status != Status::Superseded)
    }

    fn debate(&self) -> Option<(Panel, Motion)> {
        Some((self.composer.request.extras.panel?, self.composer.motion()?))
    }

    async fn ask<T: DeserializeOwned>(&self, question: Question) -> Result<Option<T>> {
        match &self.step.ports.guard {
            Some(guard) => guard.ask(&self.step.task, &self.pack.audience, question).await,
            None => Ok(None),
        }
    }

    async fn background(&self) -> Result<Known> {
        let draft = self.ask(prompts::background(&self.composer)?).await?;
        Ok(Known(self.composer.background_from(draft.unwrap_or_default())))
    }

    async fn outline(&self, seat: usize) -> Result<Outlined> {
        let angle = Angle::ALL.get(seat).ok_or_else(|| Error::fatal("no such outline"))?;
        let draft = self.ask(prompts::outline(&self.composer, *angle)?).await?;
        Ok(Outlined(draft.and_then(|draft| self.composer.outline_from(draft))))
    }

    async fn compare(&self) -> Result<Compared> {
        let (mut angles, mut outlines) = (Vec::new(), Vec::new());
        for (seat, angle) in Angle::ALL.into_iter().enumerate() {
            if let Outlined(Some(outline)) = self.step.artifacts.load(seat).await? {
                angles.push(angle);
                outlines.push(outline);
            }
        }
        if outlines.len() < 2 {
            return Ok(Compared(None));
        }
        let pick: Option<Pick> = self.ask(prompts::compare(&self.composer, &outlines)?).await?;
        let picked = pick.and_then(|pick| self.composer.pick_from(&pick, outlines.len()));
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
        let argument: Option<Argument> =
            self.ask(prompts::argue(&self.composer, &motion, &stance)?).await?;
        let lines = argument.map(|argument| argument.points).unwrap_or_default();
        Ok(View { stance, points: self.composer.points_from(&motion, &lines) })
    }

    async fn judge(&self) -> Result<Debated> {
        let Some((panel, motion)) = self.debate() else { return Ok(Debated(None)) };
        let mut views: Vec<View> = Vec::new();
        for seat in 0..motion.stances(panel).len() {
            views.push(self.step.artifacts.load(seat).await?);
        }
        if views.iter().filter(|view| !view.points.is_empty()).count() < 2 {
            return Ok(Debated(None));
        }
        let judgement: Option<Judgement> =
            self.ask(prompts::verdict(&self.composer, &motion, &views)?).await?;
        let lines = Vec::from_iter(judgement.map(|judgement| judgement.verdict));
        let verdict = self.composer.points_from(&motion, &lines).pop().unwrap_or_default();
        Ok(Debated(Some(Debate { panel, motion, views, verdict })))
    }

    /// The first plan with all that the stages gave, and a notice for each that gave nothing.
    async fn conclude(&self) -> Result<Planned> {
        let (artifacts, extras) = (&self.step.artifacts, &self.composer.request.extras);
        let mut planned: Planned = artifacts.load(FIRST_PLAN).await?;
        let skipped = |stage, ran: bool| {
            let why = match (&self.step.ports.guard, ran) {
                (None, _) => Skip::NoModel,
                (_, true) => Skip::Unusable,
                (_, false) => Skip::NoTopic,
            };
            Notice::Skipped { stage, why }
        };
        if let Some(Known(themes)) = artifacts.find(0).await? {
            let claims = themes.iter().map(|theme| theme.points.len()).sum();
            planned.notices.extend((claims > 0).then_some(Notice::Unsourced { claims }));
            planned.background = themes;
        }
        match artifacts.find(0).await? {
            Some(Compared(Some((outline, why)))) => {
                (planned.plan.outline, planned.usual_outline) = (outline, false);
                planned.notices.push(why);
            }
            ran if extras.outlines => planned.notices.push(skipped(Extra::Outlines, ran.is_some())),
            _ => {}
        }
        match (artifacts.find(0).await?, extras.panel) {
            (Some(Debated(Some(debate))), Some(panel)) => {
                let views = debate.views.iter().filter(|view| !view.points.is_empty()).count();
                planned.notices.push(Notice::Debated { panel, views });
                planned.debate = Some(debate);
            }
            (ran, Some(panel)) => planned.notices.push(skipped(panel.extra(), ran.is_some())),
            _ => {}
        }
        // Commentary can fill a document or a deck, but there is nothing in it to draw.
        let has_commentary = planned.debate.is_some() || !planned.background.is_empty();
        let draws = self.composer.request.deliverables.contains(&Deliverable::Diagram);
        if self.has_facts() || (has_commentary && !draws) {
            Ok(planned)
        } else {
            Err(self.step.nothing_to_write(self.pack))
        }
    }
}
