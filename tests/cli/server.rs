//! A web server on loopback, with which the tests play the CI services.

use crate::support::*;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    /// As it was sent, without the query.
    pub path: String,
    pub query: HashMap<String, String>,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
    /// How often this path and query were asked for before.
    pub repeats: usize,
}

#[derive(Clone, Default)]
pub struct Response {
    status: u16,
    headers: String,
    body: Vec<u8>,
    missing_bytes: usize,
}

pub fn status(status: u16) -> Response {
    Response { status, ..Response::default() }
}

pub fn ok(body: impl AsRef<[u8]>) -> Response {
    status(200).with_body(body)
}

pub fn json_of(value: Value) -> Response {
    ok(value.to_string()).with("Content-Type", "application/json")
}

pub fn redirect(location: &str) -> Response {
    status(302).with("Location", location)
}

pub fn hang_up() -> Response {
    Response::default()
}

impl Response {
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    pub fn with_body(self, body: impl AsRef<[u8]>) -> Self {
        Self { body: body.as_ref().to_vec(), ..self }
    }

    pub fn cut_off(self) -> Self {
        Self { missing_bytes: 1, ..self }
    }
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn parameter(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    /// The page of a list that it asks for, as GitHub and GitLab cut it. `wrap` makes the answer from its records.
    pub fn page(&self, site: &str, records: &[Value], wrap: impl Fn(&[Value]) -> Value) -> Response {
        let size = self.parameter("per_page").parse().unwrap_or(20).min(100);
        let page: usize = self.parameter("page").parse().unwrap_or(1);
        let response = json_of(wrap(records.chunks(size).nth(page - 1).unwrap_or_default()));
        if page * size >= records.len() {
            return response;
        }
        let next = (page + 1).to_string();
        let link = format!("<{site}{}?per_page={size}&page={next}>; rel=\"next\"", self.path);
        response.with("Link", &link).with("X-Next-Page", &next)
    }
}

pub struct Server {
    /// `http://127.0.0.1:PORT`
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

pub trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Response + Send + 'static) -> Self {
        Self::listen("http", |stream| Box::new(stream), answer)
    }

    /// Its certificate is from an authority of its own, which is written to `ca.pem` in the folder.
    #[cfg(feature = "https")]
    pub fn start_tls(folder: &Folder, answer: impl Fn(&Request) -> Response + Send + 'static) -> Self {
        use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
        let (is_made, output) = folder.shell(
            "new() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \"$@\"; }
            new -subj /CN=authority -keyout ca.key -out ca.pem
            new -subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
                -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1",
        );
        assert!(is_made, "{output}");
        let certificate = CertificateDer::from_pem_file(folder.path("server.pem")).unwrap();
        let key = PrivateKeyDer::from_pem_file(folder.path("server.key")).unwrap();
        #[expect(deprecated, reason = "it takes ring, as the product does")]
        let builder = rustls::ServerConfig::builder();
        let config = builder.with_no_client_auth().with_single_cert(vec![certificate], key);
        let config = Arc::new(config.unwrap());
        let secure = move |stream| -> Box<dyn Stream> {
            Box::new(rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream))
        };
        Self::listen("https", secure, answer)
    }

    fn listen(
        scheme: &str,
        wrap: impl Fn(TcpStream) -> Box<dyn Stream> + Send + 'static,
        answer: impl Fn(&Request) -> Response + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("{scheme}://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().map(wrap) {
                let Some(mut request) = read_request(&mut stream) else { continue };
                let mut requests = requests.lock().unwrap();
                request.repeats =
                    requests.iter().filter(|old| old.path == request.path && old.query == request.query).count();
                let Response { status, headers, body, missing_bytes } = answer(&request);
                requests.push(request);
                let length = body.len() + missing_bytes;
                let head =
                    format!("HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n");
                if status != 0 {
                    // A client that has gone fails its own test.
                    let _ = stream.write_all(&[head.as_bytes(), &body].concat()).and_then(|()| stream.flush());
                }
            }
        });
        server
    }

    pub fn host(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// It was asked something, and never with credentials.
    #[track_caller]
    pub fn assert_got_no_token(&self) {
        let requests = self.requests();
        assert!(
            !requests.is_empty() && requests.iter().all(|request| request.header("authorization").is_empty()),
            "{requests:#?}"
        );
    }
}

fn read_request(stream: impl Read) -> Option<Request> {
    let mut stream = BufReader::new(stream);
    let lines: Vec<String> =
        stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let (method, rest) = lines.first()?.split_once(' ')?;
    let target = rest.split(' ').next()?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let pair =
        |(name, value): (&str, &str)| (name.to_owned(), percent_decode_str(value).decode_utf8_lossy().into_owned());
    let header = |(name, value): (&str, &str)| (name.to_ascii_lowercase(), value.to_owned());
    let mut request = Request {
        method: method.to_owned(),
        path: path.to_owned(),
        query: query.split('&').filter_map(|part| part.split_once('=')).map(pair).collect(),
        headers: lines.iter().filter_map(|line| line.split_once(": ")).map(header).collect(),
        ..Request::default()
    };
    stream.take(request.header("content-length").parse().unwrap_or(0)).read_to_string(&mut request.body).ok()?;
    Some(request)
}

/// The builder and the first finding's message of each report.
#[track_caller]
pub fn diagnoses(ran: &Ran) -> Vec<String> {
    let words = |report: &Value| {
        let message = report["findings"][0]["message"].as_str().or(report["verdict"].as_str());
        format!("{}: {}", report["build"]["builder"].as_str().unwrap_or("-"), message.unwrap())
    };
    items(&ran.json()["reports"]).iter().map(words).collect()
}

/// The input and the reason of all that was not read.
#[track_caller]
pub fn unread(ran: &Ran) -> Vec<String> {
    let json = ran.json();
    let words = |entry: &Value| format!("{}: {}", entry["input"].as_str().unwrap(), entry["reason"].as_str().unwrap());
    json["unread"].as_array().into_iter().flatten().map(words).collect()
}

/// The record with some of its fields replaced.
pub fn changed(mut record: Value, fields: Value) -> Value {
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

pub const CART_DIFF: &str = "@@ -3 +3 @@\n-int n = 1;\n+int n = total;\n";
