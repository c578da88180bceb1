use larkpilot_domain::chat::Message;
use larkpilot_domain::command::{Command, Verb};
use larkpilot_domain::compose::{Composer, formalize};
use larkpilot_domain::content::{CONTENT_VERSION, Content};
use larkpilot_domain::extract;
use larkpilot_domain::facts::{Brief, Source};
use larkpilot_domain::request::Request;
use larkpilot_domain::review;
use larkpilot_domain::revise::{Op, Reviser, Watch, differences, merge};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const CHINESE: [&str; 7] = [
    "上线日期定在11月22日",
    "推广预算60万",
    "研发预算40万",
    "复购率目标25%",
    "埋点方案我来写，10月30日前给",
    "风险是支付接口可能延期",
    "发布会地点定在上海",
];
const ENGLISH: [&str; 4] = [
    "The launch date is March 3",
    "Marketing budget is $40k",
    "Our retention target is 25%",
    "I'll write the test plan by Feb 20",
];
const INSTRUCTIONS: [&str; 12] = [
    "删掉第3页",
    "第2页改成表格",
    "第4页改成表格",
    "把第4页移到最后",
    "第2页和第3页对调",
    "压缩到5页",
    "扩展到10页",
    "换成深色",
    "上线日期改到12月6日",
    "推广预算改成75万",
    "复购率目标调到30%",
    "加一节风险",
];

fn messages(lines: &[&str], prefix: &str) -> Vec<Message> {
    let message = |(at, text): (usize, &&str)| Message {
        id: format!("{prefix}{at}"),
        sender: ["Ann", "Bo"][at % 2].into(),
        time: None,
        text: (*text).into(),
        reply_to: None,
    };
    lines.iter().enumerate().map(message).collect()
}

fn made(talk: &[&str], ask: &str) -> (Brief, Content, Request) {
    let (mut brief, request) = (extract::brief(&messages(talk, "m")), Request::parse(ask));
    formalize(&mut brief, request.language);
    let composer = Composer::new(&brief, &request);
    let content = Content {
        version: CONTENT_VERSION,
        language: request.language,
        title: ask.into(),
        byline: String::new(),
        notices: Vec::new(),
        document: Some(composer.document()),
        deck: Some(composer.deck()),
        diagrams: composer.diagrams().0,
    };
    (brief, content.joined(), request)
}

fn reviser((brief, content, request): (Brief, Content, Request)) -> Reviser<'static> {
    Reviser { brief, content, request, by_rules: None, notices: Vec::new(), written: Vec::new() }
}

fn obey(reviser: &mut Reviser, words: &str) {
    let source =
        Source { message_id: "instruction-1".into(), quote: words.into(), ..Source::default() };
    for (_, edits) in reviser.understand(words).edits {
        reviser.apply(&edits, &source);
    }
}

