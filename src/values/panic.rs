//! A panic is our own bug. It ends as an exception that says what went wrong, and where in the source.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

/// Only the hook learns of the place, and rayon may carry a panic to another thread before it is caught. So each
/// waits here with its place.
static UNCAUGHT: Mutex<Vec<Panic>> = Mutex::new(Vec::new());

/// Of several at once, rayon passes on only one. The others must not pile up.
const MOST_UNCAUGHT: usize = 256;

/// It displays as the message alone.
pub struct Panic {
    message: String,
    place: Option<String>,
}

impl Panic {
    pub fn with_place(self) -> String {
        format!("{} (at {})", self.message, self.place.as_deref().unwrap_or("an unknown place"))
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// From here on, panics keep their place and print nothing.
pub fn record_panics() {
    std::panic::set_hook(Box::new(|info| {
        let place = info.location().map(|place| format!("{}:{}", from_crate_on(place.file()), place.line()));
        let mut uncaught = UNCAUGHT.lock().unwrap_or_else(PoisonError::into_inner);
        uncaught.truncate(MOST_UNCAUGHT);
        uncaught.insert(0, Panic { message: message_of(info.payload()), place });
    }));
}

pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = message_of(&*payload);
        let mut uncaught = UNCAUGHT.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = uncaught.iter().position(|panic| panic.message == message);
        latest.map_or(Panic { message, place: None }, |latest| uncaught.remove(latest))
    })
}

fn message_of(payload: &dyn Any) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("a panic without a message").into()
}

/// The path of a dependency's file starts with the folders of whoever built the extension.
fn from_crate_on(file: &str) -> &str {
    file.rfind("/src/").and_then(|sources| file[..sources].rfind('/')).map_or(file, |slash| &file[slash + 1..])
}
