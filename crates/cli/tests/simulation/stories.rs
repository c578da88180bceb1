//! Whole conversations, and what must be true during and after them whatever went wrong.

use app::ports::{DAY, MINUTE};
use app::store::{Db, task_id};
use app::tasks::Tasks;
use domain::task::State;
use sandbox::{Message, Tenant};
use support::desk::{NEWS, OUTAGE};
use support::{AGREED, Group, LAUNCH};

use crate::ports::SandboxClock;
use crate::world::World;

const OWNER: &str = "李娜";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Story {
    Document,
    Dispute,
    Revision,
    Approval,
    Focus,
    ChatMovesOn,
    EditAndErasure,
    Conversation,
    Schedule,
}

pub const STORIES: [Story; 9] = [
    Story::Document,
    Story::Dispute,
    Story::Revision,
    Story::Approval,
    Story::Focus,
    Story::ChatMovesOn,
    Story::EditAndErasure,
    Story::Conversation,
    Story::Schedule,
];

fn shown_by_bot<'a>(tenant: &'a Tenant, words: &'a str) -> impl Iterator<Item = &'a Message> {
    let sent = tenant.messages.iter().filter(|message| message.sender.is_none());
    sent.filter(move |message| message.shown().contains(words))
}

/// Checked after every call to Feishu: no card is ahead of the facts.
pub fn status_is_true(tenant: &Tenant) -> Result<(), String> {
    let owner = tenant.people.iter().find(|person| person.name == OWNER);
    for card in shown_by_bot(tenant, "").filter(|card| card.colour() == Some("green")) {
        let shown = card.shown();
        let date = if shown.contains("第 2 版") { "12月6日" } else { "11月22日" };
        let mut linked = tenant.documents.iter().filter(|document| shown.contains(&document.url));
        let is_ready = linked.any(|document| {
            document.text().contains(date) && tenant.can_open(owner.unwrap(), &document.id)
        });
        if shown.starts_with("已交付") && !is_ready
            || shown.starts_with("已完成") && tenant.todos.is_empty()
        {
            return Err(shown);
        }
    }
    Ok(())
}

struct Scene<'a> {
    world: &'a mut World,
    group: Group,
}

