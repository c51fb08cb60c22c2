//! Lists the built-in personas, roles and casts, so that adding one takes only its files.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

fn markdown_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            inner if inner.is_dir() => found.extend(markdown_files(&inner)?),
            file => found
                .extend(Some(file).filter(|file| file.extension().is_some_and(|is| is == "md"))),
        }
    }
    found.sort();
    Ok(found)
}

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR").map_err(io::Error::other)?);
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR").map_err(io::Error::other)?);
    for kind in ["philosophers", "roles", "casts"] {
        let relative = Path::new("../../../personas").join(kind);
        println!("cargo::rerun-if-changed={}", relative.display());
        let folder = package.join(relative);
        let row = |path: &PathBuf| {
            let name = path.strip_prefix(&folder).unwrap_or(path).with_extension("");
            format!("({:?}, include_str!({path:?})),", name.to_string_lossy().replace('\\', "/"))
        };
        let rows: String = markdown_files(&folder)?.iter().map(row).collect();
        fs::write(out.join(kind).with_extension("rs"), format!("&[{rows}]"))?;
    }
    Ok(())
}
