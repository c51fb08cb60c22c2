//! The built-in roles of a design debate.

use conclave_personas::Persona;
use conclave_record::{Failure, Result};

use super::{PersonaView, Personas, view};

const ROLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/roles.rs"));

fn built_in(role: &str) -> Option<Persona> {
    let (id, source) = ROLES.iter().find(|known| known.0.eq_ignore_ascii_case(role))?;
    Some(Persona::parse(id, source).expect("the built-in roles parse"))
}

impl Personas<'_> {
    pub fn roles(&self) -> Vec<PersonaView> {
        let roles = ROLES.iter().filter_map(|role| built_in(role.0));
        roles.map(|role| PersonaView { built_in: true, ..view(&role.id, role.profile) }).collect()
    }

    /// Any persona can be a role, and the user's own wins over a built-in role of the same name.
    pub(crate) fn role(&self, role: &str) -> Result<Persona> {
        match self.id_of(role) {
            Ok(id) => self.read(&id),
            Err(_) => built_in(role).ok_or_else(|| {
                let roles: Vec<_> = ROLES.iter().map(|known| known.0).collect();
                Failure::bad_input(format!(
                    "{}, or any persona",
                    Failure::unknown("role", role, roles)
                ))
            }),
        }
    }
}
