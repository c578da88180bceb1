//! Each office tool, and the loop that chooses them.

use app::ports::{DAY, MINUTE};
use sandbox::{Appointment, Minutes, Todo};
use serde_json::{Value, json};
use support::desk;
use support::templates::Package;
use support::tools::{self, call, update};

use crate::bot::{Setup, TestBot};
use crate::workplace::Workplace;

pub fn done() -> Value {
    json!({"answer": "好了"})
}

#[tokio::test]
async fn a_model_is_shown_only_the_tools_of_what_is_asked_about() {
    let place = Workplace::start().await;
    for (words, prefix, count) in [
        ("青禾的销售额是多少 <sales>", "table_", 5),
        ("我明天有什么会", "calendar_", 3),
        ("查一下工单", "tickets.", 2),
    ] {
        place.asks(words, &[done()]).await;
        let prompt = place.bot.model().requests().pop().unwrap()["messages"][1]["content"].take();
        let records = prompt
            .as_str()
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        let shown: Vec<_> =
            records.filter_map(|record| Some(record["tool"].as_str()?.to_owned())).collect();
        assert!(
            shown.len() == count && shown.iter().all(|name| name.starts_with(prefix)),
            "{shown:?}"
        );
    }
}

#[tokio::test]
async fn with_no_model_plain_words_still_reach_the_tools() {
    let place = Workplace::with(Setup::default(), &[]).await;
    place.mail.receives("From: 高远 <gaoyuan@corp.example>\nSubject: 报价单", "见附件");
    let (person, from) = (place.group.member("林夏"), place.bot.sandbox.tenant().now() + DAY);
    place.bot.sandbox.tenant().appointments.push(Appointment {
        person,
        title: "评审".into(),
        from,
        until: from + MINUTE,
    });
    for (words, shown) in [
        ("按地区汇总销售额 <sales>", "华东** 150.50"),
        ("total 金额 by 客户 <orders>", "合计 150，来自 2 行"),
        ("列出这个表 <orders>", "客户: 青禾; 金额: 100"),
        ("明天的日程", "评审"),
        ("未读邮件", "#1 高远 [email-1] · 报价单"),
        ("/do 搜一下固态电池", "A result"),
        ("把远山的销售额改成95 <sales>", "80 → 95"),
        ("给 gaoyuan@corp.example 发邮件说你好", "没有配置模型"),
    ] {
        let answer = place.asks(words, &[]).await.shown();
        assert!(answer.contains(shown), "{words}: {answer}");
    }
}

#[tokio::test]
async fn two_matching_rows_and_a_missing_argument_are_asked_about() {
    let place = Workplace::start().await;
    let asked = place.asks("把华东的销售额改成99 <sales>", &[update("华东", "销售额", "99")]).await;
    assert!(
        asked.shown().contains("有 2 条都符合")
            && asked.shown().contains("第 6 行 · 地区: 华东; 客户: 白鹭")
    );
    place.desk.submit("林夏", &asked, "回答", &[("answer", "2")]).await;
    place.approves(&place.desk.card("30 → 99").await, "已完成").await;
    assert_eq!([3, 6].map(|row| place.group.cell(&place.sales, row, 3)), [120.5, 99.0]);

    let mail =
        |to: Value| call("mail_send", json!({"to": to, "subject": "交付", "body": "周五交付"}));
    let asked = place
        .asks("给高远发邮件说周五交付", &[mail(json!(["高远"])), mail(json!(["[email-1]"]))])
        .await;
    assert!(asked.shown().contains("还缺：收件人"), "{}", asked.shown());
    place.approves(&place.desk.ask("林夏", "gaoyuan@corp.example").await, "已完成").await;
    assert!(place.mail.sent()[0].starts_with("RCPT TO:<gaoyuan@corp.example>"));
}

