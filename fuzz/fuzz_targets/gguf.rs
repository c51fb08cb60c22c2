//! A model file is refused, or its settings, chat template and vocabulary can be used. The input is
//! followed by zeros, which serve as its weights, so that a seed needs to hold only a header.

#![no_main]

use std::io::Write;

use conclave_engine::{Message, ModelFile, Role, gguf::Gguf};

const WEIGHT_BYTES: u64 = 1 << 18;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    drop(Gguf::open(file.path()));
    file.as_file().set_len(bytes.len() as u64 + WEIGHT_BYTES).unwrap();
    let Ok(model) = ModelFile::open(file.path()) else { return };
    assert!(model.shape().parameters > 0 && model.cache_bytes(model.context()) > 0);
    let question = Message { role: Role::User, content: "ab  é\n12 <|im_end|>".into() };
    if let Ok(pieces) = model.template.render(&[question], "a") {
        drop(model.tokenizer.encode_prompt(&pieces));
    }
});
