//! The parts of a card that ask the owner something, and those that show the optional stages.

use domain::content::Deliverable;
use domain::task::{Dispute, Gap, Group, Preview};

use super::TaskCard;
use crate::card::{self, ALL, Choice, FORM, GROUP, MATERIAL, OUTLINE, Op, Part, TOPIC};
use crate::wording::{Label, Say};

impl TaskCard<'_> {
    pub fn input(&self, name: &str, hint: &Label, lines: bool) -> Part {
        Part::Input { name: name.into(), hint: self.label(hint), value: String::new(), lines }
    }

    pub fn choice_of(&self, deliverable: Deliverable) -> Choice {
        let label = self.label(&Label::Deliverable(deliverable));
        Choice { label, value: card::value_of(deliverable) }
    }

    pub fn questions(&self) -> Vec<Part> {
        let task = self.task;
        let mut form = Vec::new();
        for gap in &task.gaps {
            form.push(Part::Text(self.label(&Label::Gap(gap))));
            form.push(self.control(gap));
        }
        let no = if task.is_unconfirmed() { Op::Ignore } else { Op::Cancel };
        form.push(self.buttons(&[Op::Confirm, no]));
        let mut parts = vec![self.to_owner(self.label(&Label::NeedsMore(task))), Part::Form(form)];
        parts.extend(self.details());
        parts
    }

    fn control(&self, gap: &Gap) -> Part {
        let select = |name: &str, options| Part::Select {
            name: name.into(),
            hint: self.label(&Label::Choose),
            options,
        };
        match gap {
            Gap::Form => {
                let all = Choice { label: self.label(&Label::AllThree), value: ALL.into() };
                let each = Deliverable::ALL.map(|deliverable| self.choice_of(deliverable));
                select(FORM, each.into_iter().chain([all]).collect())
            }
            Gap::Group(groups) => {
                let group = |group: &Group| Choice {
                    label: group.name.clone(),
                    value: group.id.to_string(),
                };
                let here = Choice {
                    label: self.label(&Label::ThisChat),
                    value: self.task.place.chat_id.to_string(),
                };
                select(GROUP, groups.iter().map(group).chain([here]).collect())
            }
            Gap::Topic => self.input(TOPIC, &Label::TopicHint, false),
            Gap::Material | Gap::Scope(_) => self.input(MATERIAL, &Label::MaterialHint, true),
        }
    }

    pub fn plan(&self) -> Vec<Part> {
        let Some(preview) = &self.task.preview else { return Vec::new() };
        let mut form = Vec::new();
        for (at, dispute) in preview.disputes.iter().enumerate() {
            form.extend(self.dispute(at, dispute));
        }
        form.extend(
            (preview.more_disputes > 0)
                .then(|| self.note(&Label::MoreDisputes(preview.more_disputes))),
        );
        form.extend(self.outline(preview));
        form.push(self.buttons(&[Op::Proceed, Op::Cancel]));
        let opening = [
            self.to_owner(self.label(&Label::Planned(preview))),
            Part::Note(self.label(&Label::Context(preview, self.task))),
        ];
        let stages = self.stages_done().chain(self.debate());
        opening.into_iter().chain(stages).chain([Part::Form(form)]).collect()
    }

    fn dispute(&self, at: usize, dispute: &Dispute) -> [Part; 4] {
        let sides = dispute.sides.iter().enumerate().map(|(at, side)| Choice {
            label: self.label(&Label::Side(side)),
            value: at.to_string(),
        });
        let open = Choice { label: self.label(&Label::LeaveOpen), value: "open".into() };
        [
            self.heading(&Label::Dispute(dispute)),
            Part::Text(self.label(&Label::Positions(dispute))),
            Part::Select {
                name: card::side_field(at),
                hint: self.label(&Label::SideHint),
                options: sides.chain([open]).collect(),
            },
            self.input(&card::value_field(at), &Label::ValueHint, false),
        ]
    }

    fn outline(&self, preview: &Preview) -> Vec<Part> {
        let lines = preview.outline.iter().enumerate();
        let lines: Vec<_> = lines.map(|(at, heading)| format!("{}. {heading}", at + 1)).collect();
        let hint = self.label(&Label::Outline);
        let input = Part::Input {
            name: OUTLINE.into(),
            hint: hint.clone(),
            value: lines.join("\n"),
            lines: true,
        };
        let parts = vec![self.note(&Label::OutlineHint), input];
        if self.task.stops_at_plan {
            std::iter::once(Part::Heading(hint)).chain(parts).collect()
        } else {
            vec![Part::Panel { title: self.label(&Label::AmendOutline), parts }]
        }
    }
}

impl TaskCard<'_> {
    pub fn stages_asked(&self) -> Option<Part> {
        let stages = self.task.request.extras.stages();
        let shown = !stages.is_empty() && self.task.sources.inherited.is_none();
        shown.then(|| self.note(&Label::Stages(&stages)))
    }

    pub fn stages_done(&self) -> impl Iterator<Item = Part> {
        let notices = self.task.preview.iter().flat_map(|preview| &preview.stages);
        notices.map(|notice| Part::Note(Say::Notice(notice).words(self.task.request.language)))
    }

    /// Its lines hold values as they were when it was held, so they go once anything may have changed.
    pub fn debate(&self) -> Vec<Part> {
        let task = self.task;
        let ruled = task.decisions.rulings.iter().any(|ruling| ruling.value.is_some());
        let lines = task.preview.as_ref().map(|preview| preview.debate.join("\n"));
        match lines.filter(|lines| !lines.is_empty() && !ruled && task.revision == 1) {
            Some(lines) => vec![self.heading(&Label::Views), Part::Text(lines)],
            None => Vec::new(),
        }
    }
}
