//! Where a caller reached the sandbox, for the addresses that it is given back.

use std::convert::Infallible;

use axum::extract::{FromRequestParts, NestedPath};
use axum::http::header::HOST;
use axum::http::request::Parts;

/// The host, and the path under which the sandbox is mounted.
pub(crate) struct Address(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Address {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let host = parts.headers.get(HOST).and_then(|host| host.to_str().ok());
        let mount = parts.extensions.get::<NestedPath>().map(NestedPath::as_str);
        Ok(Self([host, mount].into_iter().flatten().collect()))
    }
}
