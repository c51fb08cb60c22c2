mod docx;
mod markup;
mod pdf;
mod samples;

/// Whatever the file holds, every place in a document that comes of it can be cited.
fn read_or_refuse(name: &str, content: impl AsRef<[u8]>) {
    if let Ok(document) = crate::read(name, content) {
        assert!(document.landmarks.is_sorted_by_key(|(at, _)| *at));
        assert!(document.landmarks.iter().all(|(at, _)| document.text.is_char_boundary(*at)));
    }
}
