//! Lists the built-in personas, so that adding one takes only its file.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../personas/philosophers");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut paths =
        fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    let rows = paths.iter().map(|path| {
        format!("({:?}, include_str!({path:?})),", path.file_stem().unwrap_or_default())
    });
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&out).join("personas.rs"), format!("&[{}]", rows.collect::<String>()))
}