#[test]
fn plain_instructions_are_read_however_they_are_put() {
    let chinese = [
        ("把第三页删了", Op::Delete),
        ("第3页不要了", Op::Delete),
        ("请去掉最后一页", Op::Delete),
        ("第4页挪到第2页前面", Op::Move),
        ("帮我精简到六页", Op::Pages),
        ("配色换成绿色", Op::Theme),
        ("上线推迟到12月6日", Op::Value),
        ("把60万改成70万", Op::Value),
        ("推广预算从60万提高到70万", Op::Value),
        ("发布会地点改成杭州", Op::Value),
        ("标题改为会员上线方案", Op::Rename),
    ];
    let english = [
        ("Please remove slide 3.", Op::Delete),
        ("move slide 4 before slide 2", Op::Move),
        ("cut it down to five slides", Op::Pages),
        ("use the dark theme", Op::Theme),
        ("Push the launch to March 10", Op::Value),
        ("the marketing budget is now $55k", Op::Value),
        ("make slide 2 a table", Op::Table),
    ];
    let mut missed = Vec::new();
    for (talk, ask, cases) in
        [(&CHINESE[..], "三件套", &chinese[..]), (&ENGLISH, "a plan and a deck", &english)]
    {
        for (words, op) in cases {
            let understood = reviser(made(talk, ask)).understand(words);
            let first = understood.edits.first().map(|(_, edits)| edits[0].op);
            let verb = Command::parse(words, true).map(|command| command.verb);
            if (first, verb) != (Some(*op), Some(Verb::Revise)) {
                missed.push((words, first, verb));
            }
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn later_talk_is_a_correction_only_when_it_settles_a_new_value() {
    let chinese: &[(&[&str], Option<&str>)] = &[
        (&["上线日期改到12月6日"], Some("12月6日")),
        (&["上线推迟到12月6日了"], Some("12月6日")),
        (&["更正一下，推广预算是65万"], Some("65万")),
        (&["老板批了，推广预算加到80万"], Some("80万")),
        (&["复购率目标下调到20%"], Some("20%")),
        (&["上线日期要不要改到12月6日？"], None),
        (&["上线日期要不要改到12月6日？", "同意"], Some("12月6日")),
        (&["如果支付延期，上线日期就改到12月6日"], None),
        (&["去年推广预算是50万"], None),
        (&["团建改到12月6日"], None),
        (&["上线日期还是11月22日"], None),
        (&["团建改到12月6日", "上线日期还是11月22日"], None),
        (&["团建改到12月6日", "上线日期还是11月22日", "上线日期要不要改到12月6日？"], None),
        (&["上线的物料准备好了", "团建改到12月6日"], None),
        (&["上线日期有变化吗", "改到12月6日了"], Some("12月6日")),
    ];
    let english: &[(&[&str], Option<&str>)] = &[
        (&["Launch date moved to March 10"], Some("March 10")),
        (&["Correction: marketing budget is $55k"], Some("$55k")),
        (&["Should we move the launch to March 10?"], None),
        (&["Lunch moved to March 10"], None),
    ];
    let mut missed = Vec::new();
    for (talk, ask, cases) in [(&CHINESE[..], "三件套", chinese), (&ENGLISH, "a plan", english)]
    {
        let (brief, content, _) = made(talk, ask);
        for (later, wanted) in cases {
            let (found, _) = Watch::of(&brief, &content).hear(&messages(later, "later"));
            let values: Vec<_> =
                found.iter().map(|found| &*found.new_value().unwrap().value).collect();
            if values != Vec::from_iter(*wanted) {
                missed.push(format!("{later:?}: {values:?}"));
            }
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn a_wish_about_the_wording_is_never_taken_for_a_fact() {
    let mut reviser = reviser(made(&CHINESE, "三件套"));
    let source = Source { message_id: "instruction-1".into(), ..Source::default() };
    for words in ["语气改成正式一点的", "第9页改成表格", "这一段控制在50字", "make it more formal"]
    {
        assert!(!reviser.absorb(words, &source), "{words}");
    }
    assert!(reviser.absorb("客服培训预算5万", &source));
}

fn instructions() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(&INSTRUCTIONS[..]), 0..4)
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn instructions_leave_nothing_that_review_would_bar(steps in instructions()) {
        let mut reviser = reviser(made(&CHINESE, "三件套"));
        steps.iter().for_each(|words| obey(&mut reviser, words));
        let mut findings = review::check(&reviser.composer(), &reviser.content, &[]);
        findings.retain(|finding| finding.gate.bars());
        prop_assert_eq!(findings, []);
    }

    #[test]
    fn a_merge_with_an_idle_side_is_the_other_side(steps in instructions()) {
        let mut reviser = reviser(made(&CHINESE, "三件套"));
        let base = reviser.content.clone();
        steps.iter().for_each(|words| obey(&mut reviser, words));
        let (brief, new) = (&reviser.brief, &reviser.content);
        for merged in [merge(&base, new, &base), merge(&base, &base, new), merge(&base, new, new)] {
            prop_assert_eq!(differences((brief, new), (brief, &merged)), []);
        }
    }

    #[test]
    fn any_words_are_read_or_left(words in "(第|页|[0-9]{1,22}|十|删掉|移到|改成|-|，|slide |to | |预算|\\PC){0,12}") {
        let mut reviser = reviser(made(&CHINESE, "三件套"));
        obey(&mut reviser, &words);
        prop_assert!(!reviser.content.deck.unwrap().slides.is_empty());
    }
}
