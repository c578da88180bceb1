//! The office tools, which must go the same way on every back end.

use sandbox::{Base, Made, Message, Sandbox, Spreadsheet, Table};
use serde_json::{Value, json};

use crate::office::sheet;
use crate::{Browser, Group, ScriptedModel, toast};

impl Group {
    /// With a title above its header, two rows for 华东, a formula and a row of totals.
    pub fn sales(&self, owner: &str) -> Made {
        let rows = json!([
            ["十月销售"],
            ["地区", "客户", "销售额", "电话"],
            ["华东", "青禾", 120.5, "13800001234"],
            ["华南", "远山", 80],
            [],
            ["华东", "白鹭", 30],
            ["合计", null, {"formula": "=SUM(C3:C6)", "result": 230.5}],
        ]);
        let (owner, sheets) = (self.member(owner), vec![sheet("s1", "明细", rows)]);
        self.sandbox
            .tenant()
            .add_spreadsheet(&owner, Spreadsheet { title: "销售表".into(), sheets })
    }

    pub fn orders(&self, owner: &str) -> Made {
        let field = |(name, kind)| json!({"field_name": name, "type": kind});
        let fields = [("客户", 1), ("金额", 2), ("交期", 5), ("利润", 20)].map(field).into();
        let records =
            vec![json!({"客户": "青禾", "金额": 100}), json!({"客户": "远山", "金额": 50})];
        let tables = vec![Table { id: "tbl1".into(), name: "订单".into(), fields, records }];
        let owner = self.member(owner);
        self.sandbox
            .tenant()
            .add_base(&owner, Base { name: "订单库".into(), advanced: false, tables })
    }

    pub fn cell(&self, sales: &Made, row: usize, column: usize) -> Value {
        self.sandbox.tenant().library.spreadsheets[&sales.token].sheets[0].rows[row - 1][column - 1]
            .clone()
    }

    /// The card, once its title begins so.
    pub async fn becomes(&self, card: &Message, title: &str) -> Message {
        self.bot_message(title, |now| now.id == card.id && now.shown().starts_with(title)).await
    }
}

pub fn call(tool: &str, arguments: Value) -> Value {
    json!({"tool": tool, "arguments": arguments})
}

pub fn update(row: &str, column: &str, value: &str) -> Value {
    call(
        "table_update",
        json!({"row": [{"value": row}], "set": [{"column": column, "value": value}]}),
    )
}

impl ScriptedModel {
    /// One move for each call or answer so far. The last is repeated.
    pub fn plays(&self, moves: &[Value]) {
        let moves = moves.to_vec();
        self.answers("tools", move |records, _| {
            let made = records
                .iter()
                .filter(|record| record.get("called").or(record.get("said")).is_some());
            moves[made.count().min(moves.len() - 1)].to_string()
        });
    }
}

