//! Keeps a shutdown from being recorded as a bot's fault.
//!
//! A service manager signals the server and its bots together. A bot can then die, and its game
//! end, before the server's own tasks have heard that they are to stop.

use std::{
    future::pending,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

/// How much later than its bots the server may be signalled.
const SIGNAL_DELAY: Duration = Duration::from_millis(200);

/// The signal handler itself sets this, so it does not wait for any task to be scheduled.
pub static IS_SHUTTING_DOWN: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Call this before recording a host-run bot's failure. It never returns during a shutdown.
pub async fn rule_out_shutdown() {
    tokio::time::sleep(SIGNAL_DELAY).await;
    if IS_SHUTTING_DOWN.load(Ordering::SeqCst) {
        pending().await
    }
}
