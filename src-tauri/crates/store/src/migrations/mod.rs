//! Each format of the database, as a change to the one before. A released migration never changes, so
//! none uses the record's types.

mod typed_record;

use rusqlite_migration::M;

pub fn all() -> Vec<M<'static>> {
    vec![
        M::up(include_str!("1-sessions.sql")),
        M::up_with_hook(include_str!("2-typed-record.sql"), typed_record::rewrite_entries),
        M::up(include_str!("3-revisit.sql")),
    ]
}
