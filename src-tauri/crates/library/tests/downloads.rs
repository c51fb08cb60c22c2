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

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Status(u16),
    /// Closes the first transfer of the weights at 60%.
    Cut,
    /// Goes silent there, without closing.
    Stall,
    FlippedByte,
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
    let name = head.first()?.split(' ').nth(1)?.rsplit('/').next()?;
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
    if name == "model.safetensors" {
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
        let (files, listener) = (checkpoint(), TcpListener::bind("127.0.0.1:0").unwrap());
        let weights = &files["model.safetensors"];
        let sha256 = Sha256::digest(weights).iter().map(|byte| format!("{byte:02x}")).collect();
        let source = Source {
            repository: "a/b".into(),
            revision: "main".into(),
            bytes: weights.len() as u64,
            sha256,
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

    fn installed(&self) -> bool {
        self.library().path(&self.entry).exists()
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
            stop.request()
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
    let statuses =
        [401, 403, 404, 429].map(|status| (Fault::Status(status), format!("({status})")));
    for (fault, expected) in statuses.into_iter().chain([(Fault::FlippedByte, "SHA-256".into())]) {
        let hub = Hub::new(fault);
        let message = hub.get().unwrap_err().to_string();
        assert!(message.contains(&expected) && !hub.installed(), "{message}");
    }
}

#[test]
fn free_space_is_checked_first() {
    let mut hub = Hub::new(Fault::None);
    hub.entry.source.bytes = 1 << 60;
    assert!(matches!(hub.get(), Err(Error::NoSpace { .. })));
}
