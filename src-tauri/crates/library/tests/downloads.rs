//! Getting a model from a mock hub on loopback.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

use candle_core::{DType, Device, Tensor};
use conclave_engine::Stop;
use conclave_library::*;
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const READY_MADE: &str = "Tiny-Q4_K_M.gguf";

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Status(u16),
    /// Closes the first transfer of the weights at 60%.
    Cut,
    /// Goes silent there, without closing.
    Stall,
    FlippedByte,
    NoHash,
}

struct Hub {
    home: TempDir,
    url: String,
    entry: Entry,
    /// Where each transfer of the weights began.
    transfers: Arc<Mutex<Vec<usize>>>,
}

fn checkpoint() -> HashMap<&'static str, Vec<u8>> {
    let matrices = [
        "self_attn.q_proj",
        "self_attn.k_proj",
        "self_attn.v_proj",
        "self_attn.o_proj",
        "mlp.gate_proj",
        "mlp.up_proj",
        "mlp.down_proj",
    ];
    let mut shapes = vec![("embed_tokens".to_owned(), vec![3, 256]), ("norm".into(), vec![256])];
    shapes.extend(matrices.map(|part| (format!("layers.0.{part}"), vec![256, 256])));
    shapes.extend(
        ["input_layernorm", "post_attention_layernorm"]
            .map(|part| (format!("layers.0.{part}"), vec![256])),
    );
    let tensor = |(name, shape): (String, Vec<usize>)| {
        (format!("model.{name}.weight"), Tensor::ones(shape, DType::BF16, &Device::Cpu).unwrap())
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    candle_core::safetensors::save(&shapes.into_iter().map(tensor).collect(), &file).unwrap();
    let config = json!({
        "hidden_size": 256, "intermediate_size": 256, "max_position_embeddings": 64, "num_attention_heads": 4,
        "num_key_value_heads": 4, "num_hidden_layers": 1, "rms_norm_eps": 1e-5, "rope_theta": 1e4, "bos_token_id": 0, "eos_token_id": 0,
    });
    let tokenizer = json!({"added_tokens": [{"id": 0, "special": true}], "model": {"vocab": {"<e>": 0, "a": 1, "aa": 2}, "merges": ["a a"]}});
    let chat = json!({"chat_template": "{% for m in messages %}{{ m.content }}<e>{% endfor %}"});
    let small =
        [("config.json", config), ("tokenizer.json", tokenizer), ("tokenizer_config.json", chat)];
    small
        .map(|(name, json)| (name, json.to_string().into_bytes()))
        .into_iter()
        .chain([("model.safetensors", std::fs::read(file).unwrap())])
        .collect()
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Returns the connection if it is to stay open.
fn serve(
    mut stream: TcpStream,
    files: &HashMap<&str, Vec<u8>>,
    fault: Fault,
    transfers: &Mutex<Vec<usize>>,
) -> Option<TcpStream> {
    let head: Vec<_> = BufReader::new(&stream)
        .lines()
        .map_while(std::io::Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let path = head.first()?.split(' ').nth(1)?;
    let name = path.rsplit('/').next()?;
    // The hub's way with a large file, here in a repository that has been renamed too.
    let redirect = match (name, fault) {
        (_, Fault::Status(_)) => None,
        (READY_MADE, _) if path.starts_with("/a/b/") => {
            Some(format!("307 X\r\nlocation: {}", path.replacen("/a/", "/new/", 1)))
        }
        (READY_MADE, _) if path.starts_with("/new/b/") => Some(format!(
            "302 X\r\nlocation: /storage/{name}\r\nx-linked-size: {}\r\nx-linked-etag: \"{}\"",
            files[name].len(),
            if fault == Fault::NoHash { "none".into() } else { sha256(&files[name]) },
        )),
        _ => None,
    };
    if let Some(redirect) = redirect {
        let end = "content-length: 0\r\nconnection: close\r\n\r\n";
        return write!(stream, "HTTP/1.1 {redirect}\r\n{end}").ok().and(None);
    }
    let from = head
        .iter()
        .find_map(|line| line.strip_prefix("range: bytes=")?.split('-').next()?.parse().ok())
        .unwrap_or(0);
    let (status, mut body) = match fault {
        Fault::Status(status) => (status, Vec::new()),
        _ => (if from > 0 { 206 } else { 200 }, files[name][from..].to_vec()),
    };
    write!(
        stream,
        "HTTP/1.1 {status} X\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
        body.len()
    )
    .ok()?;
    if !head[0].starts_with("GET") {
        return None;
    }
    if !name.ends_with(".json") {
        transfers.lock().unwrap().push(from);
        match fault {
            Fault::Cut | Fault::Stall if from == 0 => body.truncate(body.len() * 6 / 10),
            Fault::FlippedByte => body[5000] ^= 1,
            _ => {}
        }
    }
    stream.write_all(&body).ok()?;
    (fault == Fault::Stall).then_some(stream)
}

impl Hub {
    fn new(fault: Fault) -> Self {
        Self::serving(checkpoint(), "model.safetensors", fault)
    }

    /// Serves a GGUF file, of which the catalogue knows no hash and a size that is out of date.
    fn ready_made(model: &[u8], fault: Fault) -> Self {
        let mut hub = Self::serving([(READY_MADE, model.to_vec())].into(), READY_MADE, fault);
        (hub.entry.source.sha256, hub.entry.source.bytes) = (None, 1000);
        hub
    }

    fn serving(files: HashMap<&'static str, Vec<u8>>, file: &str, fault: Fault) -> Self {
        let (weights, listener) = (&files[file], TcpListener::bind("127.0.0.1:0").unwrap());
        let source = Source {
            repository: "a/b".into(),
            revision: "main".into(),
            file: file.into(),
            bytes: weights.len() as u64,
            sha256: Some(sha256(weights)),
        };
        let [name, title, description, license] = ["tiny"; 4].map(String::from);
        let entry =
            Entry { name, title, description, license, quantization: Quantization::Q4KM, source };
        let hub = Self {
            home: TempDir::new().unwrap(),
            url: format!("http://{}", listener.local_addr().unwrap()),
            entry,
            transfers: Arc::default(),
        };
        let transfers = hub.transfers.clone();
        std::thread::spawn(move || {
            listener
                .incoming()
                .flatten()
                .map(|stream| serve(stream, &files, fault, &transfers))
                .collect::<Vec<_>>()
        });
        hub
    }

    fn library(&self) -> Library {
        Library::new(self.home.path().into(), Some(self.url.clone()))
    }

    fn get(&self) -> Result<()> {
        self.library()
            .get(&self.entry, &mut Watcher { stop: &Stop::default(), progress: &mut |_, _, _| {} })
    }

    #[track_caller]
    fn assert_refused(&self, expected: &str) {
        let message = self.get().unwrap_err().to_string();
        assert!(message.contains(expected) && !self.installed(), "{message}");
    }

    fn installed(&self) -> bool {
        self.library().path(&self.entry).exists()
    }

    fn model(&self) -> Vec<u8> {
        self.get().unwrap();
        std::fs::read(self.library().path(&self.entry)).unwrap()
    }

    fn at_60(&self) -> usize {
        self.entry.source.bytes as usize * 6 / 10
    }
}

#[test]
fn two_who_want_one_model_share_one_download() {
    let hub = Hub::new(Fault::None);
    std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| hub.get().unwrap())).map(|thread| thread.join().unwrap())
    });
    assert_eq!(*hub.transfers.lock().unwrap(), [0]);
    assert!(hub.installed() && !hub.home.path().join("tiny.gguf.partial").exists());
}

