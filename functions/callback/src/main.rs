//! Verifies Feishu's callbacks, stores them, and answers.

use feishu::callback::Verifier;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), lambda_http::Error> {
    aws::start_logging();
    let db = aws::Account::new("callback").db()?;
    lambda_http::run(api::router(Verifier::from_source(aws::ENVIRONMENT)?, db)).await
}
