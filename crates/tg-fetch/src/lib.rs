//! Open data for an area, and a project file that builds it. No other crate uses the network.
//!
//! [`Plan::new`] chooses the files, from the folder's lock file or from the services' lists. [`Plan::fetch`] brings them
//! into the cache, and only then changes the folder.
//!
//! ```no_run
//! use tg_fetch::{FetchOptions, Place, Plan};
//! # struct Quiet;
//! # impl tg_core::report::Reporter for Quiet {
//! #     fn warn(&self, _: &dyn std::fmt::Display) {}
//! #     fn fail(&self, _: &dyn std::fmt::Display) {}
//! # }
//!
//! let mut options = FetchOptions::default();
//! options.request.place = Some(Place::around("FPST", 50.0)?);
//! let summary = Plan::new("sao-tome".as_ref(), &options, &Quiet)?.fetch()?;
//! println!("{} files", summary.files);
//! # Ok::<(), tg_fetch::FetchError>(())
//! ```

mod area;
mod cache;
mod choose;
mod digest;
mod directory;
mod downloader;
mod error;
mod folder;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod http;
mod lock;
mod plan;
mod project;
mod request;
mod services;

pub use error::FetchError;
pub use http::Mirror;
pub use plan::{FetchOptions, Fetched, ListedFile, Plan};
pub use request::{Airports, Extracts, HeightSource, Place, Request};