impl Scene<'_> {
    fn count(&self, words: &str) -> usize {
        shown_by_bot(&self.group.sandbox.tenant(), words).count()
    }

    fn the_card(&self, words: &str) -> Message {
        assert_eq!(self.count(words), 1, "cards that say {words}");
        shown_by_bot(&self.group.sandbox.tenant(), words).next().unwrap().clone()
    }

    fn answers_to(&self, asked: &Message) -> Vec<Message> {
        let tenant = self.group.sandbox.tenant();
        let answers =
            shown_by_bot(&tenant, "").filter(|sent| sent.parent_id.as_ref() == Some(&asked.id));
        answers.cloned().collect()
    }

    /// The talk and the request, in any order. Returns the request.
    async fn asks_after(&mut self, talk: &[(&str, &str)], words: &str) -> Message {
        let lines = talk.iter().copied().chain([(OWNER, words)]);
        let messages: Vec<_> = lines.map(|(sender, text)| self.group.typed(sender, text)).collect();
        self.world.hears(&messages).await;
        let remembered = self.world.items(&format!("memory#{}", self.group.id), "said#").await;
        for message in &messages[..talk.len()] {
            let copies = remembered.iter().filter(|said| said.contains(&message.id)).count();
            assert_eq!(copies, 1, "remembered copies of {}", message.shown());
        }
        messages[talk.len()].clone()
    }

    /// The owner goes on past a dispute, and retries a failure, until the card is green.
    async fn delivery_of(&mut self, request: &Message) -> Message {
        let store = std::sync::Arc::new(self.world.lasting.database.clone());
        let clock = std::sync::Arc::new(SandboxClock(self.group.sandbox.clone()));
        let db = Db::new(store, clock);
        for _ in 0..12 {
            let mut cards = self.answers_to(request);
            cards.retain(|card| card.colour().is_some());
            let [card] = &cards[..] else { panic!("{} cards for one request", cards.len()) };
            let task = Tasks(&db).get(&task_id(&request.id)).await.unwrap().expect("a task");
            match (task.state, card.colour().unwrap()) {
                (State::Delivered, "green") => return card.clone(),
                (State::WaitingForUser, "orange") => {
                    self.world.clicks(OWNER, card, "继续生成").await
                }
                (State::Failed, "red") => self.world.clicks(OWNER, card, "重试").await,
                (state, _) => panic!("the task is {state:?}, and its card says {}", card.shown()),
            }
        }
        panic!("it was never delivered")
    }

    /// What the group can open or was sent: documents, slides, files, and calls to the card.
    fn received(&self) -> [usize; 4] {
        let (owner, done) = (self.group.member(OWNER), self.count("做好了"));
        let files = self.group.files().len();
        let tenant = self.group.sandbox.tenant();
        let opens = |token: &&String| tenant.can_open(&owner, token);
        let documents = tenant.documents.iter().map(|document| &document.id).filter(opens).count();
        [documents, tenant.slides.iter().map(|deck| &deck.id).filter(opens).count(), files, done]
    }

    async fn document(&mut self) -> Message {
        let request = self.asks_after(&AGREED, "/pilot 写个方案").await;
        let card = self.delivery_of(&request).await;
        assert_eq!(self.received()[..3], [1, 0, 0]);
        assert!(self.received()[3] <= 1);
        card
    }

    async fn dispute(&mut self) {
        let request = self.asks_after(&LAUNCH, "/pilot 写个方案和PPT").await;
        self.delivery_of(&request).await;
        let [documents, slides, files, calls] = self.received();
        assert!(documents == 1 && slides <= 1 && files == 1 && calls <= 1, "{:?}", self.received());
        assert!(["80万", "60万"].iter().all(|side| self.group.document().contains(side)));
    }

    async fn revision(&mut self) {
        let request = self.asks_after(&AGREED, "/pilot 写个方案，再画个图").await;
        self.delivery_of(&request).await;
        let headings = self.group.documents()[0].headings();
        self.asks_after(&[], "/revise 上线日期改到12月6日").await;
        let shown = self.delivery_of(&request).await.shown();
        assert!(shown.contains("第 2 版"), "{shown}");
        assert_eq!(self.received()[..3], [1, 0, 0]);
        assert_eq!(self.group.documents()[0].headings(), headings, "no part is there twice");
    }

    /// One message is recalled while the task runs. Another is recalled, and a value corrected,
    /// while its card waits.
    async fn chat_moves_on(&mut self) {
        let secrets =
            ["返点比例是7%", "场地费用是37万元"].map(|text| self.group.typed("高远", text));
        self.world.hears(&secrets).await;
        let talk: Vec<_> =
            LAUNCH.iter().map(|(sender, text)| self.group.typed(sender, text)).collect();
        self.world.hears(&talk).await;
        let request = self.group.typed(OWNER, "/pilot 写个方案");
        self.world.is_sent(std::slice::from_ref(&request)).await;
        self.world.recalls(&secrets[0]).await;
        self.world.recalls(&secrets[1]).await;
        let correction = self.group.typed("王芳", "复购率目标改成30%");
        self.world.hears(&[correction]).await;
        // The messages' times have run ahead of the clock.
        self.group.sandbox.tenant().advance(MINUTE);
        self.delivery_of(&request).await;
        let document = self.group.document();
        assert!(!document.contains("7%") && !document.contains("37万"), "{document}");
        assert!(document.contains("30%") || self.count("25% → 30%") == 1, "{document}");
    }

    /// Someone types in the document while it is being revised, and another then erases their data.
    async fn edit_and_erasure(&mut self) {
        let talk = [&AGREED[..], &[("高远", "场地费用是37万元")]].concat();
        let request = self.asks_after(&talk, "/pilot 写个方案").await;
        self.delivery_of(&request).await;
        self.world.is_sent(&[self.group.typed(OWNER, "/revise 上线日期改到12月6日")]).await;
        self.group.edit_document(|document| document.type_at(1, "合同我来跟"));
        self.world.hears(&[]).await;
        self.delivery_of(&request).await;

        let order = self.group.private("高远").typed("高远", "删除我的数据");
        self.world.hears(std::slice::from_ref(&order)).await;
        self.world.clicks("高远", &self.answers_to(&order)[0], "确认删除").await;
        // Each try may use up only one call of an outage.
        for _ in 0..14 {
            self.group.sandbox.tenant().advance(16 * MINUTE);
            self.world.hears(&[]).await;
        }
        let document = self.group.document();
        assert_eq!(document.matches("合同我来跟").count(), 1, "{document}");
        assert!(document.contains("12月6日") && document.contains("25%"), "{document}");
        assert!(self.count("已删除你的数据") == 0 || !document.contains("37万"), "{document}");
    }

    /// The owner asks again for as long as the bot says that it failed.
    async fn insists(&mut self, words: &str) -> Message {
        loop {
            let asked = self.asks_after(&[], words).await;
            match &self.answers_to(&asked)[..] {
                [only] if only.colour().is_none() && only.shown().contains("没有做成") => {}
                _ => return asked,
            }
        }
    }

    /// A question, and then a request in plain words, which goes by the router.
    async fn conversation(&mut self) {
        self.group.earlier(&AGREED);
        let question = self.insists("@LarkPilot 上线日期定在哪天？").await;
        let answers: Vec<_> = self.answers_to(&question).iter().map(Message::shown).collect();
        assert!(matches!(&answers[..], [only] if only.contains("11月22日")), "{answers:?}");
        let request = self.insists("@LarkPilot 写个方案").await;
        self.delivery_of(&request).await;
        assert_eq!(self.received()[..3], [1, 0, 0]);
    }

    /// A daily reminder rings once each day.
    async fn schedule(&mut self) {
        self.group.member(OWNER);
        let order = self.group.private(OWNER).typed(OWNER, "每天上午9点提醒我看排期");
        self.world.hears(std::slice::from_ref(&order)).await;
        assert_eq!(self.answers_to(&order).len(), 1);
        for days in 1..=2 {
            self.group.sandbox.tenant().advance(DAY);
            self.world.hears(&[]).await;
            assert_eq!(self.count("提醒：看排期"), days);
        }
    }

    async fn approval(&mut self) {
        let delivered = self.document().await;
        self.world.clicks(OWNER, &delivered, "建成飞书任务").await;
        let asked = shown_by_bot(&self.group.sandbox.tenant(), "等你批准").last().cloned();
        let Some(asked) = asked else {
            return assert!(self.count("没有做成") + self.count("没能") > 0, "the click was lost");
        };
        assert!(self.group.sandbox.tenant().todos.is_empty());
        self.world.clicks(OWNER, &asked, "批准").await;
        let mut tenant = self.group.sandbox.tenant();
        let shown = tenant.message(&asked.id).unwrap().shown();
        let is_true = match tenant.todos.len() {
            0 => shown.starts_with("没有做成") || shown.starts_with("结果不确定"),
            1 => shown.starts_with("已完成") || shown.starts_with("结果不确定"),
            _ => false,
        };
        assert!(is_true, "{} todos, and the card says {shown}", tenant.todos.len());
    }

    async fn focus(&mut self) {
        self.group.member(OWNER);
        let order = self.group.private(OWNER).typed(OWNER, "专注 120 分钟 写季度方案");
        self.world.hears(std::slice::from_ref(&order)).await;
        assert_eq!(self.answers_to(&order).len(), 1);
        let help = self
            .asks_after(&[("高远", &format!("@{OWNER} {OUTAGE}")), ("高远", NEWS)], "/help")
            .await;
        assert_eq!(self.answers_to(&help).len(), 1);
        assert!(self.the_card("紧急 (P0)").shown().contains(OUTAGE) && self.count(NEWS) == 0);
        self.group.sandbox.tenant().advance(121 * MINUTE);
        self.world.hears(&[]).await;
        assert!(self.the_card("专注结束").shown().contains(NEWS));
    }
}

impl Story {
    pub async fn play(self, world: &mut World) {
        let group = Group::of(&world.lasting.sandbox, "会员上线", &[OWNER]);
        let mut scene = Scene { world, group };
        match self {
            Self::Document => drop(scene.document().await),
            Self::Dispute => scene.dispute().await,
            Self::Revision => scene.revision().await,
            Self::Approval => scene.approval().await,
            Self::Focus => scene.focus().await,
            Self::ChatMovesOn => scene.chat_moves_on().await,
            Self::EditAndErasure => scene.edit_and_erasure().await,
            Self::Conversation => scene.conversation().await,
            Self::Schedule => scene.schedule().await,
        }
        let before = scene.count("");
        scene.world.hears(&[]).await;
        assert_eq!(scene.count(""), before, "a late event made the bot speak again");
        let owner = scene.group.member(OWNER);
        let desk = scene.group.private(OWNER).id;
        for queue in [&scene.group.id, &owner.open_id, &desk].map(|id| format!("chat#{id}")) {
            assert_eq!(scene.world.items(&queue, "dead#").await, [""; 0], "jobs were given up");
        }
        let untruth = scene.world.lasting.untruths.lock().unwrap().first().cloned();
        assert_eq!(untruth, None, "a card said so too early");
    }
}
