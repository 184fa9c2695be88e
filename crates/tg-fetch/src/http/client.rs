//! Requests: redirects, time limits, and trying again.

use std::io;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tg_core::FileError;
use tg_core::report::Reporter;
use ureq::http::{Method, Request, Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, ProxyProtocol};

use super::address::{Address, Mirror};
use crate::FetchError;

const USER_AGENT: &str = concat!("tg-fetch/", env!("CARGO_PKG_VERSION"), " (TerraGear scenery tools)");

/// The longest silence that is waited out. A whole download has no limit, since an extract may take hours.
const SILENCE: Duration = Duration::from_secs(30);

const MAX_REDIRECTS: usize = 5;

/// Tries in a row that may fail without bringing a new byte.
const MAX_TRIES: u32 = 6;

/// It doubles after each try.
const FIRST_WAIT: Duration = Duration::from_millis(500);

/// A service that asks for a longer wait than this is given up.
const MAX_WAIT: Duration = Duration::from_secs(300);

/// Why one try failed.
pub(super) enum Setback {
    /// Another try may succeed, after the wait that the service asked for, if any.
    Transient(String, Option<Duration>),
    /// The transfer broke, but got further than any before it.
    Interrupted(String),
    Permanent(String),
    /// It already names its own file or address.
    Other(FetchError),
}

impl From<FileError> for Setback {
    fn from(error: FileError) -> Self {
        Self::Other(error.into())
    }
}

impl From<ureq::Error> for Setback {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{ConnectionFailed, HostNotFound, Io, Protocol, Timeout};
        match error {
            // This is how a refused certificate arrives.
            Io(cause) if cause.kind() == io::ErrorKind::InvalidData => Self::Permanent(cause.to_string()),
            Io(cause) => Self::Transient(cause.to_string(), None),
            Timeout(_) | HostNotFound | ConnectionFailed | Protocol(_) => Self::Transient(error.to_string(), None),
            _ => Self::Permanent(error.to_string()),
        }
    }
}

/// A reply, and the address that gave it after any redirects.
pub(super) struct Reply {
    pub(super) response: Response<Body>,
    pub(super) address: Address,
}

impl Reply {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.response.headers().get(name)?.to_str().ok()
    }

    pub(super) fn length(&self) -> Option<u64> {
        self.header("content-length")?.parse().ok()
    }

    /// The fault that an unwanted status stands for.
    pub(super) fn refusal(&self) -> Setback {
        let status = self.response.status();
        let cause = format!("the server answered {status}");
        if matches!(status.as_u16(), 408 | 429 | 500 | 502..=504) {
            Setback::Transient(cause, self.header("retry-after").and_then(retry_after))
        } else {
            Setback::Permanent(cause)
        }
    }
}

/// The header gives seconds or a date.
fn retry_after(text: &str) -> Option<Duration> {
    let until_date =
        || Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    text.parse().ok().map(Duration::from_secs).or_else(until_date)
}

/// It makes one request at a time, through the system's proxy if there is one.
pub(crate) struct Client<'a> {
    agent: Agent,
    mirror: Option<Mirror>,
    pub(super) reporter: &'a dyn Reporter,
}

impl<'a> Client<'a> {
    pub(crate) fn new(mirror: Option<Mirror>, reporter: &'a dyn Reporter) -> Self {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, which public data does not need")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls =
            TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .user_agent(USER_AGENT)
            .tls_config(tls.build())
            .http_status_as_error(false)
            // ureq would follow a redirect away from the mirror.
            .max_redirects(0)
            .timeout_resolve(Some(SILENCE))
            .timeout_connect(Some(SILENCE))
            .timeout_per_read(Some(SILENCE))
            .timeout_per_write(Some(SILENCE));
        Self { agent: config.build().into(), mirror, reporter }
    }

