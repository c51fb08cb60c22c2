//! Takes the user's data out of the program's folder. On Windows the first release kept both in one,
//! where removing the folder to be rid of the program would lose every session.

use std::{
    ffi::OsString,
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use conclave_record::{Failure, Result};

use crate::DATABASE;

/// What the installer puts there. Whatever else is found is the user's.
const PROGRAM: [&str; 4] = ["conclave.exe", "conclave-desktop.exe", "uninstall.exe", "licences"];

/// Does nothing once `new` exists, which it does only when all has been moved. A move that was cut
/// short is finished by the next, and several processes may do it at once.
pub fn move_out(old: &Path, new: &Path) -> Result<()> {
    if new.exists() {
        return Ok(());
    }
    let under_way = new.with_extension("moving");
    match move_through(old, &under_way, new) {
        Err(cause) if !new.exists() => Err(Failure::failed(format!(
            "your data cannot be moved from {} to {}: {cause}. Nothing is lost. Close any other Conclave, then try again",
            old.display(),
            new.display()
        ))),
        _ => {
            let _left_empty_if_another_was_first = fs::remove_dir(under_way);
            Ok(())
        }
    }
}

fn move_through(old: &Path, under_way: &Path, new: &Path) -> io::Result<()> {
    let mut names: Vec<OsString> = match fs::read_dir(old) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        entries => entries?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?,
    };
    names.retain(|name| !PROGRAM.iter().any(|own| name.eq_ignore_ascii_case(own)));
    if names.is_empty() && !under_way.exists() {
        return Ok(());
    }
    // Windows moves no open database, so a Conclave that is running keeps all of its files.
    names.sort_by_key(|name| name != DATABASE);
    fs::create_dir_all(under_way)?;
    for name in names {
        let (from, to) = (old.join(&name), under_way.join(&name));
        // In this order, so that what another process moves meanwhile is not taken for a twin.
        if to.exists() && from.exists() {
            return Err(io::Error::other(format!("{} is in the way", to.display())));
        }
        match fs::rename(from, to) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            moved => moved?,
        }
    }
    fs::rename(under_way, new)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATA: [&str; 4] = [DATABASE, "conclave.sqlite-wal", "models/a.gguf", "personas/é.md"];

    fn write(folder: &Path, names: &[&str]) {
        for name in names {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), name).unwrap();
        }
    }

    fn holds(folder: &Path, names: &[&str]) -> bool {
        names.iter().all(|name| fs::read(folder.join(name)).is_ok_and(|it| it == name.as_bytes()))
    }

    fn folders() -> (tempfile::TempDir, [std::path::PathBuf; 3]) {
        let root = tempfile::tempdir().unwrap();
        let paths = ["old", "new.moving", "new"].map(|name| root.path().join(name));
        (root, paths)
    }

    #[test]
    fn the_data_moves_once_and_the_program_stays() {
        let (root, [old, _, new]) = folders();
        let program = ["Conclave.exe", "uninstall.exe", "licences/LICENSE.txt"];
        move_out(&old, &new).unwrap();
        write(&old, &program);
        move_out(&old, &new).unwrap();
        assert!(!new.exists());

        write(&old, &DATA);
        std::thread::scope(|scope| {
            (0..4).for_each(|_| _ = scope.spawn(|| move_out(&old, &new).unwrap()))
        });
        assert!(holds(&new, &DATA) && holds(&old, &program));
        assert_eq!([&old, root.path()].map(|at| fs::read_dir(at).unwrap().count()), [3, 2]);

        fs::write(old.join(DATABASE), "begun by the first release, run again").unwrap();
        move_out(&old, &new).unwrap();
        assert!(holds(&new, &DATA) && old.join(DATABASE).exists());
    }

    #[test]
    fn a_move_that_was_cut_short_is_finished() {
        for moved in 1..=DATA.len() {
            let (_root, [old, under_way, new]) = folders();
            write(&under_way, &DATA[..moved]);
            write(&old, &DATA[moved..]);
            move_out(&old, &new).unwrap();
            assert!(holds(&new, &DATA) && !under_way.exists());
        }
    }

    #[test]
    fn nothing_is_written_over() {
        let (_root, [old, under_way, new]) = folders();
        write(&under_way, &[DATABASE]);
        write(&old, &DATA[1..]);
        fs::write(old.join(DATABASE), "another").unwrap();
        assert!(move_out(&old, &new).unwrap_err().message.contains("is in the way"));
        assert!(holds(&under_way, &[DATABASE]) && holds(&old, &DATA[1..]) && !new.exists());
    }

    #[cfg(windows)]
    #[test]
    fn nothing_moves_while_the_database_is_open() {
        use std::os::windows::fs::OpenOptionsExt;
        /// As SQLite opens it: others may read and write, and not delete.
        const SHARED: u32 = 3;

        let (_root, [old, _, new]) = folders();
        write(&old, &DATA);
        let open = fs::File::options().read(true).share_mode(SHARED).open(old.join(DATABASE));
        assert!(move_out(&old, &new).unwrap_err().message.contains("Close any other"));
        assert!(holds(&old, &DATA));
        drop(open.unwrap());
        move_out(&old, &new).unwrap();
        assert!(holds(&new, &DATA));
    }
}
