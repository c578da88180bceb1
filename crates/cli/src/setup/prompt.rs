//! Questions to the person at the terminal. With no terminal, every answer is none.

use std::io::{IsTerminal, stderr, stdin};

use anyhow::Result;

fn answer(
    question: &str,
    read: impl FnOnce() -> std::io::Result<String>,
) -> Result<Option<String>> {
    if !stdin().is_terminal() || !stderr().is_terminal() {
        return Ok(None);
    }
    eprint!("{question}: ");
    Ok(Some(read()?.trim().to_owned()).filter(|answer| !answer.is_empty()))
}

pub fn line(question: &str) -> Result<Option<String>> {
    answer(question, || stdin().lines().next().unwrap_or(Ok(String::new())))
}

/// What is typed is not shown.
pub fn secret(question: &str) -> Result<Option<String>> {
    answer(question, rpassword::read_password)
}