pub async fn a_table_is_totalled_and_changed_under_approval(
    sandbox: &Sandbox,
    origin: &str,
    model: &ScriptedModel,
) {
    let group = Group::of(sandbox, "销售", &["秦风", "沈月"]);
    let (sales, browser) = (group.sales("秦风"), Browser::logged_in(origin, sandbox, "秦风").await);
    model.plays(&[
        call("table_total", json!({"by": "地区", "sum": "销售额"})),
        json!({"answer": "华东最高，150.5"}),
    ]);
    let chart = group.ask("秦风", &format!("@LarkPilot 按地区汇总销售额 {}", sales.url)).await;
    assert!(
        chart
            .content
            .to_string()
            .contains(r#"[{"name":"华东","value":150.5},{"name":"华南","value":80.0}]"#)
    );
    for shown in ["华东最高", "合计 230.50，来自 3 行", "第 7 行", "没有修改"] {
        assert!(chart.shown().contains(shown), "{shown} in {}", chart.shown());
    }

    model.plays(&[update("青禾", "电话", "[phone-1]")]);
    let card =
        group.ask("秦风", &format!("@LarkPilot 把青禾的电话改成13900005678 {}", sales.url)).await;
    assert!(
        card.shown().contains("[phone] → [phone]") && !card.content.to_string().contains("1390000"),
        "{}",
        card.shown()
    );
    let listed = browser.json("/api/approvals").await["approvals"][0].take();
    assert_eq!(
        listed["diff"][1],
        json!({"label": "电话", "old": "13800001234", "new": "13900005678"})
    );
    assert_eq!(toast(&group.click("沈月", &card, "批准").await), "只有发起人可以批准或拒绝。");
    let (other, path) = (
        Browser::logged_in(origin, sandbox, "沈月").await,
        format!("/api/approvals/{}", listed["id"].as_str().unwrap()),
    );
    assert_eq!(other.post(&path, json!({"approve": true})).await.0, 404);
    assert_eq!(group.cell(&sales, 3, 4), "13800001234");

    tokio::join!(group.click("秦风", &card, "批准"), browser.post(&path, json!({"approve": true})));
    group.becomes(&card, "已完成").await;
    assert_eq!(group.cell(&sales, 3, 4), "13900005678");
    let writes = format!("{}/values_batch_update", sales.token);
    assert_eq!(sandbox.tenant().calls.iter().filter(|call| call.contains(&writes)).count(), 1);
    let audit = browser.json("/api/audit").await;
    assert_eq!(
        (&audit["entries"][0]["purpose"], &audit["entries"][0]["outcome"]),
        (&json!("table_update"), &json!("written"))
    );
    assert!(!audit.to_string().contains("青禾") && audit["prompt_tokens"] == 300, "{audit}");
}

pub async fn a_briefs_actions_become_feishu_tasks_once(sandbox: &Sandbox) {
    let group = Group::new(sandbox);
    group.earlier(&[("沈月", "场地费用是3万元"), ("沈月", "海报我来做，10月30日前给")]);
    group.say("秦风", "/pilot 写个方案").await;
    let delivered = group.outcome().await;
    group.click("秦风", &delivered, "建成飞书任务").await;
    let card = group.card("等你批准").await;
    assert!(card.shown().contains("沈月 · 2026-10-30: 海报"), "{}", card.shown());
    group.click("秦风", &card, "批准").await;
    group.becomes(&card, "已完成").await;

    group.say("秦风", "@LarkPilot 把方案里的待办建成飞书任务").await;
    group.heard("建过的不会再建").await;
    let owner = group.member("沈月");
    let todos =
        sandbox.tenant().todos.clone().into_iter().filter(|todo| todo.summary.contains("海报"));
    assert_eq!(
        Vec::from_iter(todos.map(|todo| (todo.assignees, todo.due))),
        [(vec![owner], Some(1_793_318_400_000))]
    );
}

/// What a tool of the MCP server gives for this token, by bare JSON-RPC.
pub async fn mcp_call(
    browser: &Browser,
    token: &str,
    tool: &str,
    arguments: Value,
) -> (u16, Value) {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
    let request = browser.request(reqwest::Method::POST, "/api/mcp").bearer_auth(token).json(&body);
    let response =
        browser.send(request.header("accept", "application/json, text/event-stream")).await;
    (
        response.status().as_u16(),
        response.json::<Value>().await.unwrap_or_default()["result"].take(),
    )
}

pub async fn an_mcp_token_is_one_persons_until_it_is_ended(sandbox: &Sandbox, origin: &str) {
    let group = Group::of(sandbox, "接入", &["纪云"]);
    let (browser, program) =
        (Browser::logged_in(origin, sandbox, "纪云").await, Browser::new(origin));
    let token =
        browser.post("/api/mcp-token", json!({})).await.1["token"].as_str().unwrap().to_owned();
    let (_, groups) = mcp_call(&program, &token, "list_groups", json!({})).await;
    assert_eq!(groups["structuredContent"]["items"], json!([{"id": group.id, "name": "接入"}]));
    let approvals = program
        .send(program.request(reqwest::Method::GET, "/api/approvals").bearer_auth(&token))
        .await;
    assert_eq!(approvals.status(), 401, "it opens no other route");
    assert_eq!(
        mcp_call(&browser, "", "list_groups", json!({})).await.0,
        401,
        "and a cookie does not open this one"
    );

    browser.post("/api/mcp-token", json!({})).await;
    assert_eq!(mcp_call(&program, &token, "list_groups", json!({})).await.0, 401);
}