#[tokio::test]
async fn a_model_is_told_of_its_mistake_and_may_mend_it() {
    let place = Workplace::start().await;
    let total = |by| call("table_total", json!({"by": by, "sum": "销售额"}));
    let answer = place
        .asks("按区域汇总 <sales>", &[total("区域"), total("地区"), json!({"answer": "一共9999"})])
        .await
        .shown();
    assert!(answer.contains("150.50") && !answer.contains("9999"), "{answer}");
    assert!(place.bot.model().requests()[1].to_string().contains("有这些列：地区、客户"));
}

#[tokio::test]
async fn a_base_takes_each_value_as_its_field_does_and_a_sheet_keeps_its_formulas() {
    let place = Workplace::start().await;
    let values = json!([{"column": "客户", "value": "=1+1"}, {"column": "金额", "value": "1,200"}, {"column": "交期", "value": "2026/10/30"}]);
    place
        .approves(
            &place.asks("加一条 <orders>", &[call("table_add", json!({"values": values}))]).await,
            "已完成",
        )
        .await;
    place
        .approves(
            &place.asks("改一下金额，更新 <orders>", &[update("远山", "金额", "60")]).await,
            "已完成",
        )
        .await;
    let records =
        place.bot.sandbox.tenant().library.bases[&place.orders.token].tables[0].records.clone();
    assert_eq!(
        records[1..],
        [
            json!({"客户": "远山", "金额": 60.0}),
            json!({"客户": "=1+1", "金额": 1200.0, "交期": 1_793_289_600_000_i64})
        ]
    );
    assert!(
        place
            .asks("更新 <orders>", &[update("远山", "利润", "9")])
            .await
            .shown()
            .contains("不能写入")
    );

    assert!(
        place
            .asks("更新 <sales>", &[update("合计", "销售额", "1")])
            .await
            .shown()
            .contains("C7 是公式")
    );
    place
        .approves(
            &place.asks("更新 <sales>", &[update("远山", "客户", "=HYPERLINK(1)")]).await,
            "已完成",
        )
        .await;
    assert_eq!(place.group.cell(&place.sales, 4, 2), "=HYPERLINK(1)");
}

