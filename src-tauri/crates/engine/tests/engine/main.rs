mod files;
mod generating;
mod tiny;
