//! A mock of the hub on loopback, with the one repository `a/b`.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

use sha2::{Digest, Sha256};

use crate::tiny::Files;

pub const TOKEN: &str = "hf_secret";

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    Status(u16),
    /// Closes every connection without an answer.
    Silence,
    /// Wants `TOKEN`.
    Gated,
    /// Closes a transfer of weights from their start at 60%.
    Cut,
    /// Goes silent there, without closing.
    Stall,
    /// The same as `Cut`, and every transfer is from the start, whatever was asked for.
    NoRanges,
    /// The same as `Cut`, and the rest is answered with a short page.
    Page,
    /// Wants `TOKEN`, and has its weights stored by the mock on this port.
    StoredAt(u16),
    FlippedByte,
    NoHash,
    /// Claims a size that no disk holds.
    Huge,
}

#[derive(Default)]
struct Log {
    paths: Vec<String>,
    transfers: Vec<usize>,
    had_token: bool,
}

pub struct Hub {
    pub url: String,
    log: Arc<Mutex<Log>>,
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Hub {
    pub fn new(files: Files, fault: Fault) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), log: Arc::default() };
        let log = hub.log.clone();
        std::thread::spawn(move || {
            let streams = listener.incoming().flatten();
            streams.map(|stream| serve(stream, &files, fault, &log)).collect::<Vec<_>>()
        });
        hub
    }

    /// Where each transfer of weights began.
    pub fn transfers(&self) -> Vec<usize> {
        self.log.lock().unwrap().transfers.clone()
    }

    pub fn had_token(&self) -> bool {
        self.log.lock().unwrap().had_token
    }

    /// Of every request.
    pub fn paths(&self) -> Vec<String> {
        self.log.lock().unwrap().paths.clone()
    }
}

/// Returns the connection if it is to stay open.
fn serve(
    mut stream: TcpStream,
    files: &Files,
    fault: Fault,
    log: &Mutex<Log>,
) -> Option<TcpStream> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    // As a proxy, it is given a whole address.
    let target = head.first()?.split(' ').nth(1)?.trim_start_matches("http://");
    let path = &target[target.find('/')?..];
    log.lock().unwrap().paths.push(path.into());
    let steps: Vec<_> = path.splitn(6, '/').collect();
    let (owner, name) = (steps[1], steps.get(5).copied().unwrap_or_default());
    let mut answer = |status: &str, body: &[u8]| {
        let length = body.len();
        write!(stream, "HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n")
            .ok()
    };
    let allowed = head.contains(&format!("authorization: Bearer {TOKEN}"));
    log.lock().unwrap().had_token |= allowed;
    let storage = match fault {
        Fault::StoredAt(port) => format!("http://127.0.0.1:{port}"),
        _ => String::new(),
    };
    let is_large = !name.ends_with(".json");
    let file = match (fault, files.get(name).filter(|_| steps.get(2) == Some(&"b"))) {
        (Fault::Silence, _) => return None,
        (Fault::Status(status), _) => Err(format!("{status} X")),
        (Fault::Gated | Fault::StoredAt(_), _) if !allowed => Err("401 X".into()),
        (_, None) => Err("404 X".into()),
        // The hub's way with a large file, here in a repository that has been renamed too.
        (_, Some(_)) if is_large && owner == "a" => {
            Err(format!("307 X\r\nlocation: {}", path.replacen("/a/", "/new/", 1)))
        }
        (_, Some(file)) if is_large && owner == "new" => Err(format!(
            "302 X\r\nlocation: {storage}/storage/b/blob/0/{name}\r\nx-xet-hash: 1f\r\nx-linked-size: {}\r\nx-linked-etag: \"{}\"",
            if fault == Fault::Huge { 1 << 60 } else { file.len() },
            if fault == Fault::NoHash { "none".into() } else { sha256(file) },
        )),
        // Its storage redirects too.
        (_, Some(_)) if steps[3..5] == ["blob", "0"] => {
            Err(format!("307 X\r\nlocation: {}", path.replacen("/0/", "/1/", 1)))
        }
        (_, Some(file)) => Ok(file),
    };
    let file = file.map_err(|status| answer(&status, &[])).ok()?;
    let range = |line: &String| line.strip_prefix("range: bytes=")?.split('-').next()?.parse().ok();
    let from = head.iter().find_map(range).filter(|_| fault != Fault::NoRanges).unwrap_or(0);
    if fault == Fault::Page && from > 0 {
        answer("200 X", b"Log in")?;
        return stream.write_all(b"Log in").ok().and(None);
    }
    let mut body = file[from..].to_vec();
    answer(if from > 0 { "206 X" } else { "200 X" }, &body)?;
    if !head[0].starts_with("GET") {
        return None;
    }
    if is_large {
        let transfers = &mut log.lock().unwrap().transfers;
        transfers.push(from);
        match fault {
            Fault::Cut | Fault::Page | Fault::Stall if from == 0 => {
                body.truncate(body.len() * 6 / 10)
            }
            Fault::NoRanges if transfers.len() == 1 => body.truncate(body.len() * 6 / 10),
            Fault::FlippedByte => body[5000] ^= 1,
            _ => {}
        }
    }
    stream.write_all(&body).ok()?;
    (fault == Fault::Stall).then_some(stream)
}
