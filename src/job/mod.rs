//! Carries out a whole study, as the `unolab` command and the Python package do: from a request to a folder of
//! results.
//!
//! ```
//! use unolab::job::{self, Monitor, Request};
//!
//! let request = Request::read("compare", None, [("vary", Some("hand_size=7,5"))])?;
//! let settings = job::check(&request, &Monitor::default())?;
//! assert!(settings.contains("hand_size=5"));
//! # Ok::<(), unolab::Error>(())
//! ```

mod answer;
mod drawing;
mod experiment;
mod playing;
mod research;

pub use crate::study::Request;
pub use crate::study::benchmark::{Benchmark, Cell};
pub use crate::study::tune::Confirmation;
pub use answer::{Answer, Monitor};
pub use drawing::draw;
pub(crate) use drawing::{merge, report};
pub use experiment::Experiment;
pub use playing::{check, run};
pub use research::{benchmark, random_rules};
