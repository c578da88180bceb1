//! Serves browsers and monitors, apart from the callback so that they can never starve it.

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), lambda_http::Error> {
    lambda_http::run(api::web()).await
}
