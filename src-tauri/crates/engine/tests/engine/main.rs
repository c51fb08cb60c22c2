mod architectures;
mod files;
mod generating;
mod references;
mod templates;
mod tiny;
mod tokens;