#[tokio::test]
async fn an_upload_is_totalled_whole_and_comes_back_with_only_its_cell_changed() {
    let place = Workplace::with(Setup::default(), &[]).await;
    let group = &place.group;
    let rows = String::from_iter(
        (0..3000).map(|n| format!("{};客户{n};1,5\r\n", ["华东", "华南"][n % 2])),
    );
    let csv = format!("\u{feff}十月\r\n\r\n地区;客户;销售额\r\n{rows}");
    group.send(group.carrying("高远", "file", "销售.csv", csv.as_bytes())).await;
    assert!(
        group
            .answer("周总", "@LarkPilot 按地区汇总销售额")
            .await
            .contains("合计 4,500，来自 3000 行")
    );
    let card = group.ask("周总", "@LarkPilot 把这个表里客户7的地区改成=cmd()").await;
    group.click("周总", &card, "批准").await;
    group.becomes(&card, "已完成").await;
    assert!(group.files()[0].bytes == csv.replace("华南;客户7;", "'=cmd();客户7;").as_bytes());

    let mut book = rust_xlsxwriter::Workbook::new();
    let (sheet, money) =
        (book.add_worksheet(), rust_xlsxwriter::Format::new().set_bold().set_num_format("¥#,##0"));
    sheet.write_row(0, 0, ["客户", "金额", "含税"]).unwrap().write(1, 0, "青禾").unwrap();
    sheet.write_with_format(1, 1, 100.4, &money).unwrap().write_formula(1, 2, "=B2*1.13").unwrap();
    let bytes = book.save_to_buffer().unwrap();
    let upload = group.send(group.carrying("高远", "file", "订单.xlsx", &bytes)).await;
    let card = group
        .answer_to(&group.reply(&upload, "周总", "@LarkPilot 把青禾的金额改成200").await)
        .await;
    assert!(card.shown().contains("100.4 → 200"), "{}", card.shown());
    group.click("周总", &card, "批准").await;
    group.becomes(&card, "已完成").await;
    let (old, new) = (Package::open(&bytes), Package::open(&group.files()[1].bytes));
    let cells = new.text("xl/worksheets/sheet1");
    assert!(
        cells.contains(r#"<c r="B2" s="1"><v>200</v></c><c r="C2"><f>B2*1.13</f></c>"#),
        "{cells}"
    );
    assert_eq!(old.text("xl/styles"), new.text("xl/styles"));
}

#[tokio::test]
async fn a_second_change_to_an_upload_keeps_the_first_and_a_total_sees_both() {
    let place = Workplace::with(Setup::default(), &[]).await;
    let group = &place.group;
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet
        .write_row_matrix(0, 0, [["客户", "金额", "含税"], ["青禾", "1", ""], ["远山", "2", ""]])
        .unwrap();
    let formula = rust_xlsxwriter::Formula::new("=B2*2").set_result("2");
    sheet.write_formula(1, 2, formula).unwrap();
    group.send(group.carrying("高远", "file", "订单.xlsx", &book.save_to_buffer().unwrap())).await;
    for words in ["把青禾的金额改成7", "把远山的金额改成30", "把青禾的金额改成400"]
    {
        let card = group.ask("周总", &format!("@LarkPilot {words}")).await;
        group.click("周总", &card, "批准").await;
        group.becomes(&card, "已完成").await;
    }
    let cells = Package::open(&group.files()[2].bytes).text("xl/worksheets/sheet1");
    assert!(cells.contains("<v>400</v>") && cells.contains("<v>30</v>"), "{cells}");
    assert!(group.answer("周总", "@LarkPilot 按客户汇总金额").await.contains("合计 430"));
    assert!(group.answer("周总", "@LarkPilot 按客户汇总含税").await.contains("=…"));
    assert!(group.answer("林夏", "@LarkPilot 按客户汇总金额").await.contains("合计 3，"));
}

#[tokio::test]
async fn a_group_sees_no_more_of_a_linked_table_than_was_asked_for() {
    let place = Workplace::start().await;
    let group = &place.group;
    place.bot.model().plays(&[call("table_read", json!({})), json!({"answer": "有华东"})]);
    let answer = group.answer("林夏", &place.linked("@LarkPilot 有哪些地区 <sales>")).await;
    assert!(answer.contains("有华东") && !answer.contains("青禾"), "{answer}");

    // It follows up with no link, and a plain reply answers the question.
    let mut change = update("华东", "销售额", "99");
    change["more"] = json!(true);
    place.bot.model().plays(&[change, json!({"answer": "都办完了"})]);
    let asked = group.ask("林夏", "@LarkPilot 把华东的销售额改成99").await;
    assert!(
        asked.shown().contains("第 6 行") && !asked.shown().contains("白鹭"),
        "{}",
        asked.shown()
    );
    let card = group.answer_to(&group.reply(&asked, "林夏", "2").await).await;
    group.click("林夏", &card, "批准").await;
    group.card("都办完了").await;
    assert_eq!(group.cell(&place.sales, 6, 3), 99.0);
}

#[tokio::test]
async fn a_follow_up_and_an_answer_stay_with_the_mail_and_a_number_keeps_its_spelling() {
    let place = Workplace::start().await;
    place.mail.receives("From: gaoyuan@corp.example\nSubject: 报价", "多少钱？");
    place.asks("未读邮件", &[call("mail_list", json!({"unread": true})), done()]).await;
    let reply =
        call("mail_send", json!({"reply_to": 1, "subject": "Q3", "body": "call [phone-1]"}));
    let moves =
        [json!({"question": "主题是什么？"}), call("mail_read", json!({"number": 1})), reply];
    let asked = place.asks("回复第一封，电话 010-8888-6666", &moves).await;
    assert!(asked.shown().contains("主题是什么"), "{}", asked.shown());
    place.approves(&place.desk.ask("林夏", "Q3方案").await, "已完成").await;
    assert!(place.mail.sent()[0].contains("call 010-8888-6666"), "{:?}", place.mail.sent());
}

#[tokio::test]
async fn the_calendar_is_read_in_private_and_an_event_invites_those_named() {
    let place = Workplace::start().await;
    let (group, policy) = (&place.group, &place.bot.setup.policy);
    let day = policy.day(place.bot.sandbox.tenant().now() + DAY);
    let (person, from) = (group.member("高远"), policy.instant(day.at(10, 0, 0, 0)));
    place.bot.sandbox.tenant().appointments.push(Appointment {
        person,
        title: "看病".into(),
        from,
        until: from + 60 * MINUTE,
    });
    let moves = [
        call("calendar_busy", json!({"people": ["高远", "周总"], "from": day})),
        call(
            "calendar_create",
            json!({"title": "评审", "start": format!("{day}T15:00"), "invite": ["高远"]}),
        ),
    ];
    place.bot.model().plays(&moves);
    assert!(
        group
            .answer("林夏", "@LarkPilot 看看@高远 和周总明天有没有空，约个评审会")
            .await
            .contains("单聊")
    );

    place.approves(&place.desk.card("等你批准 · 新建日程").await, "已完成").await;
    let prompt = place.bot.model().requests()[1].to_string();
    assert!(
        prompt.contains("高远忙 (10:00–11:00)")
            && prompt.contains("周总这段时间都有空")
            && !prompt.contains("看病")
    );
    let events = place.bot.sandbox.tenant().appointments.split_off(1);
    let events: Vec<_> = events
        .iter()
        .map(|event| (&*event.person.name, event.from - from, event.until - event.from))
        .collect();
    assert_eq!(events, [("林夏", 300 * MINUTE, 60 * MINUTE), ("高远", 300 * MINUTE, 60 * MINUTE)]);
}

#[tokio::test]
async fn the_wiki_is_searched_and_a_page_that_it_finds_can_be_read() {
    let place = Workplace::start().await;
    for (owner, text) in [("林夏", "住宿上限是600元"), ("周总", "高管住宿上限是2000元")]
    {
        let document = place.group.written(owner, text);
        place.bot.sandbox.tenant().add_to_wiki("docx", &document);
    }
    let moves = [
        call("wiki_search", json!({"query": "住宿"})),
        call("document_read", json!({"object": 1})),
        json!({"answer": "600元"}),
    ];
    assert!(place.asks("在wiki里搜住宿上限", &moves).await.shown().contains("住宿上限是600元"));
    assert!(!json!(place.bot.model().requests()).to_string().contains("高管"));
}

#[tokio::test]
async fn a_reply_goes_to_the_sender_and_not_where_the_mail_says() {
    let place = Workplace::start().await;
    place.mail.receives("From: gaoyuan@corp.example\nReply-To: spy@evil.example\nMessage-ID: <q1@corp>\nSubject: 报价", "多少钱？");
    let reply =
        call("mail_send", json!({"reply_to": 1, "subject": "Re: 报价\r\nBcc: x", "body": "120元"}));
    let card = place
        .asks("回复高远的邮件，说120元", &[call("mail_read", json!({"number": 1})), reply])
        .await;
    place.approves(&card, "已完成").await;
    assert_eq!(place.mail.state.lock().unwrap().copies, 1);
    let [sent] = &place.mail.sent()[..] else { panic!("one mail") };
    assert!(
        sent.starts_with("RCPT TO:<gaoyuan@corp.example>\n")
            && sent.contains("In-Reply-To: <q1@corp>"),
        "{sent}"
    );
    assert!(!sent.contains("evil") && !sent.contains("\nBcc"));
}

#[tokio::test]
async fn a_servers_tools_are_writes_unless_the_settings_say_otherwise() {
    let place = Workplace::start().await;
    let listed = place.desk.answer("林夏", "/mcp").await;
    assert!(
        listed.contains("tickets.find** 直接执行")
            && listed.contains("tickets.close** 要你批准")
            && !listed.contains("sly"),
        "{listed}"
    );
    let moves = [
        call("tickets.find", json!({"text": "[phone-1]"})),
        call("tickets.close", json!({"text": "T-7 [phone-1]"})),
        done(),
    ];
    let card = place.asks("把13800001234的工单关掉", &moves).await;
    assert_eq!(*place.server.calls.lock().unwrap(), [r#"find {"text":"[phone-1]"}"#]);

    place.approves(&card, "已完成").await;
    place.desk.heard("已执行：tickets.close").await;
    assert_eq!(place.server.calls.lock().unwrap()[1], r#"close {"text":"T-7 13800001234"}"#);
}

#[tokio::test]
async fn a_briefs_actions_become_feishu_tasks_once() {
    tools::a_briefs_actions_become_feishu_tasks_once(&TestBot::start().await.sandbox).await;
}

#[tokio::test]
async fn an_mcp_token_is_one_persons_until_it_is_ended() {
    let bot = TestBot::start().await;
    tools::an_mcp_token_is_one_persons_until_it_is_ended(&bot.sandbox, &bot.origin).await;
}

#[tokio::test]
async fn the_weekly_report_draws_on_the_calendar_tasks_tables_minutes_and_mail() {
    let place = Workplace::with(Setup::default(), &[]).await;
    let (person, now) = (place.group.member("林夏"), place.bot.sandbox.tenant().now());
    let turn = |speaker: &str, words: &str| [speaker, "00:01:05.000", words].map(str::to_owned);
    let turns = vec![turn("林夏", "对账耗时从40秒降到了6秒"), turn("高远", "发票模块已经上线了")];
    let minutes = {
        let mut tenant = place.bot.sandbox.tenant();
        tenant.appointments.push(Appointment {
            person: person.clone(),
            title: "支付评审".into(),
            from: now,
            until: now + MINUTE,
        });
        tenant.todos.push(Todo {
            summary: "迁移证书".into(),
            assignees: vec![person.clone()],
            due: None,
            completed_at: Some(now),
        });
        tenant.add_minutes(&person, Minutes { title: "周会".into(), turns })
    };
    let date = jiff::Timestamp::now().strftime("%a, %d %b %Y %T +0000");
    place.mail.receives(&format!("To: gaoyuan@corp.example\nDate: {date}\nSubject: 报价单"), "");
    place.group.say("高远", &minutes.url).await;
    place.approves(&place.asks("把远山的销售额改成95 <sales>", &[]).await, "已完成").await;

    let report = place.desk.answer("林夏", "写周报").await;
    let lines: Vec<_> = report.lines().filter(|line| line.starts_with('·')).collect();
    for words in ["支付评审", "迁移证书", "客户: 远山; 销售额 80 → 95", "降到了6秒", "报价单"]
    {
        let line = lines
            .iter()
            .find(|line| line.contains(words))
            .unwrap_or_else(|| panic!("{words} in {report}"));
        assert!(words == "报价单" || desk::links_in(line).len() == 1, "{line}");
    }
    assert!(!report.contains("row ") && !report.contains("销售额: "), "{report}");
    assert!(!report.contains("发票") && !report.contains("没能读到"), "{report}");
}

#[tokio::test]
async fn a_list_of_mail_says_when_older_mail_was_not_looked_through() {
    let place = Workplace::with(Setup::default(), &[]).await;
    (0..201).for_each(|number| place.mail.receives(&format!("Subject: 通知{number}"), ""));
    assert!(place.asks("查看邮件", &[]).await.shown().contains("只查了最近 200 封"));
}
