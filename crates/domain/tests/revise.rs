use larkpilot_domain::chat::Message;
use larkpilot_domain::command::{Command, Verb};
use larkpilot_domain::compose::{Composer, formalize};
use larkpilot_domain::content::{CONTENT_VERSION, Content};
use larkpilot_domain::edit::Op;
use larkpilot_domain::extract;
use larkpilot_domain::facts::{Brief, Source};
use larkpilot_domain::request::Request;
use larkpilot_domain::revise::{Reviser, Watch, differences, merge, without_format_requests};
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
    Reviser { brief, content, request, by_rules: None, notices: Vec::new() }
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
        ("move slide 3 before slide 2", Op::Move),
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
        (&["上线日期改到12月6日", "好的", "上线推迟到12月13号"], Some("12月13号")),
        (&["埋点方案改到11月5日"], Some("11月5日")),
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
            let talk = messages(later, "later");
            let (found, _) = Watch::of(&brief, &content).corrections_in(&talk, talk.len() - 1, &[]);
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
        assert!(!larkpilot_domain::revise::absorb(&mut reviser, words, &source), "{words}");
    }
    assert!(larkpilot_domain::revise::absorb(&mut reviser, "客服培训预算5万", &source));
}

#[test]
fn going_back_to_the_delivered_value_withdraws_a_correction() {
    let (brief, content, _) = made(&CHINESE, "三件套");
    for back in ["上线还是11月22日不变", "刚才说错了，上线日期还是11月22日"] {
        let talk = messages(&["上线日期改到12月6日", back], "later");
        let (found, lapsed) =
            Watch::of(&brief, &content).corrections_in(&talk, talk.len() - 1, &[]);
        assert_eq!((found.len(), lapsed.len()), (0, 1), "{back}");
    }
}

/// The values and owners that the words bring into the brief, and whether any clause went unread.
fn outcome(talk: &[&str], words: &str) -> (String, bool) {
    let ask = if talk[0].is_ascii() { "a plan and a deck" } else { "三件套" };
    let mut reviser = reviser(made(talk, ask));
    let (before, slides) = (reviser.brief.clone(), reviser.content.deck.clone());
    let source =
        Source { message_id: "instruction-1".into(), quote: words.into(), ..Source::default() };
    let rest = reviser.understand(words).rest;
    obey(&mut reviser, words);
    let unread =
        rest.iter().any(|clause| !larkpilot_domain::revise::absorb(&mut reviser, clause, &source));
    let new = reviser.brief.current().filter(|fact| !before.facts.contains(fact));
    let new: Vec<_> = new.map(|fact| fact.owner.as_deref().unwrap_or(&fact.value)).collect();
    assert!(!new.is_empty() || reviser.content.deck == slides, "{words}");
    (new.join(" "), unread)
}

