//! Research: a loop of one model call and one errand a step, whose pages join the pack as sources.

use domain::chat::Message;
use domain::material::{GivenSource, Unreadable};
use domain::notice::{Notice, Skip};
use domain::request::Extra;
use domain::research::{self, AvailableInput, Inquiry, Move, ResearchStep, Trail, Visit};
use domain::revise::without_format_requests;
use domain::stage::{Cursor, Stage};
use futures_util::future::try_join_all;

use super::artifacts::{Artifact, Pack};
use super::{Step, prompts};
use crate::Result;
use crate::guard::Browser;

super::artifacts::named!(Trail => "trail");

impl Step<'_> {
    /// For Gather: what to look for beyond `talk`, which is emptied if it is about something else.
    pub(super) fn inquire(
        &self,
        talk: &mut Vec<Message>,
        has_sources: bool,
    ) -> (Option<Inquiry>, Vec<Notice>) {
        let (task, can_search) = (&self.task, self.ports.web.engine().is_some());
        // An addition is about the topic, and must not make the talk seem so.
        let added: Vec<_> = task
            .sources
            .additions
            .iter()
            .map(|addition| without_format_requests(&addition.text))
            .collect();
        let is_added = |message: &Message| added.contains(&message.text);
        let said: Vec<_> = talk.iter().filter(|message| !is_added(message)).cloned().collect();
        let handed = has_sources
            || !task.sources.quoted.is_empty()
            || said.iter().any(|message| task.unattended || message.id == task.place.message_id);
        let Some(inquiry) = Inquiry::of(
            &task.request,
            AvailableInput { messages: &said, has_material: handed, can_search },
        ) else {
            return (None, Vec::new());
        };
        if inquiry.alone {
            talk.retain(is_added);
        }
        let why = match inquiry.topic.as_deref().and_then(research::query) {
            _ if !can_search => Some(Skip::NoSearch),
            None => Some(Skip::NoTopic),
            Some(_) => None,
        };
        let notices = [
            (inquiry.alone && !said.is_empty()).then_some(Notice::TalkSetAside),
            why.map(|why| Notice::Skipped { stage: Extra::Research, why }),
        ];
        (Some(inquiry), notices.into_iter().flatten().collect())
    }

    /// Whether Gather leaves anything for Research to do.
    pub(super) async fn needs_the_web(&self) -> Result<bool> {
        let Self { task, artifacts, .. } = self;
        if task.sources.inherited.is_some() {
            return Ok(false);
        }
        let searches = async { Ok(self.sought(&artifacts.load(0).await?).is_some()) };
        if self.links().next().is_some() { Ok(true) } else { searches.await }
    }

    pub(super) async fn research(&self, cursor: &mut Cursor) -> Result<()> {
        let mut pack: Pack = self.artifacts.load(0).await?;
        let round = cursor.round;
        let trail = match self.sought(&pack) {
            Some(topic) => {
                self.artifacts.once(round as usize, self.advance(&pack, topic, round)).await?
            }
            None => Trail { done: true, ..Trail::default() },
        };
        if !trail.done {
            (cursor.detour, cursor.round) = (Some(Stage::Research), round + 1);
            return Ok(());
        }
        let sourced = async {
            pack.notices.extend(trail.notices());
            let given = async |url: &String| -> Result<GivenSource> {
                Ok(GivenSource::new(url, self.browser().read(url).await?))
            };
            let mut pages = try_join_all(self.links().map(given)).await?;
            let found =
                trail.visits.into_iter().filter(|visit| self.links().all(|url| *url != visit.url));
            pages.extend(found.filter_map(|visit| visit.page.ok()).map(GivenSource::from));
            self.add_sources(&mut pack, pages).await?;
            Ok(pack)
        };
        self.artifacts.once::<Pack>(1, sourced).await?;
        cursor.branches = self.extract_branches().await?;
        Ok(())
    }

    fn sought<'p>(&self, pack: &'p Pack) -> Option<&'p str> {
        self.ports.web.engine().and(pack.inquiry.as_ref()?.topic.as_deref())
    }

    /// The web pages that the asker gave.
    fn links(&self) -> impl Iterator<Item = &String> {
        self.task.request.extras.links.iter()
    }

    fn browser(&self) -> Browser<'_> {
        Browser { ports: self.ports, task: &self.task.id }
    }

    async fn advance(&self, pack: &Pack, topic: &str, round: u32) -> Result<Trail> {
        let mut trail: Trail = match round.checked_sub(1) {
            Some(last) => self.artifacts.load(last as usize).await?,
            None => Trail::default(),
        };
        let steps_left = self.ports.web.steps().saturating_sub(round + 1);
        let mut errand = trail.default_step(topic);
        // Results that nobody has read are not worth another search at the last step.
        let must_read = steps_left == 0 && trail.pages() == 0;
        if let Some(guard) = self.guard().filter(|_| !must_read) {
            let question = prompts::research(&self.task.request, topic, &trail, steps_left)?;
            let proposed: Option<Move> = guard.ask(&self.task, &pack.audience, question).await?;
            match proposed.and_then(|proposed| trail.allow(&proposed)) {
                Some(allowed) => errand = allowed,
                None => trail.fell_back |= errand != ResearchStep::Finish,
            }
        }
        match errand {
            ResearchStep::Search(query) => match self.browser().search(&query).await? {
                Ok(hits) => trail.found(query, hits),
                Err(fault) => (trail.fault, trail.done) = (Some(fault), trail.hits.is_empty()),
            },
            ResearchStep::Read(urls) => {
                // A query may be in the pages' language where the topic is not.
                let queries = trail.searches.iter().map(|searched| searched.query.as_str());
                let wanted = queries.chain([topic]).collect::<Vec<_>>().join(" ");
                let visits = urls.into_iter().map(|url| self.visit(url, &wanted));
                trail.visits.extend(try_join_all(visits).await?);
            }
            ResearchStep::Finish => trail.done = true,
        }
        trail.done |= steps_left == 0 || trail.is_full();
        Ok(trail)
    }

    async fn visit(&self, url: String, wanted: &str) -> Result<Visit> {
        let page = self.browser().read(&url).await?;
        let page = page.and_then(|page| research::focused(page, wanted).ok_or(Unreadable::Empty));
        Ok(Visit { url, page })
    }
}
