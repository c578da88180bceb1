//! Verifies Feishu's callbacks, stores them, and answers.

use feishu::callback::Verifier;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), lambda_http::Error> {
    aws::start_logging();
    let ledger = aws::Account::new("callback").ledger()?;
    lambda_http::run(api::router(Verifier::from_source(aws::ENVIRONMENT)?, ledger)).await
}
