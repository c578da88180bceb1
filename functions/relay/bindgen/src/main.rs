//! The one call of wasm-bindgen that the relay needs, which builds far sooner than its command.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, wasm, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: bindgen WASM FOLDER");
    };
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .generate(folder)
}
