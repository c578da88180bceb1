use crate::{larkpilot, text};

#[tokio::test]
async fn bash_completes_a_command_and_its_flag() {
    let folder = tempfile::tempdir().unwrap();
    let script = larkpilot(folder.path()).args(["completions", "bash"]).output().await.unwrap();
    std::fs::write(folder.path().join("script"), script.stdout).unwrap();
    for (typed, word) in [("doc", "doctor"), ("run --as", "--ask")] {
        let complete = format!(
            r#"source ./script; COMP_WORDS=(larkpilot {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _larkpilot larkpilot "${{COMP_WORDS[COMP_CWORD]}}" ""; echo "${{COMPREPLY[@]}}""#
        );
        let mut bash = tokio::process::Command::new("bash");
        let output = bash.current_dir(&folder).args(["-c", &complete]).output().await.unwrap();
        assert_eq!(text(&output.stdout).trim(), word);
    }
}
