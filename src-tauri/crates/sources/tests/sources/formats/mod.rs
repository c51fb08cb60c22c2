mod docx;
mod markup;
mod pdf;
mod samples;
