//! Hosts, each model's own fields, the operator's, and failing over.

use domain::speech::{Recording, SAMPLE_RATE};

use super::*;

#[test]
fn a_preset_is_known_at_each_of_its_hosts_and_at_no_lookalike() {
    for (host, provider) in [
        ("dashscope-intl.aliyuncs.com", Provider::Qwen),
        ("cn-hongkong.dashscope.aliyuncs.com", Provider::Qwen),
        ("llm-1.ap-southeast-1.maas.aliyuncs.com", Provider::Qwen),
        ("api.moonshot.ai", Provider::Kimi),
        ("api.minimax.io", Provider::MiniMax),
        ("ark.ap-southeast.bytepluses.com", Provider::Doubao),
        ("gpu.example:11434", Provider::Ollama),
        ("notdeepseek.com", Provider::Other),
    ] {
        assert_eq!(
            Provider::at(&format!("https://{host}/v1").parse().unwrap()),
            provider,
            "{host}"
        );
    }
}

#[test]
fn thinking_is_turned_off_or_down_where_the_model_allows_it() {
    for (provider, model, thinking) in [
        (Provider::Kimi, "kimi-k3", json!([null, "low"])),
        (Provider::Kimi, "kimi-k2.6", json!(["disabled", null])),
        (Provider::Kimi, "kimi-k2.7-code", json!([null, null])),
        (Provider::MiniMax, "MiniMax-M3", json!(["disabled", null])),
        (Provider::MiniMax, "MiniMax-M2.7", json!([null, null])),
    ] {
        let fields = provider.extra_fields(model);
        assert_eq!(
            json!([fields["thinking"]["type"], fields["reasoning_effort"]]),
            thinking,
            "{model}"
        );
    }
}

#[tokio::test]
async fn the_operators_fields_add_to_replace_and_remove_the_presets() {
    let (client, script) = serve(Provider::DeepSeek, [fine()]).await;
    let fields = r#"{"max_tokens": 900, "thinking": null, "topK": 3}"#;
    let client = set(client, &db(), &[("LARKPILOT_MODEL_FIELDS", fields)]).unwrap();
    client.answer(&prompt(), None).await.unwrap();

    let sent = script.requests.lock().unwrap()[0].clone();
    assert_eq!(json!([sent["max_tokens"], sent["topK"], sent["stream"]]), json!([900, 3, true]));
    assert!(sent.get("thinking").is_none());
}

#[tokio::test]
async fn a_wrong_setting_is_named() {
    for name in
        ["FIELDS", "FALLBACK", "RPM", "CONCURRENCY"].map(|part| format!("LARKPILOT_MODEL_{part}"))
    {
        let refused = set(serve(Provider::Other, []).await.0, &db(), &[(&name, "0")]);
        assert!(refused.err().unwrap().to_string().starts_with(&name));
    }
}

#[tokio::test]
async fn a_refusal_that_names_nothing_gets_a_last_try_without_the_presets_fields() {
    let refusal = || error(400, "", "this model always thinks");
    let (client, script) = serve(Provider::Qwen, [refusal(), refusal(), fine()]).await;
    client.answer(&prompt(), None).await.unwrap();
    assert!(script.requests.lock().unwrap()[2].get("enable_thinking").is_none());
}

#[tokio::test]
async fn the_fallback_answers_when_the_first_is_down_or_out_of_credit() {
    let outage = [503, 503, 503, 402].map(|status| error(status, "", "no"));
    let (first, own) = serve(Provider::Other, outage.into_iter().chain([fine()])).await;
    let (second, spare) = serve(Provider::Other, [fine(), fine()]).await;
    let others =
        json!({"Spare": {"url": second.settings.url.as_str(), "model": "s", "context": 9000}});
    let settings =
        [("LARKPILOT_MODELS", &*others.to_string()), ("LARKPILOT_MODEL_FALLBACK", "spare")];
    let client = set(first, &db(), &settings).unwrap();

    for _ in 0..3 {
        assert_eq!(client.answer(&prompt(), None).await.map(|reply| reply.answer), usable());
    }
    assert_eq!([own, spare].map(|script| script.requests.lock().unwrap().len()), [5, 2]);
    assert_eq!(client.context_tokens(), 9000);
}

#[tokio::test]
async fn ollama_gets_no_prompt_until_its_context_is_large_enough() {
    let (mut client, script) = serve(Provider::Ollama, [fine()]).await;
    let refusal = client.answer(&prompt(), None).await.unwrap_err().to_string();
    assert!(
        refusal.contains("16000") && refusal.contains("OLLAMA_CONTEXT_LENGTH=64000"),
        "{refusal}"
    );
    assert!(script.requests.lock().unwrap().is_empty());

    client.settings.context_tokens = 16_000;
    assert_eq!(client.answer(&prompt(), None).await.map(|reply| reply.answer), usable());
}

#[tokio::test]
async fn qwens_recogniser_gets_its_sound_as_a_chat_message() {
    let (client, script) = serve(Provider::Qwen, [says(200, body("你好", "stop"))]).await;
    let settings = |name: &str| match name {
        "LARKPILOT_SPEECH_URL" => Some(client.settings.url.to_string()),
        "LARKPILOT_SPEECH_MODEL" => Some("qwen3-asr-flash".into()),
        _ => None,
    };
    let recogniser = Transcriber::from_source(Source(&settings)).unwrap().unwrap();
    let sound =
        Recording::new((0..SAMPLE_RATE).map(|at| (at % 40) as i16 * 100).collect()).unwrap();

    assert_eq!(recogniser.recognise(&sound).await.unwrap(), "你好");
    assert!(script.requests.lock().unwrap()[0].to_string().contains("data:audio/wav;base64,UklGR"));
}
