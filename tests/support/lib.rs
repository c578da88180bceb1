//! What the tests of every back end share.

mod browser;
pub mod colleague;
pub mod conformance;
pub mod conversations;
pub mod desk;
pub mod device;
pub mod documents;
pub mod editing;
mod editor;
mod events;
mod group;
pub mod office;
pub mod relay;
pub mod revision;
mod scripted_model;
pub mod site;
mod small_mail;
mod small_server;
mod small_web;
pub mod templates;
pub mod tools;

pub use browser::{Browser, SITE};
pub use editor::Editor;
pub use events::Events;
pub use group::{AGREED, Group, LAUNCH, searchable, text_of, toast};
pub use scripted_model::ScriptedModel;
pub use small_mail::SmallMail;
pub use small_server::SmallServer;
pub use small_web::SmallWeb;

/// Serves routes on a free loopback port, and returns their origin.
pub async fn serve(routes: axum::Router) -> String {
    serve_on(0, routes).await
}

pub async fn serve_on(port: u16, routes: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    origin
}

/// Turns a hang into a failure. It measures nothing.
pub async fn eventually<T>(what: &str, future: impl Future<Output = T>) -> T {
    let patience = std::time::Duration::from_secs(90);
    tokio::time::timeout(patience, future)
        .await
        .unwrap_or_else(|_| panic!("never happened: {what}"))
}
