//! Lists the functions of the installed GDAL for `src/library.rs`, which stands in for them until GDAL is needed.
//!
//! Wherever that cannot be done, GDAL is linked as usual.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use elf::endian::LittleEndian;
use elf::{ElfBytes, abi};

/// Either asks for GDAL to be linked as usual.
const OPT_OUTS: [&str; 2] = ["TERRAGEAR_LINK_GDAL", "GDAL_STATIC"];

/// GDAL may also export parts of the libraries that it bundles, which must not take the place of the program's own.
const PREFIXES: [&str; 8] = ["GDAL", "OGR", "OSR", "OCT", "OPT", "CPL", "CSL", "VSI"];

fn main() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(deferred_gdal)");
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    let is_possible = target.starts_with("x86_64-") && target.ends_with("-linux-gnu");
    let is_wanted = OPT_OUTS.into_iter().filter_map(setting).count() == 0;
    let Some(path) = library().filter(|_| is_possible && is_wanted) else { return Ok(()) };
    println!("cargo::rerun-if-changed={}", path.display());
    let Some((soname, stand_ins)) = read(&fs::read(path)?) else { return Ok(()) };
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("stand_ins.s"), stand_ins)?;
    println!("cargo::rustc-env=GDAL_SONAME={soname}");
    println!("cargo::rustc-cfg=deferred_gdal");
    Ok(())
}

fn setting(name: &str) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).map(PathBuf::from)
}

/// The file that gdal-sys hands to the linker.
fn library() -> Option<PathBuf> {
    let named = setting("GDAL_LIB_DIR").or(setting("GDAL_HOME").map(|home| home.join("lib")));
    let known = || Some(pkg_config::Config::new().cargo_metadata(false).probe("gdal").ok()?.link_paths);
    let folders = named.map(|folder| vec![folder]).or_else(known)?;
    folders.iter().map(|folder| folder.join("libgdal.so")).find(|path| path.is_file())
}

/// The name that the library is loaded by, and a line of assembly for each of its C functions.
fn read(bytes: &[u8]) -> Option<(String, String)> {
    let common = ElfBytes::<LittleEndian>::minimal_parse(bytes).ok()?.find_common_data().ok()?;
    let names = common.dynsyms_strs?;
    let soname = common.dynamic?.iter().find(|entry| entry.d_tag == abi::DT_SONAME)?.d_val();
    let mut stand_ins = String::new();
    for symbol in common.dynsyms?.iter().filter(|symbol| symbol.st_symtype() == abi::STT_FUNC) {
        let name = names.get(symbol.st_name as usize).ok()?;
        if !symbol.is_undefined() && PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            writeln!(stand_ins, "gdal_stand_in {name}").ok()?;
        }
    }
    Some((names.get(soname as usize).ok()?.to_owned(), stand_ins))
}
