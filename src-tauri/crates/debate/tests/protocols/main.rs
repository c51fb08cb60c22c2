mod entry;
mod faults;
mod formats;
mod moderator;
mod table;
