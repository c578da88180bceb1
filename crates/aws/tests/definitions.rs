//! After changing the stage table: `UPDATE=1 cargo test --workspace --test definitions`.

use app::Error;
use domain::stage::Workflow;
use domain::task::{Cause, Failure};
use larkpilot_aws::definition;
use larkpilot_aws::step::{Caught, thrown};
use serde_json::json;

#[test]
fn the_state_machines_are_not_stale() {
    for workflow in Workflow::ALL {
        let file =
            format!("{}/../../infra/{}.asl.json", env!("CARGO_MANIFEST_DIR"), workflow.name());
        let generated = format!("{:#}\n", definition::of(workflow));
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(&file, &generated).unwrap();
        }
        assert!(std::fs::read_to_string(&file).unwrap() == generated, "{file} is stale");
    }
}

#[test]
fn a_failure_survives_being_thrown_and_caught() {
    let caught = |name: &str, message: &str| {
        let cause = json!({"errorType": name, "errorMessage": message}).to_string();
        serde_json::from_value::<Caught>(json!({"Error": name, "Cause": cause})).unwrap().failure()
    };
    let (name, message) = thrown(Error::rejected(Cause::ModelKey, "HTTP 401"));
    assert_eq!(
        (name, caught(name, &message)),
        ("Rejected", Failure { cause: Cause::ModelKey, detail: "HTTP 401".into() })
    );
    assert_eq!(
        caught("Sandbox.Timedout", "timed out"),
        Failure { cause: Cause::Stalled, detail: "Sandbox.Timedout".into() }
    );
}
