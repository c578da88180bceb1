use jiff::civil::{DateTime, date, time};
use larkpilot_domain::command::{self, Command};
use larkpilot_domain::memory::notes::Level;
use larkpilot_domain::personal_command::{
    Context, Flaw, PersonalCommand, ScheduledAction, TABLE, When, names_person,
};
use larkpilot_domain::personal_drafts::{Period, Reader};
use larkpilot_domain::triage::SenderRole;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A Monday.
const NOW: DateTime = date(2026, 10, 12).at(14, 0, 0, 0);

fn read(text: &str) -> Result<PersonalCommand, Flaw> {
    PersonalCommand::read(text, &Context { people: &["ou_1".into()], now: NOW }).expect(text)
}

#[test]
fn every_row_works_by_slash_and_in_words() {
    for row in TABLE {
        for text in row.examples.map(str::to_owned).into_iter().chain([format!("/{}", row.slash)]) {
            for variant in [text.to_uppercase(), format!(" {text}。"), text] {
                let verb = Command::parse(&variant, true).unwrap().verb;
                assert_eq!(verb, command::Verb::Personal(row.verb), "{variant}");
            }
        }
    }
}

#[test]
fn a_request_that_holds_a_commands_word_is_still_a_request() {
    for text in [
        "专注力培训的方案做个PPT",
        "把这周的讨论整理成周报",
        "写一份白名单管理制度文档",
        "为什么延期，整理成文档",
        "把每周的周报汇总成PPT",
        "make a deck on focus groups",
        "整理一份技能矩阵文档",
    ] {
        assert_eq!(Command::parse(text, true).unwrap().verb, command::Verb::WriteUp, "{text}");
    }
}

#[test]
fn a_person_can_be_named_in_plain_words() {
    let them = || vec!["ou_1".into()];
    let listed = [
        "Whitelist Oliver",
        "whitelist oliver chen and Priya, please",
        "Whitelist Will",
        "Add Oliver to my whitelist",
        "Put 张三 on the whitelist",
        "把张三加入白名单",
        "请将Oliver和李四添加到白名单",
    ];
    let unlisted = [
        "Remove Oliver from my whitelist",
        "Take Oliver off the whitelist",
        "whitelist remove Oliver",
        "把张三移出白名单",
        "把张三从白名单里删掉",
    ];
    for (texts, order) in [
        (&listed[..], PersonalCommand::Whitelist(them())),
        (&unlisted, PersonalCommand::Unlist(them())),
        (
            &["My manager is Oliver", "我的上级是Oliver Chen"],
            PersonalCommand::Role(them(), SenderRole::Superior),
        ),
        (
            &["my client is priya.", "我的客户是张三"],
            PersonalCommand::Role(them(), SenderRole::Vip),
        ),
    ] {
        texts.iter().for_each(|text| assert_eq!(read(text), Ok(order.clone()), "{text}"));
    }
    let nobody = Context { people: &[], now: NOW };
    for text in ["Whitelist Nobody", "把无名加入白名单"] {
        assert!(
            matches!(PersonalCommand::read(text, &nobody), Some(Err(Flaw::Incomplete(_)))),
            "{text}"
        );
    }
    for text in [
        "My manager is away",
        "My manager is not Oliver",
        "My boss is asking for a deck",
        "Whitelist policy doc",
        "Don't whitelist Oliver",
        "别把张三加入白名单",
        "把白名单规则整理成文档",
    ] {
        assert_eq!(PersonalCommand::read(text, &nobody), None, "{text}");
    }
    assert!(names_person("whitelist oliver.", "Oliver") && names_person("把Li加入白名单", "Li"));
    assert!(!names_person("Whitelist Lisa", "Li"));
}

#[test]
fn a_length_of_focus_is_read_as_people_write_it() {
    for (text, minutes, work) in [
        ("专注开", None, ""),
        ("专注 ９０ 分钟", Some(90), ""),
        ("专注一个半小时：写方案", Some(90), "写方案"),
        ("专注半小时", Some(30), ""),
        ("专注1小时20分 改PPT", Some(80), "改PPT"),
        ("I need to focus for 2 hours on pricing", Some(120), "pricing"),
        ("/focus 45", Some(45), ""),
        ("Focus for half an hour on the Q3 plan", Some(30), "the Q3 plan"),
        ("focus 1.5h", Some(90), ""),
    ] {
        assert_eq!(
            read(text),
            Ok(PersonalCommand::Focus { minutes, working_on: work.into() }),
            "{text}"
        );
    }
    for text in ["专注 0 分钟", "专注 -5 分钟", "专注 721 分钟", "专注 99999999999999999999 天"]
    {
        assert_eq!(read(text), Err(Flaw::Duration), "{text}");
    }
}

