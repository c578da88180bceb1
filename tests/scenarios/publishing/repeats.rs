//! Publishing that is cut short, and runs again.

use domain::task::State;
use sandbox::Message;

use super::scene::{CREATE, DOCUMENT_AND_DIAGRAM, Scene};

impl Scene {
    /// The number of nodes on each whiteboard.
    fn nodes(&self) -> Vec<usize> {
        self.bot.sandbox.tenant().boards.iter().map(|board| board.nodes.len()).collect()
    }

    fn open_to_the_group(&self) -> Vec<String> {
        let member = self.group.member("赵磊");
        let tenant = self.bot.sandbox.tenant();
        let documents = tenant.documents.iter();
        documents
            .filter(|each| tenant.can_open(&member, &each.id))
            .map(|each| each.url.clone())
            .collect()
    }

    /// The task fails with its document written and its board empty, and is retried after `talk`.
    async fn retried_after(&self, talk: &str) -> Message {
        self.fail("/board/", usize::MAX, 500, 2_891_001);
        let request = self.group.say("李娜", DOCUMENT_AND_DIAGRAM).await;
        let card = self.group.outcome().await;
        self.bot.sandbox.tenant().faults.clear();
        self.group.earlier(&[("赵磊", talk)]);
        self.bot.sandbox.click(&self.group.member("李娜"), &card, "重试").await.unwrap();
        self.reaches(&request, &[State::Delivered]).await;
        request
    }
}

async fn undisturbed_nodes() -> Vec<usize> {
    let scene = Scene::new().await;
    scene.ask(DOCUMENT_AND_DIAGRAM).await;
    scene.nodes()
}

#[tokio::test]
async fn lost_answers_double_nothing() {
    let nodes = undisturbed_nodes().await;
    for calls in
        [["descendant", "/board/", "/permissions/"], ["metas", "GET /drive/", "/im/v1/files"]]
    {
        let scene = Scene::new().await;
        calls.into_iter().for_each(|call| scene.lose_answer(call));
        let (request, delivery) = scene.ask("/pilot 三件套").await;

        assert!(scene.bot.sandbox.tenant().faults.iter().all(|fault| fault.times == 0));
        assert_eq!(delivery.links.len(), 2, "{:?}", delivery.notices);
        scene.assert_reads_like_the_file(&request).await;
        assert_eq!(scene.nodes(), nodes);
        assert_eq!(scene.bot.sandbox.tenant().slides.len(), 1);
        assert_eq!(scene.extensions(), ["pptx"]);
    }
}

#[tokio::test]
async fn a_document_whose_id_was_lost_is_opened_to_nobody() {
    let scene = Scene::new().await;
    scene.lose_answer(CREATE);
    let (_, delivery) = scene.ask("/pilot 写个方案").await;

    assert_eq!(scene.bot.sandbox.tenant().documents.len(), 2);
    assert_eq!(scene.open_to_the_group(), [delivery.links[0].url.clone()]);
}

#[tokio::test]
async fn a_restart_in_the_middle_makes_one_document() {
    let nodes = undisturbed_nodes().await;
    for call in ["descendant", "/board/", "metas", "/permissions/"] {
        let scene = Scene::new().await;
        let request = scene.group.say("李娜", DOCUMENT_AND_DIAGRAM).await;
        let scene = scene.restarted_after(call, 0).await;

        let delivery = scene.delivery(&request).await;
        scene.assert_reads_like_the_file(&request).await;
        assert_eq!(scene.nodes(), nodes);
        assert_eq!(scene.open_to_the_group(), [delivery.links[0].url.clone()]);
    }
}

#[tokio::test]
async fn a_retry_finishes_the_same_document() {
    let scene = Scene::new().await;
    scene.retried_after("中午吃火锅吗").await;

    assert_eq!(scene.open_to_the_group(), [scene.only_document().url]);
    assert_eq!(scene.calls(&["descendant"]), 1);
    assert_eq!(scene.nodes(), undisturbed_nodes().await);
}

#[tokio::test]
async fn a_retry_after_a_correction_does_not_deliver_the_old_text() {
    let scene = Scene::new().await;
    let request = scene.retried_after("推广预算改成95万").await;

    let url = scene.delivery(&request).await.links.remove(0).url;
    let brief = scene.file(&request, "brief.json").await;
    assert_eq!(scene.open_to_the_group(), std::slice::from_ref(&url));
    let tenant = scene.bot.sandbox.tenant();
    let document = tenant.documents.iter().find(|document| document.url == url).unwrap();
    assert_eq!(document.text().contains("95万"), brief.contains("95万"));
}
