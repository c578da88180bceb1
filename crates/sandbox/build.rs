//! Bundles the chat page into the build folder. `page/package-lock.json` pins what goes into it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

const PINS: [&str; 2] = ["package.json", "package-lock.json"];

fn main() {
    for input in PINS.into_iter().chain(["src", "tsconfig.json"]) {
        println!("cargo::rerun-if-changed=page/{input}");
    }
    println!("cargo::rerun-if-changed=suite");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if let Err(cause) = install(&out).and_then(|()| bundle(&out)) {
        eprintln!("Cannot build the sandbox's chat page: {cause}");
        process::exit(1);
    }
}

fn install(out: &Path) -> Result<(), Box<dyn Error>> {
    let installed = out.join("node_modules/.installed");
    let lock = fs::read("page/package-lock.json")?;
    if fs::read(&installed).is_ok_and(|before| before == lock) {
        return Ok(());
    }
    for file in PINS {
        fs::copy(Path::new("page").join(file), out.join(file))?;
    }
    run(Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])
        .args(["--prefer-offline", "--no-update-notifier"])
        .current_dir(out))?;
    Ok(fs::write(installed, lock)?)
}

fn bundle(out: &Path) -> Result<(), Box<dyn Error>> {
    let modules = out.join("node_modules");
    run(Command::new(modules.join(if cfg!(windows) { ".bin/esbuild.cmd" } else { ".bin/esbuild" }))
        .args(["app=src/main.tsx", "app=src/styles/index.css"])
        .args(["--bundle", "--minify", "--format=esm", "--charset=utf8"])
        .arg(format!("--outdir={}", out.display()))
        .env("NODE_PATH", &modules)
        .current_dir("page"))
}

fn run(command: &mut Command) -> Result<(), Box<dyn Error>> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|cause| {
        format!("{program} did not start ({cause}). Install Node.js 20 or later.")
    })?;
    if !output.status.success() {
        return Err(
            format!("{program} failed.\n{}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(())
}
