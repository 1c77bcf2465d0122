//! A bot that is given as source, and built when it is first needed.

use std::{fmt, sync::Arc};

use tokio::sync::OnceCell;

use super::{BuildError, Builder, BuiltBot, Upload};

/// Clones share one build. Two are equal if their uploads are.
#[derive(Clone)]
pub struct SourceBot(Arc<Inner>);

struct Inner {
    /// How it is shown, such as "src:bots/ada".
    label: String,
    upload: Upload,
    built: OnceCell<Result<BuiltBot, BuildError>>,
}

impl SourceBot {
    pub fn new(label: String, upload: Upload) -> Self {
        Self(Arc::new(Inner { label, upload, built: OnceCell::new() }))
    }

    /// `built` is the result of building `upload`.
    pub fn already_built(label: String, upload: Upload, built: BuiltBot) -> Self {
        Self(Arc::new(Inner { label, upload, built: OnceCell::from(Ok(built)) }))
    }

    pub fn upload(&self) -> &Upload {
        &self.0.upload
    }

    /// Builds it with [`Builder::current`], once. An error of the host's is tried again next time.
    pub async fn build(&self) -> Result<&BuiltBot, BuildError> {
        let building = || async {
            match Builder::current().build(self.0.upload.clone()).await {
                Err(error @ (BuildError::Host(_) | BuildError::Temporary(_))) => Err(error),
                result => Ok(result),
            }
        };
        self.0.built.get_or_try_init(building).await?.as_ref().map_err(BuildError::clone)
    }
}

impl PartialEq for SourceBot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.upload == other.0.upload
    }
}

impl Eq for SourceBot {}

impl fmt::Display for SourceBot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.label)
    }
}

impl fmt::Debug for SourceBot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
