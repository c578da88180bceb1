//! Unpacks Noto Sans SC, Noto Emoji and Tabler Icons into the build folder. `font/package-lock.json` pins them.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

const PACKAGE: &str = "node_modules/@expo-google-fonts";
const ICONS: &str = include_str!("../domain/src/content/icons.txt");
const FONTS: [(&str, &str); 3] = [
    ("noto-sans-sc/400Regular/NotoSansSC_400Regular.ttf", "regular.ttf"),
    ("noto-sans-sc/700Bold/NotoSansSC_700Bold.ttf", "bold.ttf"),
    ("noto-emoji/400Regular/NotoEmoji_400Regular.ttf", "emoji.ttf"),
];

fn main() {
    println!("cargo::rerun-if-changed=font");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if let Err(cause) = unpack(&out) {
        eprintln!("Cannot fetch the Chinese font that slides and PDFs are set in: {cause}");
        process::exit(1);
    }
}

fn unpack(out: &Path) -> Result<(), Box<dyn Error>> {
    for file in ["package.json", "package-lock.json"] {
        fs::copy(Path::new("font").join(file), out.join(file))?;
    }
    let npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"])
        .arg("--no-update-notifier")
        .current_dir(out)
        .output()
        .map_err(|cause| format!("npm did not start ({cause}). Install Node.js 20 or later."))?;
    if !npm.status.success() {
        return Err(format!("npm ci failed.\n{}", String::from_utf8_lossy(&npm.stderr)).into());
    }
    for (font, file) in FONTS {
        fs::rename(out.join(PACKAGE).join(font), out.join(file))?;
    }
    // A line for each icon: its name, and then its paths, less the first, which only frames it.
    let mut icons = String::new();
    for name in ICONS.split_whitespace() {
        let svg = fs::read_to_string(
            out.join(format!("node_modules/@tabler/icons/icons/outline/{name}.svg")),
        )?;
        let paths = svg.split("<path d=\"").skip(1).filter_map(|rest| rest.split('"').next());
        icons += &format!("{name}\t{}\n", paths.collect::<Vec<_>>().join("\t"));
    }
    fs::write(out.join("icons.txt"), icons)?;
    Ok(fs::remove_dir_all(out.join("node_modules"))?)
}
