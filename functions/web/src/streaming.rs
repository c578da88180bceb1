//! Answering through a function URL in its streaming mode.

use axum::body::{Body, HttpBody};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::{Router, middleware};

pub async fn run(routes: Router) -> Result<(), lambda_http::Error> {
    lambda_http::run_with_streaming_response(routes.layer(middleware::map_response(never_empty)))
        .await
}

/// A function URL can leave a stream with no body open until the function's timeout.
async fn never_empty(mut response: Response) -> Response {
    if response.body().size_hint().exact() == Some(0) {
        if response.status() == StatusCode::NO_CONTENT {
            *response.status_mut() = StatusCode::OK;
        }
        let headers = response.headers_mut();
        headers.remove(header::CONTENT_LENGTH);
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        *response.body_mut() = Body::from("null");
    }
    response
}
