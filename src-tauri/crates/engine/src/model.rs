//! A model file, checked; and a model, loaded.

use std::{path::Path, sync::Arc};

use conclave_kernels::{Cpu, Isa, Memory, PAGE_TOKENS};

use crate::{
    ChatTemplate, Error, Result, Stop, Tokenizer,
    cache::Cache,
    constraint::Constraints,
    decoder::{Batch, Decoder, LOGIT_ROWS, Layout},
    gguf::Gguf,
    spec::Spec,
};

/// Names the vector instructions to use in place of the best, to compare them or to rule one out.
const KERNELS_VARIABLE: &str = "CONCLAVE_KERNELS";

/// A file that this engine can run. Opening one reads no weights.
pub struct ModelFile {
    gguf: Gguf,
    spec: Spec,
    pub tokenizer: Arc<Tokenizer>,
    pub template: ChatTemplate,
}

impl ModelFile {
    pub fn open(path: &Path) -> Result<Self> {
        let gguf = Gguf::open(path)?;
        let spec = Spec::read(&gguf)?;
        Layout::of(&gguf, &spec)?;
        let template = ChatTemplate::read(&gguf)?;
        template.try_out()?;
        // Last, since it is by far the most work.
        let tokenizer = Arc::new(Tokenizer::read(&gguf)?);
        Ok(Self { gguf, spec, tokenizer, template })
    }

    /// Also the memory that its weights take.
    pub fn bytes(&self) -> u64 {
        self.gguf.bytes()
    }

    pub fn shape(&self) -> crate::Shape {
        crate::Shape::of(&self.gguf, &self.spec)
    }

    /// The longest sequence that the model can be run on.
    pub fn context(&self) -> usize {
        self.spec.context
    }

    /// The memory that the cache needs for a sequence of `tokens`.
    pub fn cache_bytes(&self, tokens: usize) -> u64 {
        (tokens.div_ceil(PAGE_TOKENS) * self.spec.heads.page_bytes()) as u64
    }
}

pub struct Engine {
    pub(crate) tokenizer: Arc<Tokenizer>,
    pub(crate) decoder: Decoder,
    pub(crate) cache: Cache,
    pub(crate) budget_pages: usize,
    /// Prepared when a reply is first constrained.
    pub(crate) constraints: Option<Constraints>,
}

impl Engine {
    /// `progress` is told how many of the file's bytes have been read.
    pub fn load(
        file: &ModelFile,
        threads: usize,
        stop: &Stop,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Self> {
        let cpu = Cpu::new(chosen_isa()?, threads)
            .map_err(|cause| Error::Compute(format!("no threads: {cause}")))?;
        Ok(Self {
            tokenizer: file.tokenizer.clone(),
            decoder: Decoder::load(&file.gguf, file.spec.clone(), cpu, stop, progress)?,
            cache: Cache::default(),
            budget_pages: usize::MAX,
            constraints: None,
        })
    }

    pub fn threads(&self) -> usize {
        self.decoder.cpu.threads()
    }

    pub fn cache_bytes(&self) -> u64 {
        (self.cache.pages(&[]) * self.decoder.spec.heads.page_bytes()) as u64
    }

    /// Bounds the cache from now on. A single request that needs more still runs.
    pub fn set_cache_budget(&mut self, bytes: u64) {
        self.budget_pages = (bytes / self.decoder.spec.heads.page_bytes() as u64) as usize;
        self.cache.shrink_to(self.budget_pages, &[]);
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

fn chosen_isa() -> Result<Isa> {
    let available = Isa::available();
    let Ok(name) = std::env::var(KERNELS_VARIABLE) else { return Ok(available[0]) };
    available.iter().copied().find(|isa| isa.name() == name).ok_or_else(|| {
        let names: Vec<_> = available.iter().map(|isa| isa.name()).collect();
        Error::Input(format!(
            "{KERNELS_VARIABLE} is {name:?}, and this processor has {}",
            names.join(", ")
        ))
    })
}