#[test]
fn a_schedule_is_read_as_people_write_it() {
    let once = |day, hour, minute| When::Once(date(2026, 10, day).at(hour, minute, 0, 0));
    let (say, at) = (|words: &str| ScheduledAction::Say(words.into()), |hour| time(hour, 0, 0, 0));
    for (text, when, duty) in [
        ("明天下午3点提醒我交周报", once(13, 15, 0), say("交周报")),
        ("半小时后提醒我喝水", once(12, 14, 30), say("喝水")),
        ("提醒我上午9点开会", once(13, 9, 0), say("开会")),
        ("Remind me tomorrow at 9am to call Li", once(13, 9, 0), say("call Li")),
        ("remind me in 2 hours to stretch", once(12, 16, 0), say("stretch")),
        ("每周五 17:00 写周报", When::Weekly(4, at(17)), ScheduledAction::Report(Period::Week)),
        ("每周五下午5点提醒我写周报", When::Weekly(4, at(17)), say("写周报")),
        ("每天18点发日报", When::Daily(at(18)), ScheduledAction::Digest),
        ("每个工作日 9:00 提醒逾期", When::Workdays(at(9)), ScheduledAction::Overdue),
        ("每月底写月报", When::Monthly(31, at(18)), ScheduledAction::Report(Period::Month)),
        (
            "every Friday at 5pm write my weekly report",
            When::Weekly(4, at(17)),
            ScheduledAction::Report(Period::Week),
        ),
    ] {
        assert_eq!(read(text), Ok(PersonalCommand::Remind(when, duty)), "{text}");
    }
    assert_eq!(read("今天上午9点提醒我开会"), Err(Flaw::PastTime));
    assert_eq!(read("每天 25:00 写日报"), Err(Flaw::NoTime));
    assert_eq!(read("提醒我开会"), Err(Flaw::NoTime));
    for half_read in [
        "Remind me every weekday at 9 to check the numbers",
        "Remind me on Monday at 10 to sign",
        "Remind me to call Li tomorrow at 3",
        "Remind me monthly on the 15th at 9am to pay rent",
        "Remind me every day at 9am to check the numbers until January 20",
        "每天9点提醒我看数据，到1月20日为止",
    ] {
        assert_eq!(read(half_read), Err(Flaw::UnsureTime), "{half_read}");
    }
    assert!(read("Remind me tomorrow at 5pm to meet Bo at 6").is_ok());
    let february = date(2027, 2, 1).at(0, 0, 0, 0);
    assert_eq!(When::Monthly(31, at(9)).next(february), Some(date(2027, 2, 28).at(9, 0, 0, 0)));
}

#[test]
fn a_commands_own_text_is_kept_as_typed() {
    let draft = |reader, text: &str| Ok(PersonalCommand::Draft { text: text.into(), reader });
    assert_eq!(read("帮我看老板：Ｑ3：做不完"), draft(Some(Reader::Superior), "Ｑ3：做不完"));
    assert_eq!(read("帮我看看\n老板，在吗"), draft(None, "老板，在吗"));
    assert_eq!(read("/draft peer Send it"), draft(Some(Reader::Peer), "Send it"));
    let own = PersonalCommand::Remember {
        level: Some(Level::User), text: "我喜欢先写结论".into()
    };
    assert_eq!(read("记住我喜欢先写结论"), Ok(own));
    let note = PersonalCommand::Remember { level: Some(Level::Session), text: "Use USD".into() };
    assert_eq!(read("Remember for now: Use USD"), Ok(note));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_reminder_is_refused_or_lies_ahead(
        text in "(专注|提醒我|/remind |/focus |记住：|修改技能 )(\\PC|每|周|月|天|[0-9]{1,12}|９|点|:|半|小时|后|明天|号|in |days|İ){0,10}"
    ) {
        if let Some(Ok(PersonalCommand::Remind(when, _))) = PersonalCommand::read(&text, &Context { people: &[], now: NOW }) {
            prop_assert!(when.next(NOW) > Some(NOW));
        }
    }
}

#[test]
fn a_repeat_is_a_schedule_only_where_it_says_when() {
    use larkpilot_domain::personal_command::says_to_repeat;
    for text in [
        "每周五出一份纪要",
        "每天下午6点发个总结",
        "帮我每天18:00写总结",
        "write a report every Friday.",
        "Every Monday, make a deck",
    ] {
        assert!(says_to_repeat(text), "{text}");
    }
    for text in [
        "整理每周例会的纪要",
        "每天销量做个图",
        "每周五的例会整理成纪要",
        "chart each week's sales",
        "make a chart of sales for each month",
    ] {
        assert!(!says_to_repeat(text), "{text}");
    }
}
