//! A mirror on loopback, which can be told to misbehave.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use md5::{Digest, Md5};

/// What happens to one request in place of the right reply.
#[derive(Clone)]
pub(super) enum Mishap {
    /// This status, with this Retry-After.
    Status(u16, &'static str),
    Redirect(String),
    /// The connection closes after this many bytes of the body.
    Cut(usize),
    /// It stays open and silent after them.
    Stall(usize),
    /// The last byte is wrong.
    Garble,
    /// The file gets this content first.
    Replace(Vec<u8>),
}

#[derive(Clone, Debug)]
pub(super) struct Asked {
    /// `HOST/PATH`.
    pub(super) path: String,
    /// By their names in lower case.
    pub(super) headers: HashMap<String, String>,
}

#[derive(Default)]
struct State {
    files: HashMap<String, Vec<u8>>,
    redirects: HashMap<String, String>,
    mishaps: HashMap<String, VecDeque<Mishap>>,
    asked: Vec<Asked>,
}

pub(super) struct Server {
    pub(super) url: String,
    state: Arc<Mutex<State>>,
}

pub(super) fn md5(bytes: &[u8]) -> String {
    format!("{:x}", Md5::digest(bytes))
}

impl Server {
    pub(super) fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, state) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<State>>::default());
        let shared = state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = shared.clone();
                std::thread::spawn(move || serve(stream, &state));
            }
        });
        Self { url, state }
    }

    pub(super) fn put(&self, path: &str, body: impl Into<Vec<u8>>) {
        self.state.lock().unwrap().files.insert(path.into(), body.into());
    }

    pub(super) fn remove(&self, path: &str) {
        self.state.lock().unwrap().files.remove(path).unwrap();
    }

    pub(super) fn redirect(&self, path: &str, location: &str) {
        self.state.lock().unwrap().redirects.insert(path.into(), location.into());
    }

    /// The next requests for `path` meet these.
    pub(super) fn plan(&self, path: &str, mishaps: impl IntoIterator<Item = Mishap>) {
        self.state.lock().unwrap().mishaps.insert(path.into(), mishaps.into_iter().collect());
    }

    pub(super) fn paths(&self) -> Vec<String> {
        self.state.lock().unwrap().files.keys().cloned().collect()
    }

    /// The requests since the last call.
    pub(super) fn take_requests(&self) -> Vec<Asked> {
        std::mem::take(&mut self.state.lock().unwrap().asked)
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut lines = BufReader::new(stream.try_clone()?).lines().map_while(Result::ok);
    let mut first = lines.next().unwrap_or_default();
    if first.starts_with("CONNECT") {
        // As a proxy, it is its own far end.
        lines.find(String::is_empty);
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        first = lines.next().unwrap_or_default();
    }
    let Some(path) = first.split(' ').nth(1).map(|target| target[1..].to_owned()) else { return Ok(()) };
    let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<String, String> = lines.by_ref().map_while(header).collect();

    let (mishap, file) = {
        let mut state = state.lock().unwrap();
        state.asked.push(Asked { path: path.clone(), headers: headers.clone() });
        let mishap = state.mishaps.get_mut(&path).and_then(VecDeque::pop_front);
        if let Some(Mishap::Replace(body)) = &mishap {
            state.files.insert(path.clone(), body.clone());
        }
        (mishap.or_else(|| state.redirects.get(&path).cloned().map(Mishap::Redirect)), state.files.get(&path).cloned())
    };
    let (status, extra, mut body) = match (&mishap, file) {
        (Some(Mishap::Status(status, wait)), _) => (*status, format!("Retry-After: {wait}\r\n"), Vec::new()),
        (Some(Mishap::Redirect(location)), _) => (302, format!("Location: {location}\r\n"), Vec::new()),
        // So that a dry run on the real lists needs no files.
        (_, None) if first.starts_with("HEAD") => (200, String::new(), vec![0; 1000]),
        (_, None) => (404, String::new(), Vec::new()),
        (_, Some(file)) => reply(file, &headers),
    };
    write!(stream, "HTTP/1.1 {status} -\r\n{extra}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    match mishap {
        _ if first.starts_with("HEAD") => body.clear(),
        Some(Mishap::Cut(length) | Mishap::Stall(length)) => body.truncate(length),
        Some(Mishap::Garble) => *body.last_mut().unwrap() ^= 1,
        _ => {}
    }
    stream.write_all(&body)?;
    if matches!(mishap, Some(Mishap::Stall(_))) {
        lines.next();
    }
    Ok(())
}

fn reply(file: Vec<u8>, headers: &HashMap<String, String>) -> (u16, String, Vec<u8>) {
    let etag = format!("\"{}\"", md5(&file));
    let tagged = format!("ETag: {etag}\r\n");
    match headers.get("range").map(|range| range["bytes=".len()..range.len() - 1].parse::<usize>().unwrap()) {
        Some(first) if first >= file.len() => (416, tagged, Vec::new()),
        Some(first) => (
            206,
            format!("{tagged}Content-Range: bytes {first}-{}/{}\r\n", file.len() - 1, file.len()),
            file[first..].into(),
        ),
        None if headers.get("if-none-match") == Some(&etag) => (304, tagged, Vec::new()),
        None => (200, tagged, file),
    }
}
