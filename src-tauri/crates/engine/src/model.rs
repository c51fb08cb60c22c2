//! A model file, checked; and a model, loaded.

use std::{path::Path, sync::Arc};

use conclave_kernels::{Memory, PAGE_TOKENS};

use crate::{
    ChatTemplate, DeviceKind, Error, Processor, Result, Shape, Stop, Tokenizer,
    cache::{Cache, Room},
    constraint::Constraints,
    decoder::{Batch, Decoder, LOGIT_ROWS, Layout},
    gguf::Gguf,
    spec::Spec,
};

/// A file that this engine can run. Opening one reads no weights.
pub struct ModelFile {
    pub(crate) gguf: Gguf,
    pub(crate) spec: Spec,
    shape: Shape,
    pub tokenizer: Arc<Tokenizer>,
    pub template: ChatTemplate,
}

impl ModelFile {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(Gguf::open(path)?)
    }

    pub fn of(gguf: Gguf) -> Result<Self> {
        let spec = Spec::read(&gguf)?;
        let shape = Shape::of(&gguf, &spec, &Layout::of(&gguf, &spec)?);
        let template = ChatTemplate::read(&gguf)?;
        template.try_out()?;
        // Last, since it is by far the most work.
        let tokenizer = Arc::new(Tokenizer::read(&gguf)?);
        Ok(Self { gguf, spec, shape, tokenizer, template })
    }

    /// The memory that its weights take.
    pub fn bytes(&self) -> u64 {
        self.shape.bytes
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The longest sequence that the model can be run on.
    pub fn context(&self) -> usize {
        self.spec.context
    }

    /// The memory that the cache needs for a sequence of `tokens`.
    pub fn cache_bytes(&self, tokens: usize) -> u64 {
        self.shape.cache_bytes(tokens)
    }
}

pub struct Engine {
    pub(crate) tokenizer: Arc<Tokenizer>,
    pub(crate) decoder: Decoder,
    /// Where it does run.
    pub(crate) processor: Processor,
    /// Why that is not where it was meant to. It completes the sentence "the model X …".
    pub fell_back: Option<String>,
    pub(crate) file_bytes: u64,
    /// What it was given of a device that shares the computer's memory.
    pub(crate) shared_bytes: Option<u64>,
    pub(crate) cache: Cache,
    pub(crate) budget: Room,
    /// Prepared when a reply is first constrained.
    pub(crate) constraints: Option<Constraints>,
}

impl Engine {
    /// Loads a model on the CPU. `progress` is told how many of the file's bytes have been read.
    pub fn load(
        file: &ModelFile,
        threads: usize,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Self> {
        Processor::cpu(threads).load(file, PAGE_TOKENS, stop, progress)
    }

    pub fn device(&self) -> DeviceKind {
        self.processor.kind()
    }

    pub fn cache_bytes(&self) -> u64 {
        (self.cache.room(&[]).all * self.decoder.spec.memory.page_bytes) as u64
    }

    /// What its weights and cache count for in the computer's memory.
    pub fn held_bytes(&self) -> u64 {
        self.shared_bytes.unwrap_or_else(|| self.file_bytes + self.cache_bytes())
    }

    /// The part of that which it holds however little it remembers.
    pub fn set_aside_bytes(&self) -> u64 {
        self.shared_bytes.unwrap_or(self.file_bytes)
    }

    /// Bounds the cache from now on. A single request that needs more still runs.
    pub fn set_cache_budget(&mut self, bytes: u64) {
        let pages = bytes / self.decoder.spec.memory.page_bytes as u64;
        self.budget.all = pages as usize;
        self.cache.shrink_to(self.budget, &[]);
    }

    /// Passes `each` the logits after every one of `ids`.
    pub fn logits(&mut self, ids: &[u32], stop: &Stop, each: &mut dyn FnMut(&[f32])) -> Result<()> {
        self.check_ids(ids, 0)?;
        let (mut batch, mut memory) = (Batch::default(), [Memory::default()]);
        for (index, chunk) in ids.chunks(LOGIT_ROWS).enumerate() {
            batch.clear();
            batch.push(0, index * LOGIT_ROWS, chunk, chunk.len());
            self.decoder.forward(&batch, &mut memory, stop)?;
            (0..chunk.len()).try_for_each(|row| self.decoder.logits(row, |logits| each(logits)))?;
        }
        Ok(())
    }

    pub(crate) fn check_ids(&self, ids: &[u32], to_follow: usize) -> Result<()> {
        let Spec { vocabulary, context, .. } = self.decoder.spec;
        let length = ids.len() + to_follow;
        Err(Error::Input(match ids.iter().find(|&&id| id as usize >= vocabulary) {
            Some(id) => format!("token {id} is not among its {vocabulary}"),
            None if ids.is_empty() => "there are no tokens".into(),
            None if length > context => {
                format!("{length} tokens are more than its context of {context}")
            }
            None => return Ok(()),
        }))
    }
}
