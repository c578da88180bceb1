//! `larkpilot sandbox verify`: plays each task to an agent, and reports the scores.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use sandbox::Record;
use sandbox::suite::{self, Score, Task, Trial, WEIGHTS};
use serde_json::{Map, json};

use super::agents::Agent;
use crate::settings::ModelArgs;

const LONGEST_TURN: Duration = Duration::from_mins(5);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum BuiltIn {
    /// LarkPilot, through its signed callback
    Bot,
    /// One that does nothing, and so must pass nothing
    Idle,
}

#[derive(clap::Args)]
pub struct Args {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Who is scored, unless a program follows --
    #[arg(long, default_value = "bot", conflicts_with = "program")]
    agent: BuiltIn,
    /// Only the tasks whose id starts with this, or that have this tag
    #[arg(long, value_name = "ID|TAG")]
    task: Vec<String>,
    /// A file of tasks, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    suite: Vec<PathBuf>,
    /// Also print each call, with what it changed
    #[arg(long)]
    calls: bool,
    /// Another agent, which is run once for each step with that step on standard input
    #[arg(last = true)]
    program: Vec<String>,
    #[command(flatten)]
    model: ModelArgs,
}

type Played = (Score, Vec<Record>);

impl Args {
    fn tasks(&self) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        for path in &self.suite {
            let named = || format!("the suite {}", path.display());
            let json = std::fs::read_to_string(path).with_context(named)?;
            tasks.extend(suite::read(&json).map_err(|error| anyhow!(error)).with_context(named)?);
        }
        if self.suite.is_empty() {
            tasks = suite::built_in().map_err(|error| anyhow!(error))?;
        }
        let is = |task: &Task, choice: &String| {
            task.id.starts_with(choice) || task.tags.contains(choice)
        };
        for choice in &self.task {
            ensure!(
                tasks.iter().any(|task| is(task, choice)),
                "there is no such task or tag as {choice:?}; `--agent idle` lists the tasks"
            );
        }
        tasks
            .retain(|task| self.task.is_empty() || self.task.iter().any(|choice| is(task, choice)));
        ensure!(!tasks.is_empty(), "the suite has no tasks");
        Ok(tasks)
    }

    async fn play(&self, task: &Task) -> Result<Played> {
        let trial = Trial::begin(task).map_err(|error| anyhow!(error))?;
        let agent = match self.agent {
            _ if !self.program.is_empty() => Agent::program(&trial.sandbox, &self.program).await?,
            BuiltIn::Bot => Agent::bot(&trial.sandbox, &self.model).await?,
            BuiltIn::Idle => Agent::Idle,
        };
        let broke_off = converse(&trial, &agent).await.err().map(|error| format!("{error:#}"));
        let score = trial.score(broke_off);
        let journal = trial.sandbox.tenant().journal.take().filter(|_| self.calls);
        Ok((score, journal.unwrap_or_default().records))
    }
}

async fn converse(trial: &Trial<'_>, agent: &Agent<'_>) -> Result<()> {
    while let Some(turn) = trial.next().await.map_err(|error| anyhow!(error))? {
        let answered =
            tokio::time::timeout(LONGEST_TURN, agent.answer(&trial.sandbox, &turn)).await;
        let answered = answered.unwrap_or_else(|_| Err(anyhow!("no end within {LONGEST_TURN:?}")));
        answered.with_context(|| format!("step {}", turn.step))?;
    }
    Ok(())
}

fn show_task((score, records): &Played) {
    let verdict = if score.passed { "pass" } else { "FAIL" };
    show!("{verdict} {:.2} {} ({} calls)", score.score, score.id, score.calls);
    for (part, findings) in &score.findings {
        findings.iter().for_each(|finding| show!("     {part}: {finding}"));
    }
    records.iter().for_each(|record| show!("     {}", json!(record)));
}

pub async fn verify(args: Args) -> Result<()> {
    let tasks = args.tasks()?;
    // Another program may not expect to be run twice at once.
    let at_once =
        if args.program.is_empty() { std::thread::available_parallelism()?.get() } else { 1 };
    let played = stream::iter(&tasks).map(|task| args.play(task)).buffered(at_once);
    let played: Vec<_> = played
        .inspect_ok(|played| (!args.json).then_some(played).into_iter().for_each(show_task))
        .try_collect()
        .await?;
    let passed = played.iter().filter(|(score, _)| score.passed).count();
    let mean = |of: &dyn Fn(&Score) -> f64| {
        let sum: f64 = played.iter().map(|(score, _)| of(score)).sum();
        (sum / tasks.len() as f64 * 1000.0).round() / 1000.0
    };
    let score = mean(&|score| score.score);
    if args.json {
        let points =
            WEIGHTS.map(|(part, _)| (part.to_owned(), mean(&|score| score.points[part]).into()));
        let results = played.iter().map(|(score, records)| {
            let mut result = json!(score);
            if args.calls {
                result["journal"] = json!(records);
            }
            result
        });
        let (points, results) = (Map::from_iter(points), results.collect::<Vec<_>>());
        show!(
            "{}",
            json!({"tasks": tasks.len(), "passed": passed, "score": score, "points": points, "results": results})
        );
    } else {
        show!("\n{passed} of {} tasks passed, with a mean score of {score:.3}", tasks.len());
    }
    let failed = tasks.len() - passed;
    ensure!(failed == 0 || args.agent == BuiltIn::Idle, "{failed} of {} tasks failed", tasks.len());
    Ok(())
}
