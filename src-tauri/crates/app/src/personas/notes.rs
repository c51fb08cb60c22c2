//! What personas remember of the user, which the user can read, edit and erase.

use conclave_record::{Failure, Note, NoteView, Result};
use conclave_text as text;

use super::Personas;

/// A seat consults this many of its latest notes.
const CONSULTED: usize = 3;
const MOST_NOTE_CHARS: usize = 500;

impl Personas<'_> {
    pub fn notes(&self, persona: &str) -> Result<Vec<NoteView>> {
        let persona = self.id_of(persona)?;
        self.data.stored(|store| store.notes(&persona))
    }

    pub(crate) fn notes_to_consult(&self, id: &str) -> Result<Vec<Note>> {
        let notes = self.data.stored(|store| store.notes(id))?;
        let older = notes.len().saturating_sub(CONSULTED);
        let latest = notes.into_iter().skip(older);
        Ok(latest.map(|note| Note { session: note.session, text: note.text }).collect())
    }

    pub fn edit_note(&self, id: u32, text: &str) -> Result<()> {
        let text = text::one_line(text);
        if !(1..=MOST_NOTE_CHARS).contains(&text.chars().count()) {
            return Err(Failure::bad_input(format!(
                "a note has from 1 to {MOST_NOTE_CHARS} characters"
            )));
        }
        self.change_note(id, Some(&text))
    }

    pub fn erase_note(&self, id: u32) -> Result<()> {
        self.change_note(id, None)
    }

    fn change_note(&self, id: u32, text: Option<&str>) -> Result<()> {
        let found = self.data.stored(|store| store.change_note(id, text))?;
        if found { Ok(()) } else { Err(Failure::bad_input(format!("there is no note {id}"))) }
    }
}
