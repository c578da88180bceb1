//! A task's versions, files, live copy and working files, less what goes.

use domain::content::{Content, Folder};
use domain::draft::Draft;
use domain::facts::Brief;
use domain::material::Excerpt;
use domain::request::Request;
use domain::revise::{Erasure, OMITTED, Reviser};
use domain::task::Basis;
use serde::Serialize;
use serde_json::{Value, json};

use super::Removal;
use super::records::without_echoes;
use super::survey::{Survey, is};
use crate::context::Services;
use crate::store::{encode, task_prefix};
use crate::writeups::artifacts::{
    Artifacts, BRIEF, CONTENT, Chunk, FINAL, Final, Gathered, MANIFEST, Planned,
};
use crate::writeups::manifest::FileEntry;
use crate::writeups::speakers::{Brought, Speakers, Typed};
use crate::writeups::{drafts, template};
use crate::{Error, Result};

/// A version, with what it was composed from.
struct Stored {
    basis: Basis,
    request: Request,
    planned: Option<Planned>,
    result: Final,
}

/// Whether a task needs this blob for as long as it lives. A step makes any other again if it must.
fn lasts(path: &str, versions: &[Basis]) -> bool {
    let is_of = |Basis { revision, attempt, .. }: &Basis| {
        path.contains(&format!("/r{revision}-a{attempt}/"))
    };
    let is_result = is::<Final>(path) || path.contains("/files/");
    [is::<Gathered>, is::<Planned>, is::<Speakers>, is::<Brought>, is::<Typed>]
        .iter()
        .any(|is| is(path))
        || path.contains("/live/")
        || is_result && versions.iter().any(is_of)
}

fn pretty(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(value).map_err(Error::fatal)
}

/// Past the retention a task keeps its plans and results, and nothing of what it read.
pub(crate) async fn drop_material(services: &Services, task: &domain::task::Task) -> Result<()> {
    let mut versions = Removal { services, task }.delivered();
    versions.push(task.basis());
    for path in services.blobs.list(&task_prefix(&task.id)).await? {
        if !lasts(&path, &versions) {
            services.blobs.remove(&path).await?;
        }
    }
    Ok(())
}

