//! `unolab-bindgen MODULE FOLDER` writes the JavaScript for a WebAssembly module. Unlike an installed `wasm-bindgen`
//! command, it has the version in `Cargo.lock`, which the module needs.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("give the module, and the folder to write to".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