#[test]
fn a_cut_download_resumes() {
    let hub = Hub::new(Fault::Cut);
    hub.get().unwrap();
    assert_eq!(*hub.transfers.lock().unwrap(), [0, hub.at_60()]);
}

#[test]
fn a_stalled_download_can_be_stopped_and_resumes_later() {
    let (hub, stop) = (Hub::new(Fault::Stall), Stop::default());
    let progress = &mut |_, done, _| {
        if done == hub.at_60() as u64 {
            stop.request();
        }
    };
    assert!(matches!(
        hub.library().get(&hub.entry, &mut Watcher { stop: &stop, progress }),
        Err(Error::Stopped)
    ));
    assert!(!hub.installed());
    hub.get().unwrap();
    assert_eq!(*hub.transfers.lock().unwrap(), [0, hub.at_60()]);
}

#[test]
fn each_fault_is_named_and_installs_nothing() {
    let model = Hub::new(Fault::None).model();
    let statuses =
        [401, 403, 404, 429].map(|status| (Fault::Status(status), format!("({status})")));
    for (fault, expected) in statuses.into_iter().chain([(Fault::FlippedByte, "SHA-256".into())]) {
        for hub in [Hub::new(fault), Hub::ready_made(&model, fault)] {
            hub.assert_refused(&expected);
        }
    }
    Hub::ready_made(&model, Fault::NoHash).assert_refused("gives no SHA-256");
    Hub::ready_made(b"<html>", Fault::None).assert_refused("is not a GGUF file");
}

#[test]
fn a_ready_made_file_is_resumed_and_installed_as_the_hub_has_it() {
    let model = Hub::new(Fault::None).model();
    let hub = Hub::ready_made(&model, Fault::Cut);
    assert!(hub.model() == model && !hub.home.path().join("tiny.gguf.partial").exists());
    assert_eq!(*hub.transfers.lock().unwrap(), [0, model.len() * 6 / 10]);
}

#[test]
fn the_catalogue_pins_every_checkpoint() {
    let sources = CATALOGUE.models.iter().map(|entry| &entry.source).chain([&CATALOGUE.embedder]);
    for source in sources.filter(|source| !source.file.ends_with(".gguf")) {
        assert!(source.sha256.is_some() && source.revision.len() == 40, "{source:?}");
    }
}

#[test]
fn free_space_is_checked_first() {
    let mut hub = Hub::new(Fault::None);
    hub.entry.source.bytes = 1 << 60;
    assert!(matches!(hub.get(), Err(Error::NoSpace { .. })));
}
