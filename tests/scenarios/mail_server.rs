//! Mail against a real IMAP and SMTP server.

use serde_json::json;
use support::tools::call;

use crate::bot::Setup;
use crate::tools::done;
use crate::workplace::Workplace;

#[tokio::test]
#[ignore = "needs a mail server; run it under tests/mail/with-server"]
async fn mail_is_sent_and_read_on_a_real_server() {
    let setting = |name| std::env::var(name).unwrap();
    for (servers, subject) in
        [(["MAIL_IMAP", "MAIL_SMTP"], "明文报价"), (["MAIL_IMAPS", "MAIL_SMTPS"], "加密报价")]
    {
        let [imap, smtp] = servers.map(setting);
        let place = Workplace::with(
            Setup::with_model().await,
            &[("LARKPILOT_MAIL_IMAP", &imap), ("LARKPILOT_MAIL_SMTP", &smtp)],
        )
        .await;
        let mail = |to| {
            [call(
                "mail_send",
                json!({"to": [to], "subject": subject, "body": "单价120元\n.\n谢谢"}),
            )]
        };
        let sent = place
            .approves(
                &place.asks("给 gaoyuan@corp.example 发邮件", &mail("[email-1]")).await,
                "已完成",
            )
            .await;
        assert!(!sent.contains("没能存入"), "{sent}");
        let refused = place
            .approves(
                &place.asks("给 nobody@corp.example 发邮件", &mail("[email-2]")).await,
                "没有做成",
            )
            .await;
        assert!(refused.contains("550"), "{refused}");
        assert!(
            place
                .asks("查看邮件", &[call("mail_list", json!({"sent": true})), done()])
                .await
                .shown()
                .contains(subject)
        );

        place
            .browser
            .post("/api/mailbox", json!({"address": "gaoyuan@corp.example", "password": "wrong"}))
            .await;
        place.desk.heard("对方拒绝了：IMAP").await;
        place
            .browser
            .post(
                "/api/mailbox",
                json!({"address": "gaoyuan@corp.example", "password": "mail-secret"}),
            )
            .await;
        let inbox = place.desk.card(&format!("] · {subject}")).await.shown();
        let number: u32 =
            inbox.split('#').nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        let read = place
            .asks("读一下邮件", &[call("mail_read", json!({"number": number})), done()])
            .await
            .shown();
        assert!(read.contains("单价120元\n.\n谢谢"), "{read}");
        assert!(
            place
                .asks("未读邮件", &[call("mail_list", json!({"unread": true})), done()])
                .await
                .shown()
                .contains(subject)
        );
    }
}
