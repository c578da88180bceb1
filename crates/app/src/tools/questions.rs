//! A request that waits for its asker's answer. A person has at most one.

use domain::chat::Place;
use domain::guard::personal::{redact, unnumbered};
use domain::id::{ChatId, PersonId};
use domain::language::{excerpt, folded};
use domain::limits::ADDITION_CHARS;
use domain::tools::{Call, ToolRequest};
use serde::{Deserialize, Serialize};

use super::turn;
use crate::Result;
use crate::context::{Caller, JobRun};
use crate::ports::{Expect, Item, MINUTE, Write};
use crate::store::{Db, person_item};
use crate::wording::Tools;

const ASKING: &str = "asking";
const WAITS: i64 = 30 * MINUTE;
pub(super) const OPTIONS: usize = 10;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wanted {
    Words(String),
    /// The call runs again with the one that is chosen.
    Pick(Call, Vec<String>),
}

#[derive(Serialize, Deserialize)]
struct Asking {
    request: ToolRequest,
    wanted: Wanted,
    place: Place,
    private: bool,
}

impl Asking {
    fn id(&self) -> String {
        format!("{}x{}", self.request.id, self.request.turns)
    }
}

/// The question that each person has yet to answer.
pub(crate) struct Questions<'a>(pub &'a Db);

impl Questions<'_> {
    async fn asking(&self, person: &PersonId) -> Result<Option<(Asking, Item)>> {
        let item = self.0.unexpired(&person_item(person, ASKING), 1).await?.pop();
        item.map(|item| Ok((item.value()?, item))).transpose()
    }

    async fn asking_in(&self, person: &PersonId, group: Option<&ChatId>) -> Result<Option<Asking>> {
        let asking = self.asking(person).await?.map(|(asking, _)| asking);
        let is_here =
            |asking: &Asking| group.map_or(asking.private, |group| asking.place.chat_id == group);
        Ok(asking.filter(is_here))
    }

    /// The request about which they were asked something. The question may quote a source.
    pub(crate) async fn question_asked(
        &self,
        person: &PersonId,
        group: Option<&ChatId>,
    ) -> Result<Option<String>> {
        Ok(self.asking_in(person, group).await?.map(|asking| asking.request.words.join("\n")))
    }

    /// The id of the question that they were asked in this group, or with none in private.
    pub(crate) async fn open_question(
        &self,
        person: &PersonId,
        group: Option<&ChatId>,
    ) -> Result<Option<String>> {
        Ok(self.asking_in(person, group).await?.map(|asking| asking.id()))
    }
}

pub(super) async fn ask_the_asker(
    run: &JobRun<'_>,
    request: ToolRequest,
    mut wanted: Wanted,
) -> Result<()> {
    if let Wanted::Pick(_, options) = &mut wanted {
        options.iter_mut().for_each(|option| *option = redact(option));
    }
    let (place, private) = (run.task.place.clone(), run.task.private);
    let asking = Asking { request, wanted, place, private };
    let card = turn::cards(run).question(&asking.id(), &asking.wanted);
    let kept = Item::new(person_item(&run.task.owner, ASKING), &asking).expiring(run.now() + WAITS);
    run.end(vec![kept.put(Expect::Anything), run.show(card)]).await
}

pub(crate) async fn take_answer(caller: &mut Caller<'_>, id: &str, typed: &str) -> Result<()> {
    let asking = Questions(&caller.bot.db)
        .asking(caller.person)
        .await?
        .filter(|(asking, _)| asking.id() == id);
    let Some((Asking { mut request, wanted, place, private }, item)) = asking else {
        caller.say(Tools::QuestionGone.words(caller.language()));
        return Ok(());
    };
    let mut words = unnumbered(&excerpt(typed, ADDITION_CHARS));
    caller.bot.vault.mask(&place.chat_id, vec![&mut words]).await?;
    let number =
        folded(&words).trim_matches(|c: char| "第个条项#.。 ".contains(c)).parse::<usize>();
    match (wanted, number.ok().and_then(|number| number.checked_sub(1))) {
        (Wanted::Pick(call, mut options), Some(at)) if at < options.len().min(OPTIONS) => {
            request.next = Some(Call { pick: Some(options.swap_remove(at)), ..call })
        }
        (wanted, _) => {
            request.questions.push(match wanted {
                Wanted::Words(question) => question,
                Wanted::Pick(_, options) => options[..options.len().min(OPTIONS)].join("\n"),
            });
            request.words.push(words);
        }
    }
    caller.writes.push(Write::Delete(item.key, Expect::Version(item.version)));
    // A typed answer is itself answered.
    if caller.place.chat_id != place.chat_id {
        caller.place = place;
    }
    caller.in_group = !private;
    super::open_request(caller, request)
}
