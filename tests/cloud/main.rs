//! The conversations of one machine, held with the deployed stack. `tests/cloud/run` sets it up.

mod emulator;
mod stored_format;
mod streaming;

use app::ports::{Blobs, Expect, Item, Key, Store, Write};
use emulator::{Emulator, output, setting};
use sandbox::{App, Sandbox};
use serde_json::json;
use support::relay::Worker;
use support::{
    Group, LAUNCH, ScriptedModel, colleague, conformance, conversations, desk, eventually, revision,
};

#[tokio::test]
#[ignore = "needs the emulator; run tests/cloud/run"]
async fn the_aws_adapters_conform() {
    let account = aws::Account::new("test");
    let table = || aws::DynamoStore::new(account.clone(), output("Table"));
    conformance::store(&table()).await;
    conformance::blobs(&aws::S3Blobs::new(&account, output("Files")).await).await;

    a_file_past_lambdas_limit_is_fetched_from_s3(&account).await;

    // Another process reads a large item and deletes it, which leaves none of its parts.
    let large = Item::new(Key::new("large", "once"), &"字".repeat(200_000));
    table().commit(vec![large.clone().put(Expect::Absent)]).await.unwrap();
    let (other, parts) = (table(), json!({":pk": {"S": format!("overflow#{}", large.version)}}));
    let query = json!({"TableName": output("Table"), "KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": parts});
    assert_eq!(Emulator::new().call("DynamoDB_20120810.Query", query.clone()).await["Count"], 1);
    other.get(&large.key).await.unwrap();
    other.commit(vec![Write::Delete(large.key, Expect::Anything)]).await.unwrap();
    assert_eq!(Emulator::new().call("DynamoDB_20120810.Query", query).await["Count"], 0);
}

async fn a_file_past_lambdas_limit_is_fetched_from_s3(account: &aws::Account) {
    let (blobs, path) = (aws::S3Blobs::new(account, output("Files")).await, "tasks/t/files/large");
    let bytes: Vec<u8> = (0..=250).cycle().take(8 << 20).collect();
    blobs.put(path, bytes.clone()).await.unwrap();
    let saved_as = "attachment; filename=\"deck.pptx\"; filename*=UTF-8''Q3%20plan.pptx";
    let address = blobs.download_address(path, saved_as).await.unwrap().unwrap();
    assert!(address.contains("X-Amz-Expires=300"), "{address}");
    let file = support::relay::send(reqwest::Method::GET, &address).await;
    assert_eq!(file.headers()["content-disposition"], saved_as);
    assert!(file.bytes().await.unwrap() == bytes);
}

macro_rules! hold {
    ($($conversation:expr),* $(,)?) => {$(
        println!("{}", stringify!($conversation));
        $conversation.await;
    )*};
}

/// The one Feishu that the stack knows, and the site's address.
async fn feishu_and_site(emulator: &Emulator) -> (Sandbox, String) {
    let (id, secret, verification_token, encrypt_key) =
        ["cli_test", "app-secret", "verification-token", "encrypt-key"].map(String::from).into();
    let sandbox = Sandbox::new(App {
        id,
        secret,
        verification_token,
        encrypt_key,
        ..App::new(emulator.relay_to("CallbackUrl").await + api::CALLBACK_PATH)
    })
    .unwrap();
    support::serve_on(setting("SANDBOX_PORT").parse().unwrap(), sandbox.router()).await;
    (sandbox, emulator.relay_to("HealthUrl").await)
}

