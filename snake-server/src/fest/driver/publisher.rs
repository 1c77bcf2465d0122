//! Publishes the fest's public view, and limits how often it is built.

use std::collections::HashMap;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};

use super::build_view;
use super::scheduler::Scheduler;
use crate::contest::{Division, Format};
use crate::fest::bracket::Bracket;
use crate::fest::config::Mode;
use crate::fest::views::View;

/// The view is built at most this often, unless the host has just changed something.
const MIN_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Publisher {
    views: watch::Sender<Arc<View>>,
    published_at: Instant,
    is_stale: bool,
    forecasts: HashMap<Division, CachedForecast>,
}

/// A large round-robin's forecast is slow to compute, and is valid until someone enters or leaves.
struct CachedForecast {
    entrants_revision: usize,
    rounds_drawn: usize,
    heat_sizes: Vec<Vec<usize>>,
}

impl Publisher {
    pub fn new(views: watch::Sender<Arc<View>>) -> Self {
        Self { views, published_at: Instant::now(), is_stale: false, forecasts: HashMap::new() }
    }

    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn is_due(&self) -> bool {
        self.is_stale && self.published_at.elapsed() >= MIN_INTERVAL
    }

    pub async fn due(&self) {
        if self.is_stale {
            sleep_until(self.published_at + MIN_INTERVAL).await
        } else {
            pending().await
        }
    }

    pub async fn publish(&mut self, fest: &Scheduler) {
        for (division, bracket) in fest.state.brackets() {
            self.update_forecast(division, bracket).await;
        }
        let divisions = fest.state.brackets().map(|(division, bracket)| {
            build_view::division(fest, division, self.rounds_to_come(division, bracket))
        });
        let stall = fest.persistence.writer.stall().map(|error| error.pause_notice());
        let view = View {
            name: fest.config.file.name.clone(),
            stored_name: fest.config.file.stored_name(),
            auto: fest.config.mode != Mode::Hosted,
            rehearsal: fest.config.mode == Mode::Rehearsal,
            paused: stall.or_else(|| fest.pause_reason.clone()),
            over: fest.is_over(),
            games: fest.state.brackets().map(|(_, bracket)| bracket.games_counted()).sum(),
            divisions: divisions.collect(),
        };
        if **self.views.borrow() != view {
            self.views.send_replace(Arc::new(view));
        }
        self.published_at = Instant::now();
        self.is_stale = false;
    }

    async fn update_forecast(&mut self, division: Division, bracket: &Bracket) {
        let entrants_revision = bracket.entrants.revision();
        let rounds_drawn = bracket.rounds().len();
        let is_valid = self.forecasts.get(&division).is_some_and(|cached| {
            cached.entrants_revision == entrants_revision && cached.rounds_drawn <= rounds_drawn
        });
        let heat_sizes = match bracket.structure.format {
            Format::RoundRobin if is_valid => return,
            // The driver's own thread also reads turns, which must not wait for this.
            Format::RoundRobin => {
                let bracket = bracket.clone();
                match spawn_blocking(move || forecast_sizes(&bracket)).await {
                    Ok(sizes) => sizes,
                    Err(error) => {
                        tracing::error!("cannot forecast the rounds to come: {error}");
                        Vec::new()
                    }
                }
            }
            _ => forecast_sizes(bracket),
        };
        self.forecasts
            .insert(division, CachedForecast { entrants_revision, rounds_drawn, heat_sizes });
    }

    /// The sizes of the heats in each round that is not drawn yet.
    fn rounds_to_come(&self, division: Division, bracket: &Bracket) -> &[Vec<usize>] {
        let cached = &self.forecasts[&division];
        cached.heat_sizes.get(bracket.rounds().len() - cached.rounds_drawn..).unwrap_or_default()
    }
}

fn forecast_sizes(bracket: &Bracket) -> Vec<Vec<usize>> {
    bracket.planner().forecast().into_iter().map(|round| round.sizes).collect()
}
