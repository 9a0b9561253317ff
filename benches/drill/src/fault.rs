//! What went wrong, and where in the scene's text.

/// A mistake in a scene, or a refusal by the library.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// A byte offset into the scene's text.
    pub place: Option<usize>,
    pub cause: String,
}

pub type Result<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { place: None, cause: cause.into() }
    }

    pub fn at(place: usize, cause: impl Into<String>) -> Self {
        Self { place: Some(place), cause: cause.into() }
    }

    /// The fault as `file:line: cause`.
    pub fn describe(&self, file: &str, text: &str) -> String {
        match self.place {
            Some(place) => {
                let line = 1 + text.bytes().take(place).filter(|&byte| byte == b'\n').count();
                format!("{file}:{line}: {}", self.cause)
            }
            None => format!("{file}: {}", self.cause),
        }
    }
}

/// Blames a part of the scene for a fault that has no place yet.
pub trait Blame {
    fn blame(self, place: usize) -> Self;
}

impl<T> Blame for Result<T> {
    fn blame(self, place: usize) -> Self {
        self.map_err(|fault| Fault { place: fault.place.or(Some(place)), ..fault })
    }
}
