//! The list of stored games, and its filters.

use std::{cell::RefCell, sync::Arc};

use axum::{
    Json,
    extract::{Query, State},
};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_shared::Placing;

use super::paging::page_size;
use crate::{
    ladder::persistence::{Lineup, seasons_of},
    store::{Reader, Scope, Seq, Store, StoreError, StoredGame},
    text::name_key,
    web::{AppState, HttpError, HttpResult},
};

/// A request stops once it has looked at this many games, so that it cannot hold a reader for long.
const MAX_SEARCHED: usize = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GamesQuery {
    before: Option<Seq>,
    limit: Option<usize>,
    contest: Option<String>,
    season: Option<u32>,
    name: Option<String>,
    result: Option<SeatResult>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SeatResult {
    /// First alone.
    Won,
    /// First with others.
    Tied,
    Lost,
    Fault,
}

struct Search {
    scope: Scope,
    /// Only games stored between these two are looked at.
    after: Seq,
    before: Option<Seq>,
    season: Option<u32>,
    name_key: Option<String>,
    result: Option<SeatResult>,
}

pub async fn search(
    State(app): State<Arc<AppState>>,
    Query(query): Query<GamesQuery>,
) -> HttpResult<Json<Value>> {
    let limit = page_size(query.limit)?;
    let store = app.arena.store();
    let search = Search::new(store, query).await?;
    let page = store.read(move |db| {
        let skipped = RefCell::default();
        let (games, next) = search.run(db.skipping_damage(&skipped), limit, MAX_SEARCHED)?;
        let damaged = Vec::from_iter(skipped.take().into_iter().map(|row| row.name));
        Ok(json!({ "games": games, "next": next, "damaged": damaged }))
    });
    Ok(Json(page.await?))
}

impl Search {
    async fn new(store: &Store, query: GamesQuery) -> HttpResult<Self> {
        let GamesQuery { before, contest, season, name, result, .. } = query;
        if name.is_none() && matches!(result, Some(SeatResult::Won | SeatResult::Lost)) {
            return Err(HttpError::bad_request("say whose wins or losses: give a name too"));
        }
        let name_key = name.as_deref().map(name_key);
        let mut search =
            Self { scope: Scope::All, after: Seq::default(), before, season, name_key, result };
        let Some(name) = contest else {
            let no_ladder =
                HttpError::bad_request("say whose season: give a ladder as the contest");
            return if season.is_some() { Err(no_ladder) } else { Ok(search) };
        };
        let missing = HttpError::not_found(format!("there is no fest or ladder called {name:?}"));
        let contest = store.read(move |db| db.contest(&name)).await?.ok_or(missing)?;
        search.scope = Scope::Contest(contest.id);
        if let Some(number) = season {
            let seasons = store.read(move |db| seasons_of(db, &contest)).await?;
            let mut from_it = seasons.iter().skip_while(|season| season.number != number);
            let missing = HttpError::not_found(format!("there is no season {number}"));
            search.after = from_it.next().ok_or(missing)?.began;
            search.before = before.into_iter().chain(from_it.next().map(|next| next.began)).min();
        }
        Ok(search)
    }

    /// Returns up to `limit` games, newest first, and where the next page begins.
    fn run(
        &self,
        db: Reader<'_>,
        limit: usize,
        max_searched: usize,
    ) -> Result<(Vec<StoredGame>, Option<Seq>), StoreError> {
        let step = limit + 1;
        let mut found: Vec<StoredGame> = Vec::new();
        let mut before = self.before;
        for _ in 0..max_searched.div_ceil(step) {
            let mut page = db.recent(self.scope, before, step)?;
            page.retain(|game| game.seq > self.after);
            let is_last = page.len() < step;
            before = page.last().map(|game| game.seq);
            found.extend(page.into_iter().filter(|game| self.matches(game)));
            if found.len() > limit {
                found.truncate(limit);
                let next = found.last().map(|game| game.seq);
                return Ok((found, next));
            }
            if is_last {
                return Ok((found, None));
            }
        }
        Ok((found, before))
    }

    fn matches(&self, game: &StoredGame) -> bool {
        let is_in = |season| game.detail().is_ok_and(|lineup: Lineup| lineup.season == season);
        let is_wanted = |seat: &Placing| {
            self.name_key.as_ref().is_none_or(|key| name_key(&seat.name) == *key)
                && self.result.is_none_or(|result| result.describes(seat, game))
        };
        game.outcome.results.iter().any(is_wanted) && self.season.is_none_or(is_in)
    }
}

impl SeatResult {
    fn describes(self, seat: &Placing, game: &StoredGame) -> bool {
        match self {
            Self::Fault => seat.fault.is_some(),
            _ if game.void => false,
            Self::Won => seat.rank == 1 && game.outcome.winner().is_some(),
            Self::Tied => seat.rank == 1 && game.outcome.winner().is_none(),
            Self::Lost => seat.rank > 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{GameMeta, tests::finished_game};

    /// Ada wins game 1, loses game 2 with a fault and ties game 9. Others play the rest.
    async fn store() -> Store {
        let store = Store::in_memory().unwrap();
        for id in 1..=10 {
            let (name, ranks) = match id {
                1 => ("Ada", [1, 2]),
                2 => ("ADA", [2, 1]),
                9 => ("ada", [1, 1]),
                _ => ("Cy", [1, 2]),
            };
            let mut game = finished_game(id, &[name, "Bo"]);
            game.outcome.results.iter_mut().zip(ranks).for_each(|(seat, rank)| seat.rank = rank);
            game.outcome.results[0].fault = (id == 2).then(|| "left at tick 1".into());
            store.save(&game, GameMeta::casual("main")).await.unwrap();
        }
        store
    }

    /// The ids on each page, when a page holds one game and a request looks at four.
    async fn pages(store: &Store, mut query: Value) -> Vec<Vec<u64>> {
        let mut pages = Vec::new();
        loop {
            let parsed = serde_json::from_value(query.clone()).unwrap();
            let search = Search::new(store, parsed).await.unwrap();
            let (games, next) = store.read(move |db| search.run(db, 1, 4)).await.unwrap();
            pages.push(games.iter().map(|game| game.outcome.game.0).collect());
            let Some(next) = next else { return pages };
            query["before"] = json!(next);
        }
    }

    #[tokio::test]
    async fn games_are_found_by_name_and_result_whatever_the_capitals() {
        let store = store().await;
        for (query, ids) in [
            (json!({ "name": "aDa" }), vec![9, 2, 1]),
            (json!({ "name": "Ada", "result": "won" }), vec![1]),
            (json!({ "name": "Ada", "result": "lost" }), vec![2]),
            (json!({ "name": "Bo", "result": "fault" }), vec![]),
            (json!({ "result": "tied" }), vec![9]),
            (json!({ "result": "fault" }), vec![2]),
        ] {
            assert_eq!(pages(&store, query.clone()).await.concat(), ids, "{query}");
        }
    }

    #[tokio::test]
    async fn a_long_search_stops_early_and_says_where_to_go_on() {
        let found = pages(&store().await, json!({ "result": "fault" })).await;
        assert_eq!(found, [vec![], vec![], vec![2]]);
    }
}