#[tokio::test]
#[ignore = "needs the emulator; run tests/cloud/run"]
async fn conversations_go_as_on_one_machine() {
    let (sandbox, web) = feishu_and_site(&Emulator::new()).await;
    hold!(
        support::documents::a_later_version_updates_the_document_around_peoples_edits(&sandbox),
        revision::a_date_corrected_a_day_later_reaches_everything_in_one_click(&sandbox, &web),
        support::documents::edits_in_feishu_reach_the_site_and_the_files(&sandbox, &web),
        support::editing::two_people_edit_at_once_and_nothing_is_lost(&sandbox, &web),
        revision::undo_restores_the_earlier_version(&sandbox, &web),
        support::office::each_kind_of_source_is_cited_to_its_place(&sandbox, &web),
        support::office::a_document_that_the_asker_cannot_open_is_not_read(&sandbox, &web),
        support::office::a_corrupt_upload_is_listed_and_the_task_goes_on(&sandbox),
        support::office::a_voice_request_starts_a_task(&sandbox, &web),
        support::templates::a_groups_template_is_used_until_it_is_dropped(&sandbox, &web),
        support::tools::a_briefs_actions_become_feishu_tasks_once(&sandbox),
        support::tools::an_mcp_token_is_one_persons_until_it_is_ended(&sandbox, &web),
        conversations::a_request_brings_a_card_and_cited_files(&sandbox),
        conversations::a_message_delivered_many_times_makes_one_task(&sandbox),
        conversations::rich_text_in_a_thread_is_answered_in_that_thread(&sandbox),
        conversations::a_send_whose_answer_is_lost_is_not_doubled(&sandbox),
        colleague::a_dispute_is_put_to_the_owner_and_settled(&sandbox),
        colleague::a_private_request_picks_a_group_and_stays_private(&sandbox),
        colleague::of_two_clicks_exactly_one_wins(&sandbox, 5),
    );
}

#[tokio::test]
#[ignore = "needs the emulator; run tests/cloud/run"]
async fn so_they_do_with_a_model() {
    let emulator = Emulator::new();
    let (sandbox, web) = feishu_and_site(&emulator).await;
    let model = ScriptedModel::start_on(setting("MODEL_PORT").parse().unwrap()).await;
    // The script fits one talk, and these have their own.
    model.only_copies();
    hold!(
        support::office::an_instruction_hidden_in_a_source_changes_nothing(&sandbox, &web),
        the_desk_and_the_memory(&emulator, &sandbox, &web, &model),
        support::tools::a_table_is_totalled_and_changed_under_approval(&sandbox, &web, &model),
        colleague::a_question_is_answered_and_the_record_is_kept(&sandbox, &web, &model),
    );
    model.only_copies();
    model.knows_the_launch();
    hold!(
        calls_are_counted_for_the_cost(&emulator, &sandbox, &model),
        support::site::a_task_is_started_followed_settled_and_shared(&sandbox, &web),
        streaming::events_arrive_while_the_answer_is_open(&sandbox),
        the_relay_comes_up_and_is_heard(&sandbox, &web),
        revision::an_edit_made_during_a_revision_survives(&sandbox, &web, &model),
        conversations::a_wrong_model_key_fails_the_task_and_the_owner_can_retry(&sandbox, &model),
        colleague::a_wish_is_offered_assigned_accepted_and_archived(&sandbox, &model),
        colleague::a_paused_task_resumes_where_it_stopped(&sandbox, &model),
        a_killed_step_delivers_once(&emulator, &sandbox, &model),
        steps_that_all_run_twice_deliver_once(&emulator, &sandbox, &model),
        the_sweep_reports_a_stopped_execution(&emulator, &sandbox, &model),
        twenty_thousand_messages_are_delivered(&sandbox),
        conversations::a_chat_whose_jobs_keep_failing_blocks_no_other(&sandbox),
    );
}

/// The others are held while the minute of focus passes.
async fn the_desk_and_the_memory(
    emulator: &Emulator,
    sandbox: &Sandbox,
    web: &str,
    model: &ScriptedModel,
) {
    let time_passes = async |private: &Group| {
        desk::a_group_note_changes_the_next_prompt_and_a_user_note_overrides_it(sandbox, model)
            .await;
        desk::every_line_of_a_weekly_report_opens_its_source(sandbox, web).await;
        desk::after_deletion_none_of_their_text_is_stored(sandbox, web, everything_stored).await;
        let sweeps = async {
            loop {
                emulator.invoke("dispatch", json!({"detail-type": "Scheduled Event"})).await;
                tokio::time::sleep(std::time::Duration::from_secs(2)).await;
            }
        };
        tokio::select! {
            _ = private.card("专注结束") => {}
            () = sweeps => {}
        }
    };
    desk::focus_tells_a_p0_once_and_brings_the_rest_at_its_end(sandbox, time_passes).await;
}

