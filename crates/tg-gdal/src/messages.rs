//! What GDAL says. It often reports damage only here, and then carries on as if the data had ended.

#![allow(unsafe_code, reason = "the gdal crate has only a handler for the whole process")]

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use gdal::errors::GdalError;
use gdal_sys::{CPLErr, CPLErrorNum};
use tg_core::text;

/// GEOS raises these for a shape that it finds invalid, which is no damage to the source.
const SHAPE_COMPLAINTS: [&str; 2] = ["IllegalArgumentException", "TopologyException"];

const MAX_KEPT_WARNINGS: usize = 100;

thread_local! {
    static FAILURE: RefCell<Option<String>> = const { RefCell::new(None) };
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Why a call of GDAL failed, or could not be made.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[cfg(deferred_gdal)]
    #[error("GDAL is needed for it, and cannot be loaded: {0}")]
    NotLoaded(String),
    #[error("the path is not UTF-8, as GDAL needs it to be; rename the file or its folder")]
    NotUtf8,
    /// GDAL's own words.
    #[error("{0}")]
    Reported(String),
    #[error("GDAL gives no reason")]
    NoReason,
}

/// While it lives, what GDAL says on this thread is kept instead of printed.
pub(crate) struct Messages(PhantomData<*const ()>);

impl Messages {
    /// Comes before any other call of GDAL, and fails if GDAL cannot be loaded.
    pub(crate) fn listen() -> Result<Self, Failure> {
        #[cfg(deferred_gdal)]
        crate::library::load().map_err(|error| Failure::NotLoaded(error.to_string()))?;
        FAILURE.take();
        WARNINGS.take();
        // SAFETY: `keep` has the handler's signature. The stack is the thread's own, and `Self` cannot leave the thread.
        unsafe {
            gdal_sys::CPLPushErrorHandlerEx(Some(keep), std::ptr::null_mut());
            gdal_sys::CPLSetCurrentErrorHandlerCatchDebug(0);
        }
        Ok(Self(PhantomData))
    }

    /// The first failure since the last call, as an error.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        FAILURE.take().map_or(Ok(()), |message| Err(Failure::Reported(message)))
    }

    /// The result of a call, which has also failed if GDAL logged a failure.
    pub(crate) fn checked<T>(&self, result: Result<T, GdalError>) -> Result<T, Failure> {
        self.check()?;
        result.map_err(|error| match error {
            GdalError::NullPointer { msg, .. } | GdalError::CplError { msg, .. } if !msg.is_empty() => {
                Failure::Reported(one_line(&msg))
            }
            GdalError::NullPointer { .. } | GdalError::OgrError { .. } => Failure::NoReason,
            other => Failure::Reported(other.to_string()),
        })
    }

    /// The warnings since the last call.
    pub(crate) fn take_warnings(&self) -> Vec<String> {
        WARNINGS.take()
    }
}

impl Drop for Messages {
    fn drop(&mut self) {
        // SAFETY: pops the handler that `listen` pushed on this thread.
        unsafe { gdal_sys::CPLPopErrorHandler() }
    }
}

unsafe extern "C" fn keep(class: CPLErr::Type, _: CPLErrorNum, message: *const c_char) {
    // SAFETY: GDAL passes a terminated string that outlives the call.
    let message = one_line(&text::decode(unsafe { CStr::from_ptr(message) }.to_bytes()));
    if class >= CPLErr::CE_Failure && !SHAPE_COMPLAINTS.iter().any(|start| message.starts_with(start)) {
        FAILURE.with_borrow_mut(|first| _ = first.get_or_insert(message));
    } else {
        WARNINGS.with_borrow_mut(|kept| kept.extend((kept.len() < MAX_KEPT_WARNINGS).then_some(message)));
    }
}

fn one_line(message: &str) -> String {
    message.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
