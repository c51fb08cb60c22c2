mod design;
mod entry;
mod faults;
mod formats;
mod moderator;
mod review;
mod steering;
mod table;
