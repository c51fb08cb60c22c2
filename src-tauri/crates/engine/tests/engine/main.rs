mod architectures;
mod files;
mod generating;
mod ollama;
mod references;
mod templates;
mod tiny;
mod tokens;
