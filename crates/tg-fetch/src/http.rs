//! Talking to the services: addresses, requests that are tried again, and downloads that resume.

mod address;
mod client;
mod download;

pub(crate) use address::Address;
pub use address::Mirror;
pub(crate) use client::Client;
pub(crate) use download::{Checksum, Download, Version};