#[test]
fn an_instruction_changes_what_it_means_or_nothing() {
    let parts = ["推广预算60万", "研发预算40万", "那总预算100万"];
    let dispute = ["每人培训时长6小时", "我觉得每人培训时长要8小时"];
    let testers = ["The beta size is 200 testers", "The budget is $40,000"];
    let cases: &[(&[&str], &str, &str, bool)] = &[
        (&CHINESE, "别删第3页", "", false),
        (&CHINESE, "推广预算不要改成70万", "", false),
        (&CHINESE, "推广预算改成70万，研发预算保持不变", "70万", false),
        (&CHINESE, "如果老板同意，推广预算改成70万", "", true),
        (&CHINESE, "推广预算不是60万，是65万", "65万", false),
        (&CHINESE, "推广预算改成８０", "80万", false),
        (&CHINESE, "推广预算改成800000", "80万", false),
        (&CHINESE, "推广人数改成80", "", true),
        (&CHINESE, "推广预算加5万", "65万", false),
        (&CHINESE, "研发预算减少10%", "36万", false),
        (&CHINESE, "复购率目标提高5%", "", true),
        (&CHINESE, "差旅费加5万", "", true),
        (&CHINESE, "预算70万", "", true),
        (&CHINESE, "push the launch to March 10", "", true),
        (&ENGLISH, "上线日期改到12月6日", "", true),
        (&CHINESE, "验收日期定在11月31日", "", true),
        (&CHINESE, "推广预算70万", "70万", false),
        (&CHINESE, "埋点方案改由李雷负责", "李雷", false),
        (&["上线日期定在2026年11月27日"], "上线往后推一周", "12月4日", false),
        (&parts, "研发预算加5万", "45万 105万", false),
        (&dispute, "就按6小时吧", "6小时", false),
        (&testers, "Change testers to 500, not 200", "500 testers", false),
        (&testers, "Increase the budget by $5,000", "$45,000", false),
        (&testers, "Don't change the budget to $10", "", false),
        (&testers, "If legal agrees, change the budget to $10", "", true),
    ];
    let wrong = cases.iter().filter_map(|(talk, words, new, unread)| {
        let got = outcome(talk, words);
        ((&*got.0, got.1) != (*new, *unread)).then(|| format!("{words}: {got:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_date_moves_by_a_period_however_that_is_put() {
    let (chinese, english) =
        (["上线日期定在2026年11月20日"], ["The launch date is November 20, 2026"]);
    for (talk, words, new) in [
        (english, "Push the launch date back a week", "November 27"),
        (english, "push back the launch two weeks", "December 4"),
        (english, "Move the launch out by 3 days", "November 23"),
        (english, "Postpone the launch for a month", "December 20"),
        (english, "Bring the launch forward a week", "November 13"),
        (english, "Move up the launch by two days", "November 18"),
        (english, "Make the launch a day earlier", "November 19"),
        (english, "Push the launch back to December 1", "December 1"),
        (english, "Don't push the launch back a week", ""),
        (english, "If QA fails, push the launch back a week", ""),
        (english, "Push the audit back a week", ""),
        (chinese, "上线推一周", "11月27日"),
        (chinese, "把上线日期往前挪两天", "11月18日"),
        (chinese, "上线推迟一个月", "12月20日"),
        (chinese, "上线别推一周", ""),
    ] {
        assert_eq!(outcome(&talk, words).0, new, "{words}");
        let verb = Command::parse(words, true).map(|command| command.verb);
        assert!(new.is_empty() || verb == Some(Verb::Revise), "{words}");
    }
}

#[test]
fn a_day_that_no_calendar_has_changes_nothing() {
    let slips = [
        (&CHINESE[..], "上线日期改到11月31日"),
        (&ENGLISH, "change the launch date to February 30"),
    ];
    for (talk, words) in slips {
        let mut reviser = reviser(made(talk, "三件套"));
        let source = Source { quote: words.into(), ..Source::default() };
        let (before, (_, edits)) =
            (reviser.brief.clone(), reviser.understand(words).edits.remove(0));
        assert_eq!(reviser.apply(&edits, &source), 1, "{words}");
        assert_eq!(reviser.brief.facts, before.facts);
    }
}

#[test]
fn a_revised_date_takes_its_year_from_the_old_one() {
    let (chinese, english) = ("上线日期定在2026年11月20日", "The launch date is November 20, 2026");
    for (talk, steps, day) in [
        (chinese, &["上线日期改到12月6日", "上线往后推一周"][..], Some("2026-12-13")),
        (chinese, &["上线日期改到1月8日"], Some("2027-01-08")),
        (english, &["Move the launch to Nov 2", "Delay the launch by a day"], Some("2026-11-03")),
        // These count from the day of the instruction, which is not known.
        (chinese, &["上线日期改到下周三"], None),
        (english, &["Move the launch to tomorrow"], None),
    ] {
        let mut reviser = reviser(made(&[talk], "三件套"));
        steps.iter().for_each(|words| obey(&mut reviser, words));
        assert_eq!(reviser.brief.current().next().unwrap().normalized.as_deref(), day, "{steps:?}");
    }
}

#[test]
fn a_clause_is_cited_in_its_writers_words_and_never_dropped() {
    let reviser = reviser(made(&CHINESE, "三件套"));
    let said = "推广预算不是60万，是65万";
    assert_eq!(reviser.understand(said).edits[0].0, said);
    for said in ["会员级别改成三档", "两项预算分别改成70万和50万"] {
        assert_eq!(reviser.understand(said).held, [""; 0]);
    }
    assert_eq!(reviser.understand("风险部分别删掉").held, ["风险部分别删掉"]);
}

#[test]
fn a_wish_about_the_form_is_left_out_of_the_talk() {
    for implied in
        ["删掉风险那一节", "压缩到6页，标题改为上线方案", "翻译成英文", "make slide 3 a table"]
    {
        assert_eq!(without_format_requests(implied), "");
    }
    assert_eq!(without_format_requests("换成深色，推广预算改成70万"), "推广预算改成70万");
    for said in
        ["这段时间供应商换成用友，下周签约", "宣传册定为16页，包装改成绿色", "第3页的转化率是25%"]
    {
        assert_eq!(without_format_requests(said), said);
    }
}

fn instructions() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(&INSTRUCTIONS[..]), 0..4)
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn instructions_leave_no_reference_to_a_fact_that_is_gone(steps in instructions()) {
        let mut reviser = reviser(made(&CHINESE, "三件套"));
        steps.iter().for_each(|words| obey(&mut reviser, words));
        prop_assert!(reviser.content.facts().all(|id| reviser.brief.fact(id).is_some()));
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
