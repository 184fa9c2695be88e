//! The services' addresses, and where a mirror has them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ureq::http::Uri;

const SCHEME: &str = "https://";

/// `https://HOST/PATH`, as the service has it. A mirror never shows in one, so the cache and lock file suit any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address(String);

impl Address {
    /// An address that is made of our own constants and of numbers.
    pub(crate) fn new(host_and_path: &str) -> Self {
        Self(format!("{SCHEME}{host_and_path}"))
    }

    pub(crate) fn with_suffix(&self, suffix: &str) -> Self {
        Self(format!("{self}{suffix}"))
    }

    /// The last part of the path.
    pub(crate) fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The URL to ask.
    pub(super) fn url(&self, mirror: Option<&Mirror>) -> String {
        mirror.map_or_else(|| self.0.clone(), |mirror| format!("{}/{}", mirror.0, &self.0[SCHEME.len()..]))
    }

    /// Where a redirect leads. With a mirror, that is on the mirror too, whatever host the reply names.
    pub(super) fn follow(&self, location: &str, mirror: Option<&Mirror>) -> Result<Self, String> {
        let on_mirror = mirror.and_then(|mirror| mirror.address_of(&resolve(&self.url(Some(mirror)), location)));
        on_mirror.map_or_else(|| resolve(&self.0, location).try_into(), Ok)
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_sound = text.starts_with(SCHEME) && text.parse::<Uri>().is_ok() && !text.contains("/../");
        if is_sound { Ok(Self(text)) } else { Err(format!("{text:?} is not a plain https address")) }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A reference as seen from the URL `base`.
fn resolve(base: &str, reference: &str) -> String {
    if reference.starts_with("http://") || reference.starts_with(SCHEME) {
        return reference.to_owned();
    }
    if let Some(rest) = reference.strip_prefix("//") {
        return format!("{SCHEME}{rest}");
    }
    // The scheme, the gap between its slashes, and the host.
    const ORIGIN_PARTS: usize = 3;
    let mut parts: Vec<&str> = base.split('?').next().unwrap_or(base).split('/').collect();
    parts.truncate(if reference.starts_with('/') { ORIGIN_PARTS } else { ORIGIN_PARTS.max(parts.len() - 1) });
    for part in reference.trim_start_matches('/').split('/') {
        match part {
            "." => {}
            ".." => parts.truncate(ORIGIN_PARTS.max(parts.len() - 1)),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// A server that has `https://HOST/PATH` as `URL/HOST/PATH`. It parses from that URL.
#[derive(Clone, Debug)]
pub struct Mirror(String);

impl Mirror {
    fn address_of(&self, url: &str) -> Option<Address> {
        let rest = url.strip_prefix(&self.0)?.strip_prefix('/')?;
        rest.split_once('/').filter(|(host, _)| host.contains('.'))?;
        format!("{SCHEME}{rest}").try_into().ok()
    }
}

impl FromStr for Mirror {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_web = |uri: Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none();
        let url = text.parse().is_ok_and(is_web).then(|| Self(text.trim_end_matches('/').to_owned()));
        url.ok_or("write it as http://HOST[:PORT][/PATH], or the same with https")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_leads_to_the_same_address_with_or_without_a_mirror() {
        let (from, mirror) = (Address::new("a.example/x/y/latest"), "http://127.0.0.1:9/m/".parse().unwrap());
        for (location, right) in [
            ("dated", "a.example/x/y/dated"),
            ("../z/./dated?k=1", "a.example/x/z/dated?k=1"),
            ("/z/dated", "a.example/z/dated"),
            ("//b.example/dated", "b.example/dated"),
            ("https://b.example/dated", "b.example/dated"),
        ] {
            assert_eq!(from.follow(location, None), Ok(Address::new(right)));
            assert_eq!(from.follow(location, Some(&mirror)), Ok(Address::new(right)));
        }
        for location in ["/m/b.example/dated", "http://127.0.0.1:9/m/b.example/dated"] {
            assert_eq!(from.follow(location, Some(&mirror)), Ok(Address::new("b.example/dated")));
        }
        assert!(from.follow("http://b.example/dated", None).is_err());
    }
}
