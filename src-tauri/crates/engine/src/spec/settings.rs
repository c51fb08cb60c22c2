//! A file's settings for its architecture. One that nobody asked about may change what the model
//! computes, so it is a reason to refuse the file.

use std::collections::BTreeSet;

use crate::{
    Error, Result,
    gguf::{Gguf, Value},
};

/// These describe a model and ask nothing of the decoder.
const DESCRIPTIVE: [&str; 3] =
    ["vocab_size", "rope.scaling.finetuned", "rope.scaling.original_context_length"];
/// Settings under this name say that the weights are stored transformed.
const TRANSFORMED: &str = "prism.";
const MOST_SIZE: i64 = 1 << 24;

pub struct Settings<'a> {
    gguf: &'a Gguf,
    architecture: &'a str,
    known: BTreeSet<String>,
}

impl<'a> Settings<'a> {
    pub fn new(gguf: &'a Gguf, architecture: &'a str) -> Self {
        let known = DESCRIPTIVE.map(|name| format!("{architecture}.{name}")).into();
        Self { gguf, architecture, known }
    }

    fn key(&mut self, name: &str) -> String {
        let key = format!("{}.{name}", self.architecture);
        self.known.insert(key.clone());
        key
    }

    /// Calls one of the file's getters.
    pub fn get<T>(
        &mut self,
        get: fn(&'a Gguf, &str) -> Result<Option<T>>,
        name: &str,
    ) -> Result<Option<T>> {
        get(self.gguf, &self.key(name))
    }

    pub fn size(&mut self, name: &str) -> Result<usize> {
        let key = self.key(name);
        match *self.gguf.need(Gguf::int, &key)? {
            size @ 1..=MOST_SIZE => Ok(size as usize),
            size => Err(Error::Damaged(format!("{key} is {size}"))),
        }
    }

    /// Files write zero for what they do not use.
    pub fn optional_size(&mut self, name: &str) -> Result<Option<usize>> {
        self.get(Gguf::int, name)?.filter(|&&size| size != 0).map(|_| self.size(name)).transpose()
    }

    /// A size or a flag for each layer, where the file may give one for all.
    pub fn each(&mut self, name: &str, layers: usize) -> Result<Option<Vec<usize>>> {
        let key = self.key(name);
        let Some(Value::Ints(all)) = self.gguf.metadata().get(&key) else {
            return Ok(self.optional_size(name)?.map(|size| vec![size; layers]));
        };
        if all.len() != layers || !all.iter().all(|size| (0..=MOST_SIZE).contains(size)) {
            return Err(Error::Damaged(format!("{key} is not a size for each layer")));
        }
        Ok(Some(all.iter().map(|&size| size as usize).collect()))
    }

    pub fn number(&mut self, name: &str) -> Result<f32> {
        self.optional_number(name)?
            .ok_or_else(|| Error::Damaged(format!("{} is missing", self.key(name))))
    }

    pub fn optional_number(&mut self, name: &str) -> Result<Option<f32>> {
        match self.get(Gguf::float, name)?.copied().filter(|&number| number != 0.0) {
            Some(number) if !(1e-30..1e30).contains(&number) => {
                Err(Error::Damaged(format!("{} is {number}", self.key(name))))
            }
            number => Ok(number),
        }
    }

    /// Lets the file have this setting, if it says what the decoder does anyway.
    pub fn allow(&mut self, name: &str, value: Value) {
        let key = format!("{}.{name}", self.architecture);
        if self.gguf.metadata().get(&key) == Some(&value) {
            self.known.insert(key);
        }
    }

    pub fn refuse_the_rest(self) -> Result<()> {
        let own = format!("{}.", self.architecture);
        let asks = |(key, value): &(&String, &Value)| {
            (key.starts_with(&own) || key.starts_with(TRANSFORMED))
                && !self.known.contains(*key)
                && !matches!(value, Value::Int(0) | Value::Float(0.0))
        };
        match self.gguf.metadata().iter().find(asks) {
            Some((key, _)) => Err(Error::Unsupported {
                found: format!("the setting {key:?}"),
                supported: "chat models of this architecture without that setting",
            }),
            None => Ok(()),
        }
    }
}
