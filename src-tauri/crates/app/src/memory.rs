//! What personas remember of the user, which the user can read, edit and erase.

use conclave_debate::{Note, text};

use crate::{App, Failure, NoteView, Result};

/// A seat consults this many of its latest notes.
const CONSULTED: usize = 3;
const MOST_NOTE_CHARS: usize = 500;

impl App {
    pub fn notes(&self, persona: &str) -> Result<Vec<NoteView>> {
        let persona = self.persona_id(persona)?;
        let notes = self.stored(|store| store.notes(&persona))?.into_iter();
        Ok(notes
            .map(|note| NoteView {
                id: note.id,
                persona: persona.clone(),
                session: note.session,
                text: note.text,
            })
            .collect())
    }

    pub(crate) fn notes_to_consult(&self, id: &str) -> Result<Vec<Note>> {
        let notes = self.stored(|store| store.notes(id))?;
        let older = notes.len().saturating_sub(CONSULTED);
        Ok(notes
            .into_iter()
            .skip(older)
            .map(|note| Note { session: note.session, text: note.text })
            .collect())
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
        let found = self.stored(|store| store.change_note(id, text))?;
        if found { Ok(()) } else { Err(Failure::bad_input(format!("there is no note {id}"))) }
    }
}
