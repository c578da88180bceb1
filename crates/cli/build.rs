//! Builds the site from a copy in the build folder, so that nothing is written into `site/`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, io};

const SITE: &str = "../../site";
const LOCK: &str = "package-lock.json";
const INPUTS: [&str; 7] =
    ["package.json", LOCK, "tsconfig.json", "vite.config.js", "index.html", "public", "src"];

fn main() {
    for input in INPUTS {
        println!("cargo::rerun-if-changed={SITE}/{input}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if let Err(cause) = build(&out.join("site")) {
        eprintln!("Cannot build the site: {cause}");
        process::exit(1);
    }
}

fn build(work: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(work)?;
    for input in INPUTS {
        mirror(&Path::new(SITE).join(input), &work.join(input))?;
    }
    let installed = work.join("node_modules/.installed");
    let lock = fs::read(work.join(LOCK))?;
    if !fs::read(&installed).is_ok_and(|before| before == lock) {
        npm(work, "ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline")?;
        fs::write(installed, lock)?;
    }
    npm(work, "run build")
}

fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        mirror(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}

fn npm(work: &Path, args: &str) -> Result<(), Box<dyn Error>> {
    let output = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(args.split(' '))
        .arg("--no-update-notifier")
        .current_dir(work)
        .output()
        .map_err(|cause| format!("npm did not start ({cause}). Install Node.js 20.19 or later."))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`npm {args}` failed.\n{errors}").into());
    }
    Ok(())
}
