//! What the user can change for the rest of a session, without changing its log.

use std::collections::BTreeMap;

use conclave_models::{Watch, check_context};
use conclave_record::{Header, Result, Session, Settings, server_of};
use serde::Deserialize;
use ts_rs::TS;

use super::{Sessions, check_runnable, is_stranded};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Changes {
    pub context: Option<u32>,
    pub model: Option<String>,
    /// Each seat's own.
    pub seat_models: Option<BTreeMap<String, String>>,
    /// Whether the personas' notes may go to the seats' servers.
    pub share_memory: Option<bool>,
}

/// Allows notes to go to the servers that the seats are on now, and to no later one.
pub fn share_memory(settings: &mut Settings, header: &Header) {
    let models = header.seats.iter().map(|seat| settings.model_for(&seat.id, &seat.model));
    settings.notes_go_to = models.filter_map(server_of).collect();
}

impl Sessions<'_> {
    pub fn change(&self, id: &str, changes: &Changes, watch: Watch) -> Result<()> {
        let id = self.find(id)?.id;
        let _not_running = self.data.home.lock_session(&id)?;
        let session = self.find(&id)?;
        // Before any model is fetched for it.
        if is_stranded(&session) {
            check_runnable(&session)?;
        }
        self.save_settings(&id, &self.changed(&session, changes, watch)?)
    }

    pub(crate) fn save_settings(&self, id: &str, settings: &Settings) -> Result<()> {
        self.data.store(|store| store.set_settings(id, settings))
    }

    pub(super) fn changed(
        &self,
        session: &Session,
        changes: &Changes,
        watch: Watch,
    ) -> Result<Settings> {
        check_context(changes.context)?;
        let (mut settings, header) = (session.settings.clone(), &session.header);
        settings.context = changes.context.or(settings.context);
        settings.thinking |= self.data.thinking == Some(true);
        if let Some(model) = &changes.model {
            settings.model = Some(self.models.usable(model, watch)?);
            settings.seat_models.clear();
        }
        for (name, model) in changes.seat_models.iter().flatten() {
            let seat = &header.seats[header.seat_named(name)?];
            settings.seat_models.insert(seat.id.clone(), self.models.usable(model, watch)?);
        }
        if changes.share_memory == Some(true) {
            share_memory(&mut settings, header);
        }
        Ok(settings)
    }

    /// Refuses a session that would begin with a download.
    pub fn check_models_at_hand(&self, id: &str) -> Result<()> {
        self.models_of(id)?.iter().try_for_each(|model| self.models.check_at_hand(model))
    }

    fn models_of(&self, id: &str) -> Result<Vec<String>> {
        let Session { header, settings, .. } = self.find(id)?;
        let seats = header.seats.iter().map(|seat| settings.model_for(&seat.id, &seat.model));
        Ok(seats.chain([settings.model_for("", &header.moderator_model)]).map(Into::into).collect())
    }

    /// The URLs of the servers on which a session would go on.
    pub fn servers_of(&self, id: &str) -> Result<Vec<String>> {
        Ok(self.models_of(id)?.iter().filter_map(|model| server_of(model)).collect())
    }
}