/// Every row of the table, and every object in the bucket.
async fn everything_stored() -> String {
    let (mut all, mut scan) = (String::new(), json!({"TableName": output("Table")}));
    loop {
        let mut page = Emulator::new().call("DynamoDB_20120810.Scan", scan.clone()).await;
        all += &page["Items"].to_string();
        scan["ExclusiveStartKey"] = page["LastEvaluatedKey"].take();
        if scan["ExclusiveStartKey"].is_null() {
            break;
        }
    }
    let blobs = aws::S3Blobs::new(&aws::Account::new("test"), output("Files")).await;
    for path in blobs.list("").await.unwrap() {
        all += &support::searchable(&blobs.get(&path).await.unwrap().unwrap_or_default());
    }
    all
}

/// For every other conversation the relay is set, and down.
async fn the_relay_comes_up_and_is_heard(sandbox: &Sandbox, web: &str) {
    let _worker = Worker::start(&setting("RELAY_KEY"), &setting("RELAY_PORT"));
    support::relay::a_viewer_at_the_relay_hears_of_each_change(sandbox, web).await;
}

/// A request for a deck, once the model has been asked for it and has not answered.
async fn held_request(sandbox: &Sandbox, model: &ScriptedModel) -> (Group, String) {
    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    model.knows_the_launch();
    model.holds(Some("deck"));
    let request = group.say("李娜", "/plan 做个PPT").await;
    group.go_on().await;
    model.asked("deck").await;
    (group, app::store::task_id(&request.id).into())
}

async fn a_killed_step_delivers_once(
    emulator: &Emulator,
    sandbox: &Sandbox,
    model: &ScriptedModel,
) {
    let (group, _) = held_request(sandbox, model).await;
    assert!(emulator.kill("step") > 0);
    model.holds(None);

    group.delivered().await;
    assert_eq!(group.received().await, ["green", "pptx"]);
    assert_eq!(model.calls(), ["deck", "deck", "edit", "read"]);
}

async fn steps_that_all_run_twice_deliver_once(
    emulator: &Emulator,
    sandbox: &Sandbox,
    model: &ScriptedModel,
) {
    let (group, task) = held_request(sandbox, model).await;
    let first = emulator.execution(&task, "produce").await;
    let twin = json!({"stateMachineArn": first["stateMachineArn"], "name": format!("{task}-twin"), "input": first["input"]});
    let twin = emulator.call("AWSStepFunctions.StartExecution", twin).await;
    model.holds(None);

    for execution in [&first, &twin] {
        assert_eq!(emulator.ended(execution).await, "SUCCEEDED");
    }
    group.delivered().await;
    assert_eq!(group.received().await, ["green", "pptx"]);
}

async fn the_sweep_reports_a_stopped_execution(
    emulator: &Emulator,
    sandbox: &Sandbox,
    model: &ScriptedModel,
) {
    let (group, task) = held_request(sandbox, model).await;
    group.transcript().await;
    let execution = emulator.execution(&task, "produce").await;
    emulator
        .call("AWSStepFunctions.StopExecution", json!({"executionArn": execution["executionArn"]}))
        .await;

    // As if the task had been silent for long enough.
    let table = aws::DynamoStore::new(aws::Account::new("test"), output("Table"));
    let key = Key::new(format!("task#{task}"), "state");
    let sweeps = async {
        loop {
            let state = table.get(&key).await.unwrap().unwrap();
            if state.due.is_some() {
                let expect = Expect::Version(state.version);
                // Losing to the scheduled sweep is as good as winning.
                let _ = table.commit(vec![state.due_at(100).put(expect)]).await;
            }
            emulator.invoke("dispatch", json!({"detail-type": "Scheduled Event"})).await;
        }
    };
    tokio::select! {
        card = group.outcome() => assert!(card.shown().contains("中途停止")),
        () = sweeps => {}
    }
    model.holds(None);
}