    /// The size of a file, if the service tells it.
    pub(crate) fn size(&self, address: &Address) -> Result<Option<u64>, FetchError> {
        self.retrying(address, || {
            let reply = self.send(&Method::HEAD, address, &[])?;
            match reply.response.status() {
                StatusCode::OK => Ok(reply.length()),
                StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_IMPLEMENTED => Ok(None),
                _ => Err(reply.refusal()),
            }
        })
    }

    /// A short text, such as a checksum.
    pub(super) fn text(&self, address: &Address) -> Result<String, FetchError> {
        self.retrying(address, || {
            let mut reply = self.send(&Method::GET, address, &[])?;
            match reply.response.status() {
                StatusCode::OK => Ok(reply.response.body_mut().read_to_string()?),
                _ => Err(reply.refusal()),
            }
        })
    }

    pub(super) fn send(
        &self,
        method: &Method,
        address: &Address,
        headers: &[(&str, String)],
    ) -> Result<Reply, Setback> {
        // ureq would pass it by in silence.
        let is_socks = |proxy: &Proxy| !matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
        if self.proxy_for(address).is_some_and(is_socks) {
            return Err(Setback::Permanent("a SOCKS proxy cannot be used; name an HTTP proxy in ALL_PROXY".into()));
        }
        let mut address = address.clone();
        for _ in 0..=MAX_REDIRECTS {
            self.reporter.debug(&format_args!("{method} {address}"));
            let request = Request::builder().method(method).uri(address.url(self.mirror.as_ref()));
            let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
            let reply = Reply { response: self.agent.run(request.body(()).map_err(ureq::Error::from)?)?, address };
            let Some(location) = reply.header("location").filter(|_| reply.response.status().is_redirection()) else {
                return Ok(reply);
            };
            let next = reply.address.follow(location, self.mirror.as_ref());
            address = next.map_err(|cause| Setback::Permanent(format!("the redirect to {cause}")))?;
        }
        Err(Setback::Permanent(format!("more than {MAX_REDIRECTS} redirects")))
    }

    fn proxy_for(&self, address: &Address) -> Option<&Proxy> {
        let url: Uri = address.url(self.mirror.as_ref()).parse().ok()?;
        self.agent.config().proxy().filter(|proxy| !proxy.is_no_proxy(&url))
    }

    /// Repeats `attempt` while its faults may pass.
    pub(super) fn retrying<T>(
        &self,
        address: &Address,
        mut attempt: impl FnMut() -> Result<T, Setback>,
    ) -> Result<T, FetchError> {
        let through = match (self.proxy_for(address), &self.mirror) {
            (Some(_), Some(_)) => " (through the proxy and the mirror)",
            (Some(_), None) => " (through the proxy)",
            (None, Some(_)) => " (through the mirror)",
            (None, None) => "",
        };
        let failure = |cause: String| FetchError::download(address, cause + through);
        let mut tries = 0;
        loop {
            let (cause, wait) = match attempt() {
                Ok(result) => return Ok(result),
                Err(Setback::Other(error)) => return Err(error),
                Err(Setback::Permanent(cause)) => return Err(failure(cause)),
                Err(Setback::Interrupted(cause)) => {
                    tries = 0;
                    (cause, Duration::ZERO)
                }
                Err(Setback::Transient(cause, asked)) => {
                    tries += 1;
                    if tries == MAX_TRIES {
                        return Err(failure(format!("{cause}, in the last of {MAX_TRIES} tries")));
                    }
                    (cause, asked.unwrap_or(FIRST_WAIT * (1 << (tries - 1))))
                }
            };
            let seconds = wait.as_secs_f64();
            if wait > MAX_WAIT {
                return Err(failure(format!("{cause}, and asks for a wait of {seconds:.0} s")));
            }
            self.reporter.warn(&format_args!("{address}: {cause}; trying again in {seconds:.1} s"));
            std::thread::sleep(wait);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(retry_after("120"), Some(Duration::from_secs(120)));
        assert_eq!(retry_after("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert!(retry_after("Fri, 31 Dec 9999 23:59:59 GMT").is_some_and(|wait| wait > MAX_WAIT));
        assert_eq!(retry_after("soon"), None);
    }
}
