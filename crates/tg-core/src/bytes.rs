//! Reading little-endian values from files that may be damaged.

/// A position in a file's bytes. Every read is checked, and its fault names the offset.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    offset: usize,
}

/// What is wrong in a binary file, and where.
#[derive(Debug, thiserror::Error)]
#[error("at byte {offset}: {fault}")]
pub struct Malformed {
    offset: usize,
    fault: String,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, offset: 0 }
    }

    /// The bytes not yet read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// A fault at the current offset.
    #[cold]
    pub fn malformed(&self, fault: impl ToString) -> Malformed {
        Malformed { offset: self.offset, fault: fault.to_string() }
    }

    /// The next `length` bytes.
    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        let Some((taken, rest)) = self.rest.split_at_checked(length) else {
            return Err(
                self.malformed(format!("the data is cut short: {length} bytes are due, {} remain", self.rest.len()))
            );
        };
        (self.rest, self.offset) = (rest, self.offset + length);
        Ok(taken)
    }

    /// The next `N` bytes, for `from_le_bytes`.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    /// The next `u32`.
    #[inline]
    pub fn u32(&mut self) -> Result<u32, Malformed> {
        self.array().map(u32::from_le_bytes)
    }

    /// The next `f64`.
    #[inline]
    pub fn f64(&mut self) -> Result<f64, Malformed> {
        self.array().map(f64::from_le_bytes)
    }
}
