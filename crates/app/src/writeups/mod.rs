//! Write-ups: from a group's messages to deliverables, one stage a step.

mod adopt;
mod artifacts;
mod assist;
mod bundle;
mod card;
mod corrections;
mod decisions;
mod download;
mod drafts;
mod earlier;
mod editor;
mod edits;
mod extract;
mod fetch;
mod files;
mod finish;
mod gather;
mod instruct;
mod judge;
mod knowledge;
mod live_copy;
mod manifest;
mod material;
mod panel;
mod pictures;
mod plan;
mod prompts;
mod publish;
mod reader;
mod removal;
mod research;
mod review;
mod revise;
mod sources;
mod speakers;
mod step;
mod summary;
mod template;
mod undone;
mod write;
mod writer;

pub(crate) use adopt::adopt;
pub use artifacts::{delivered_files, is_accounted_for};
pub use bundle::Bundle;
pub use card::fruitless;
pub(crate) use card::{changes_made, instructed_at, show_card, task_card};
pub(crate) use corrections::{hear_corrections, hear_recall};
pub use download::{Download, disposition, download, saved_name};
pub use drafts::{as_drafts, attach_drafts};
pub use edits::{Present, Refused, Update, Updates};
pub(crate) use edits::{has_more_updates_than, typists};
pub(crate) use judge::{catch_up, judge};
pub(crate) use pictures::point_at;
pub use publish::take_in;
pub use reader::TaskReader;
pub(crate) use removal::{
    Removals, Subject, drop_material, drop_unnamed_values, mark_derived, remove_marked,
};
pub(crate) use sources::screened;
pub(crate) use undone::instructed_in;

pub use template::keep_template;

use domain::stage::{Cursor, Stage};
use domain::task::Task;

use self::artifacts::Artifacts;
use self::step::Step;
use crate::Result;
use crate::context::Services;

pub(crate) async fn run_stage(
    services: &Services,
    task: Task,
    stage: Stage,
    mut cursor: Cursor,
    branch: usize,
) -> Result<Cursor> {
    let model_name = match &services.guard {
        Some(guard) => Some(guard.model_for(&task).await?.name()),
        None => None,
    };
    let step =
        Step { services, artifacts: Artifacts::new(&*services.blobs, &task), task, model_name };
    cursor.detour = None;
    match stage {
        Stage::Gather => {
            gather::gather(&step).await?;
            cursor.branches = extract::extract_branches(&step).await?;
            cursor.detour = research::needs_the_web(&step).await?.then_some(Stage::Research);
        }
        Stage::Research => research::research(&step, &mut cursor).await?,
        Stage::Extract => extract::extract(&step, branch).await?,
        Stage::Plan => plan::plan(&step, &mut cursor).await?,
        Stage::Background | Stage::Outline | Stage::Compare | Stage::Debate | Stage::Verdict => {
            panel::run(&step, stage, branch, &mut cursor).await?
        }
        Stage::Write => write::write(&step, branch).await?,
        Stage::Review => {
            cursor.repair = review::review(&step, cursor.round).await?;
            cursor.branches = (0..step.task.request.formats().len()).collect();
        }
        Stage::Repair => {
            review::repair(&step).await?;
            cursor.round += 1;
        }
        Stage::Render => publish::render(&step, branch).await?,
        Stage::Publish => {
            Box::pin(removal::clear_for_publishing(&step)).await?;
            publish::publish(&step).await?
        }
        Stage::Assist => assist::assist(&step).await?,
    }
    if stage.next(&cursor).is_none() {
        removal::remove_marked(services, &step.task.id).await;
    }
    Ok(cursor)
}
