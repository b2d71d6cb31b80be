//! Builds Lua with the meter edited into it, and bundles the editor. No copy of either is kept here:
//! Lua's sources come from the `lua-src` crate, and CodeMirror's from npm.

#[path = "src/server/web/vendor/bundling.rs"]
mod bundling;
#[path = "src/runtime/lua/vm/edits.rs"]
#[rustfmt::skip]
mod edits;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const VM_FOLDER: &str = "src/runtime/lua/vm";
/// The same pin as in `Cargo.toml`, which is what makes Cargo download the crate.
const LUA_SRC_VERSION: &str = "551.1.1";
const LUA_FOLDER: &str = "lua-5.5.1";
/// With this set, a build fails rather than do without CodeMirror.
const REQUIRE_EDITOR: &str = "MINOS_REQUIRE_EDITOR";

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    if env::var_os("CARGO_FEATURE_SERVER").is_some() {
        bundle_editor(&out)?;
    }
    build_lua(&out)
}

/// Writes `codemirror.js`. If npm cannot make it, it is a module that exports nothing.
fn bundle_editor(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-env-changed={REQUIRE_EDITOR}");
    for input in bundling::INPUTS {
        println!("cargo:rerun-if-changed={}/{input}", bundling::FOLDER);
    }
    let script = match bundling::make(&out.join("npm")) {
        Ok(script) => script,
        Err(cause) if env::var_os(REQUIRE_EDITOR).is_some() => {
            return Err(format!("cannot bundle the editor: {cause}").into());
        }
        Err(cause) => {
            println!(
                "cargo:warning=cannot bundle the editor ({cause}), so pages will have a plain text \
                 area; once npm works, build again with {REQUIRE_EDITOR}=1"
            );
            "export {};\n".to_owned()
        }
    };
    Ok(fs::write(out.join("codemirror.js"), script)?)
}

fn build_lua(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed={VM_FOLDER}");
    let pristine = find_lua_src(out)?.join(LUA_FOLDER);
    // The benchmark builds unedited Lua from here.
    println!("cargo:rustc-env=MINOS_PRISTINE_LUA={}", pristine.display());

    let edited = out.join("lua");
    fs::create_dir_all(&edited)?;
    let mut build = cc::Build::new();
    for entry in fs::read_dir(&pristine)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        fs::write(
            edited.join(&name),
            edits::apply(&name, fs::read_to_string(pristine.join(&name))?)?,
        )?;
        if name.ends_with(".c") {
            build.file(edited.join(name));
        }
    }
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        build.define("LUA_USE_POSIX", None);
    }
    build
        .file(Path::new(VM_FOLDER).join("meter.c"))
        .file(Path::new(VM_FOLDER).join("peek.c"))
        .include(VM_FOLDER)
        .include(&edited)
        .opt_level(2)
        .warnings(false);
    // Fused multiply-adds would round differently from one processor to another, and ARM's
    // `char` has no sign.
    build
        .flag_if_supported("-fsigned-char")
        .flag_if_supported("-ffp-contract=off")
        .flag_if_supported("-ftls-model=initial-exec");
    // mlua comes later on the link line and needs objects that this crate does not name.
    build
        .link_lib_modifier("+whole-archive")
        .try_compile("minos_lua")?;
    Ok(())
}

/// `lua-src` does not say where its files are, so Cargo is asked about a stub package that
/// depends on it.
fn find_lua_src(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let stub = out.join("stub");
    fs::create_dir_all(&stub)?;
    fs::write(stub.join("lib.rs"), "")?;
    let manifest = format!(
        "[package]\nname = \"stub\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n\
         [dependencies]\nlua-src = \"={LUA_SRC_VERSION}\"\n"
    );
    fs::write(stub.join("Cargo.toml"), manifest)?;
    // Without our own lock file, Cargo may choose a version of `cc` that was never downloaded.
    if let Ok(lock) = fs::read("Cargo.lock") {
        fs::write(stub.join("Cargo.lock"), lock)?;
    }
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args([
        "metadata",
        "--offline",
        "--format-version=1",
        "--filter-platform",
        &env::var("HOST")?,
    ]);
    let mut output = cargo
        .arg("--manifest-path")
        .arg(stub.join("Cargo.toml"))
        .output()?;
    if !output.status.success() {
        // `cargo install` ignores the lock file, so it is the locked versions that may be missing.
        fs::remove_file(stub.join("Cargo.lock")).ok();
        output = cargo.output()?;
    }
    if !output.status.success() {
        return Err(format!(
            "cannot locate lua-src: {}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let package = metadata["packages"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|package| package["name"] == "lua-src");
    let manifest = package
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("lua-src is not listed")?;
    Ok(Path::new(manifest).with_file_name(""))
}