impl Removal<'_> {
    fn delivered(&self) -> Vec<Basis> {
        let versions = self.task.versions.iter();
        versions
            .map(|version| Basis {
                task: self.task.id.clone(),
                revision: version.revision,
                attempt: version.attempt,
            })
            .collect()
    }

    fn artifacts(&self, basis: &Basis) -> Artifacts<'_> {
        Artifacts::at(&*self.services.blobs, basis)
    }

    async fn stored(&self, basis: Basis) -> Result<Stored> {
        let mut request = self.task.request.clone();
        if let Some(version) =
            self.task.versions.iter().find(|version| version.revision == basis.revision)
        {
            request.grant(version.wishes.clone());
        }
        let artifacts = self.artifacts(&basis);
        Ok(Stored {
            planned: artifacts.find_plan().await?,
            result: artifacts.load(FINAL).await?,
            basis,
            request,
        })
    }

    /// `content` refers to that version's brief.
    fn without(&self, loss: &Erasure, version: &Stored, content: &Content) -> (Brief, Content) {
        let by_rules = version.planned.as_ref().filter(|_| !version.result.edition.by_model);
        let mut reviser = Reviser {
            brief: version.result.brief.clone(),
            content: content.clone(),
            request: version.request.clone(),
            by_rules: by_rules.map(|planned| (&planned.plan, self.task.decisions.outline.as_ref())),
            notices: Vec::new(),
        };
        domain::revise::erase(&mut reviser, loss);
        (reviser.brief, reviser.content)
    }

    pub(super) async fn in_live_copy(&self, loss: &Erasure) -> Result<()> {
        let Some(basis) = self.delivered().pop() else { return Ok(()) };
        let (latest, reader) = (self.stored(basis).await?, self.reader());
        let Final { brief, edition, .. } = &latest.result;
        let change = |live: &live::Live| {
            let now = live.content(brief, &edition.content).map_err(Error::fatal)?;
            let (new_brief, content) = self.without(loss, &latest, &now);
            let new = Some((&new_brief, &content)).filter(|new| *new != (brief, &now));
            live.forget(new, |words| loss.cut_from(words)).map_err(Error::fatal)
        };
        reader.edits().rewrite(change).await
    }

    /// The versions that change, as they must now be. `running` adds the one that
    /// is about to be published.
    pub(super) async fn versions_without(
        &self,
        loss: &Erasure,
        running: bool,
    ) -> Result<Vec<(Basis, Final)>> {
        let (mut changed, mut previous) = (Vec::new(), None::<Stored>);
        for basis in self.delivered().into_iter().chain(running.then(|| self.task.basis())) {
            let version = self.stored(basis).await?;
            let old = &version.result;
            let mut new = old.clone();
            (new.brief, new.edition.content) = self.without(loss, &version, &old.edition.content);
            new.unrevised = old.unrevised.as_ref().map(|own| self.without(loss, &version, own).1);
            new.before = previous
                .as_ref()
                .zip(old.before.as_ref())
                .map(|(of, seen)| self.without(loss, of, seen).1);
            new.open = without_echoes(&old.open, loss)?;
            let edition = &mut new.edition;
            edition.notices = without_echoes(&edition.notices, loss)?;
            edition.reviews = without_echoes(&edition.reviews, loss)?;
            if encode(&new) != encode(old) {
                // These only led to the version.
                if let Some(revised) = &mut new.edition.revised {
                    (revised.seen, revised.unrevised) = (None, None);
                }
                changed.push((version.basis.clone(), new));
            }
            previous = Some(version);
        }
        Ok(changed)
    }

    /// The version itself goes last: while it is unchanged, a second try makes its files again.
    pub(super) async fn replace_versions(
        &self,
        versions: Vec<(Basis, Final)>,
        survey: &Survey,
    ) -> Result<()> {
        let (blobs, renderer) = (&*self.services.blobs, &self.services.renderer);
        for (basis, result) in versions.into_iter().rev() {
            let (artifacts, Final { brief, edition, .. }) = (self.artifacts(&basis), &result);
            let mut files = Vec::new();
            for format in self.task.request.formats() {
                let master = template::master(blobs, format, &edition.content).await?;
                let drawn = renderer.render(
                    format,
                    brief.clone(),
                    edition.content.clone(),
                    Folder::default(),
                    master,
                );
                files.push((format.file_name(), drawn.await?));
            }
            files.extend([(BRIEF, pretty(brief)?), (CONTENT, pretty(&edition.content)?)]);
            let entries: Vec<_> =
                files.iter().map(|(name, bytes)| FileEntry::new(name, bytes)).collect();
            if let Some(mut manifest) = self.manifest(&artifacts, survey).await? {
                (manifest["title"], manifest["files"]) =
                    (json!(edition.content.title), json!(entries));
                files.push((MANIFEST, pretty(&manifest)?));
            }
            for (name, bytes) in files {
                blobs.replace(&artifacts.file_path(name), bytes).await?;
            }
            self.replace(&artifacts.path(FINAL), &result).await?;
        }
        Ok(())
    }

    async fn manifest(&self, artifacts: &Artifacts<'_>, survey: &Survey) -> Result<Option<Value>> {
        let Some(bytes) = self.services.blobs.get(&artifacts.file_path(MANIFEST)).await? else {
            return Ok(None);
        };
        let mut manifest: Value = serde_json::from_slice(&bytes).map_err(Error::fatal)?;
        if survey.takes_request {
            manifest["ask"] = json!("");
        }
        let mut manifest = without_echoes(&manifest, &survey.loss)?;
        // A notice's text repeats its other fields, among words of the bot's own.
        if let Some(notices) = manifest["notices"].as_array_mut() {
            notices.retain(|notice| {
                notice
                    .as_object()
                    .is_none_or(|fields| fields.values().all(|field| field != OMITTED))
            });
        }
        Ok(Some(manifest))
    }

    async fn replace(&self, path: &str, artifact: &impl Serialize) -> Result<()> {
        self.services.blobs.replace(path, encode(artifact).into_bytes()).await
    }

    pub(super) async fn in_working_files(&self, survey: &Survey) -> Result<()> {
        let (blobs, Survey { loss, paths, .. }) = (&*self.services.blobs, survey);
        let versions = self.delivered();
        for path in paths.iter().filter(|path| !lasts(path, &versions)) {
            if path.ends_with("/drafts.json") && versions.is_empty() {
                self.in_drafts(path, loss).await?;
            } else if !is::<Chunk>(path) && !is::<Excerpt>(path) && !path.contains("/web/") {
                blobs.remove(path).await?;
            }
        }
        for artifacts in versions.iter().map(|basis| self.artifacts(basis)) {
            if let Some(manifest) = self.manifest(&artifacts, survey).await? {
                blobs.replace(&artifacts.file_path(MANIFEST), pretty(&manifest)?).await?;
            }
            // What led to a version may hold words that the version itself does not.
            let mut result = artifacts.load(FINAL).await?;
            if result.update.take().is_some() | result.edition.revised.take().is_some() {
                self.replace(&artifacts.path(FINAL), &result).await?;
            }
        }
        for (path, mut gathered) in self.all::<Gathered>(paths).await? {
            gathered
                .pictures
                .retain(|offer| !offer.sources().iter().any(|source| loss.takes(source)));
            self.replace(&path, &without_echoes(&gathered, loss)?).await?;
        }
        for (path, mut planned) in self.all::<Planned>(paths).await? {
            loss.take_from(&mut planned.brief);
            planned.plan = without_echoes(&planned.plan, loss)?;
            for topic in &mut planned.plan.outline {
                topic.facts.retain(|id| planned.brief.fact(id).is_some());
            }
            planned.debate = without_echoes(&planned.debate, loss)?;
            planned.notices = without_echoes(&planned.notices, loss)?;
            self.replace(&path, &planned).await?;
        }
        self.in_material(survey).await
    }

    /// Drafts that were handed in, and are yet to be made into a version.
    async fn in_drafts(&self, path: &str, loss: &Erasure) -> Result<()> {
        let mut drafts: Vec<Draft> = drafts::handed_in(&self.reader()).await?;
        for draft in &mut drafts {
            let lines = draft.markdown.lines().filter(|line| !loss.is_copied_in(line));
            draft.markdown = lines.collect::<Vec<_>>().join("\n");
        }
        self.replace(path, &drafts).await
    }

    async fn in_material(&self, Survey { loss, paths, person, .. }: &Survey) -> Result<()> {
        for (path, Typed(mut typed)) in self.all(paths).await? {
            typed.retain(|typist, _| Some(typist) != person.as_ref());
            self.replace(&path, &Typed(typed)).await?;
        }
        for (path, mut excerpt) in self.all::<Excerpt>(paths).await? {
            if loss.files.contains(&excerpt.name) {
                self.services.blobs.remove(&path).await?;
            } else if excerpt.passages.extract_if(.., |passage| loss.takes_id(&passage.id)).count()
                > 0
            {
                self.replace(&path, &excerpt).await?;
            }
        }
        for (path, Chunk(mut messages)) in self.all(paths).await? {
            if messages.extract_if(.., |message| loss.takes_id(&message.id)).count() > 0 {
                self.replace(&path, &Chunk(messages)).await?;
            }
        }
        for (path, Brought(mut brought)) in self.all(paths).await? {
            brought.retain(|(_, name)| !loss.files.contains(name));
            self.replace(&path, &Brought(brought)).await?;
        }
        Ok(())
    }
}
