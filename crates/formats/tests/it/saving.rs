//! Files are replaced whole or not at all.

use std::fs;
use std::path::Path;

use lidka_formats::{Format, Loader, save};
use tempfile::tempdir;

use crate::support::{GLIDER_RLE, assert_says, document};

#[test]
fn the_extension_picks_the_format_and_compression() {
    let folder = tempdir().unwrap();
    let glider = document(GLIDER_RLE);
    for (name, start) in [
        ("a.rle", &b"x = 3"[..]),
        ("a.MC", b"[M2]"),
        ("a.cells", b".O"),
        ("a.lif", b"#Life 1.06"),
        ("a.life", b"#Life 1.05"),
        ("a.b.mc.GZ", b"\x1f\x8b"),
    ] {
        let path = folder.path().join(name);
        save(&glider, &path).unwrap();
        assert!(fs::read(&path).unwrap().starts_with(start), "{name}");
        assert_eq!(Loader::default().open(&path).as_ref(), Ok(&glider));
    }
    assert_says(
        Format::from_path(Path::new("a.txt")),
        "a.txt: no format has the extension \"txt\"",
    );
    assert_says(Format::from_path(Path::new("a.gz")), "use rle, mc, cells");
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("kept.cells");
    fs::write(&path, "OOO").unwrap();
    assert_says(
        save(&document("x = 1, y = 1, rule = /2/3\nB!"), &path),
        "kept.cells: plaintext cannot",
    );

    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_says(save(&document(GLIDER_RLE), &path), "kept.cells: the file is read-only");

    assert_says(save(&document(GLIDER_RLE), &folder.path().join("absent/a.rle")), "a.rle: ");
    assert_eq!(fs::read_to_string(&path).unwrap(), "OOO");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_keeps_the_link() {
    let folder = tempdir().unwrap();
    let (file, link) = (folder.path().join("file.rle"), folder.path().join("link.rle"));
    fs::write(&file, "o!").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    save(&document(GLIDER_RLE), &link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(file).unwrap(), GLIDER_RLE);
}