async fn twenty_thousand_messages_are_delivered(sandbox: &Sandbox) {
    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    group.earlier(&vec![("赵磊", "好的"); domain::limits::MESSAGES - LAUNCH.len() - 2]);
    group.say("李娜", "/pilot 画个图").await;
    let planned = sandbox.wait_for(|tenant| {
        tenant
            .sent_by_bot(&group.id)
            .find(|card| card.colour().is_some_and(|colour| colour != "blue"))
            .map(drop)
    });
    tokio::time::timeout(std::time::Duration::from_mins(10), planned).await.unwrap();
    assert!(group.delivered().await.contains("19998 条消息"));
}

async fn calls_are_counted_for_the_cost(
    emulator: &Emulator,
    sandbox: &Sandbox,
    model: &ScriptedModel,
) {
    let group = Group::new(sandbox);
    // A group that is talking already, since its last messages are stored again with each.
    for (sender, text) in LAUNCH.iter().chain(&LAUNCH) {
        group.say(sender, text).await;
    }
    eventually("a quiet stack", emulator.quiet()).await;
    emulator.mark("message", json!({}));
    group.say("赵磊", "收到").await;
    emulator.quiet().await;
    emulator
        .mark("message", json!({"transitions": 0, "invocations": {"callback": 1, "dispatch": 1}}));
    count_a_question(emulator, sandbox, model).await;
    for messages in [150, 1500] {
        count_a_task(emulator, sandbox, model, messages).await;
    }
}

async fn count_a_question(emulator: &Emulator, sandbox: &Sandbox, model: &ScriptedModel) {
    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    model.writes("respond", "上线改到«11月22日»。\n复购率目标是«25%»。");
    emulator.mark("question", json!({}));
    group.say("王芳", "@LarkPilot 上线定在哪天？").await;
    group.card("25%").await;
    emulator.quiet().await;
    // One execution of three states. The wake-ups are the message, its reaction, the start and five cards.
    let invocations = json!({"callback": 1, "dispatch": 8, "step": 1});
    emulator.mark("question", json!({"transitions": 5, "invocations": invocations}));
    model.only_copies();
}

async fn count_a_task(
    emulator: &Emulator,
    sandbox: &Sandbox,
    model: &ScriptedModel,
    messages: usize,
) {
    let (group, name) = (Group::new(sandbox), format!("task of {messages}"));
    group.earlier(&LAUNCH);
    for shop in LAUNCH.len()..messages {
        group.earlier(&[("赵磊", &format!("门店{shop}的物料已经送到，店长说摆放没有问题"))]);
    }
    model.knows_the_launch();
    emulator.mark(&name, json!({}));
    let task = app::store::task_id(&group.say("李娜", "/pilot 三件套").await.id);
    group.delivered().await;
    emulator.quiet().await;
    // The emulator's history leaves out the branches of a Map: each early call, deliverable and file.
    let request = domain::request::Request::parse("三件套");
    let notes = model.calls().iter().filter(|purpose| *purpose == "notes").count();
    let branches = notes.max(1 + request.deliverables.len())
        + request.deliverables.len()
        + request.formats().len();
    let (mut transitions, mut steps) = (branches, branches);
    for workflow in ["prepare", "produce"] {
        let execution = emulator.execution(&task, workflow).await;
        let history = emulator
            .call(
                "AWSStepFunctions.GetExecutionHistory",
                json!({"executionArn": execution["executionArn"], "maxResults": 1000}),
            )
            .await;
        let count = |kind: &str| {
            history["events"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|event| event["type"].as_str().unwrap().ends_with(kind))
                .count()
        };
        // The start and the end are billed too.
        transitions += count("StateEntered") + 2;
        steps += count("TaskStateEntered");
    }
    // At most one wake-up for each job: the message, its reaction, nine cards and two starts.
    let invocations = json!({"callback": 2, "dispatch": 13, "step": steps});
    emulator.mark(&name, json!({"transitions": transitions, "invocations": invocations, "model_calls": model.calls().len()}));
}
