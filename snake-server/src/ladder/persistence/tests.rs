use snake_shared::{Cause, Death, Rules};

use super::*;
use crate::contest::LadderFile;
use crate::ladder::views::{Status, bot_page, standings};
use crate::store::tests::finished_game;
use crate::store::{ContestKind, Store, StoreError};

struct StoredLadder {
    store: Store,
    season: SeasonState,
}

impl StoredLadder {
    async fn new(text: &str) -> Self {
        let store = Store::in_memory().unwrap();
        let contest = store.ensure_contest("Ladder", ContestKind::Ladder, &()).await.unwrap().id;
        let season = store.read(move |db| SeasonState::load(db, contest)).await.unwrap();
        let mut ladder = Self { store, season };
        ladder.edit(text).await;
        ladder
    }

    /// Returns how many decisions the edit took.
    async fn edit(&mut self, text: &str) -> usize {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("name = 'Ladder'\n{text}")).unwrap();
        let file = LadderFile::load(file.path()).unwrap();
        let changes = self.season.players.changes(file.rules, &file.entrants);
        self.season.decide(&self.store, &changes).await.unwrap();
        changes.len()
    }

    async fn play_in(&mut self, season: u32, ranked: &[(&str, usize)]) {
        let id = self.store.next_game_id().await.unwrap();
        let names: Vec<_> = ranked.iter().map(|&(name, _)| name).collect();
        let mut game = finished_game(id.0, &names);
        for (placing, &(_, rank)) in game.outcome.results.iter_mut().zip(ranked) {
            placing.rank = rank;
            placing.death = (rank > 1).then_some(Death::new(5, Cause::Wall, None));
        }
        game.seats[0].thinking.record_n(100, 4).unwrap();
        let players =
            names.iter().map(|name| self.season.players.entrant(name).unwrap().player).collect();
        let meta = Lineup { season, players }.meta(self.season.contest, id);
        self.store.save(&game, meta).await.unwrap();
        self.season.catch_up(&self.store).await.unwrap();
    }

    async fn play(&mut self, ranked: &[(&str, usize)]) {
        self.play_in(self.season.number, ranked).await;
    }
}

fn table(season: &SeasonState) -> Vec<(usize, String, Status, u64)> {
    let rows = standings(season).into_iter();
    rows.map(|s| (s.rank, s.name + &s.version.unwrap_or_default(), s.status, s.games)).collect()
}

const THREE: &str = "entrant = [{name = 'Ada'}, {name = 'Bob'}, {name = 'Cy'}]";

#[tokio::test]
async fn a_bots_page_adds_up_its_games() {
    let mut ladder = StoredLadder::new(THREE).await;
    ladder.play(&[("Ada", 1), ("Bob", 2), ("Cy", 3)]).await;
    ladder.play(&[("Ada", 1), ("Bob", 1)]).await;
    ladder.play(&[("Ada", 2), ("Bob", 1)]).await;
    let season = ladder.season.clone();
    let page = ladder.store.read(move |db| bot_page(db, &season, 0)).await.unwrap().unwrap();
    assert_eq!((page.standing.games, page.standing.wins), (3, 1));
    let rivals: Vec<_> =
        page.head_to_head.iter().map(|r| (r.name.as_str(), r.above, r.level, r.below)).collect();
    assert_eq!(rivals, [("Bob", 1, 1, 1), ("Cy", 1, 0, 0)]);
    assert_eq!((page.conduct.deaths[&Cause::Wall], page.conduct.survived), (1, 2));
    assert_eq!(page.conduct.thinking_mean_ms, 0.1);
    assert_eq!(page.history.iter().map(|point| point.games).collect::<Vec<_>>(), [0, 1, 2, 3]);
    assert_eq!(page.losses.iter().map(|game| game.outcome.game.0).collect::<Vec<_>>(), [3]);
}

#[tokio::test]
async fn a_checkpoint_and_the_games_alone_give_the_same_season() {
    let mut ladder = StoredLadder::new(THREE).await;
    let mut ratings = vec![ladder.season.ratings().get(0).mean];
    for game in 0..600 {
        ladder.play(&[("Ada", 1 + game % 3), ("Bob", 1 + game % 2), ("Cy", 1)]).await;
        ratings.push(ladder.season.ratings().get(0).mean);
        if game == 400 {
            ladder.season.checkpoint(&ladder.store).await;
        }
    }
    let mut fresh = ladder.season.at_start_of(1).unwrap();
    let both = ladder.store.read(move |db| {
        fresh.count_games(db, |_, _, _| Ok::<_, StoreError>(()))?;
        Ok((SeasonState::load(db, fresh.contest)?, bot_page(db, &fresh, 0)?.unwrap(), fresh))
    });
    let (restarted, page, fresh) = both.await.unwrap();
    assert_eq!((&restarted, &fresh), (&ladder.season, &ladder.season));
    assert_eq!(page.history.len(), 151);
    assert!(page.history.iter().all(|point| point.rating == ratings[point.games as usize]));
}

#[tokio::test]
async fn a_new_version_starts_its_own_rating_and_the_old_one_can_come_back() {
    let version = |v| format!("entrant = [{{name = 'Ada', version = '{v}'}}, {{name = 'Bob'}}]");
    let mut ladder = StoredLadder::new(&version(1)).await;
    ladder.play(&[("Ada", 1), ("Bob", 2)]).await;
    assert_eq!(ladder.edit(&version(1)).await, 0);
    ladder.edit(&version(2)).await;
    let expected = [
        (1, "Ada2".into(), Status::Active, 0),
        (1, "Bob".into(), Status::Active, 1),
        (2, "Ada1".into(), Status::Replaced, 1),
    ];
    assert_eq!(table(&ladder.season), expected);
    ladder.edit(&version(1)).await;
    assert_eq!(table(&ladder.season)[0], (1, "Ada1".into(), Status::Active, 1));
}

#[tokio::test]
async fn an_entrant_that_is_retired_or_taken_out_keeps_its_record() {
    let mut ladder = StoredLadder::new(THREE).await;
    assert!(standings(&ladder.season).iter().all(|standing| standing.rank == 1));
    ladder.play(&[("Ada", 1), ("Bob", 2), ("Cy", 3)]).await;
    let before = table(&ladder.season);
    ladder.edit("entrant = [{name = 'Ada', retired = true}, {name = 'CY'}]").await;
    let expected = [
        (1, "CY".into(), Status::Active, 1),
        (2, "Ada".into(), Status::Retired, 1),
        (3, "Bob".into(), Status::Retired, 1),
    ];
    assert_eq!(table(&ladder.season), expected);
    ladder.edit(THREE).await;
    assert_eq!(table(&ladder.season), before);
}

#[tokio::test]
async fn changed_rules_start_a_season_and_a_game_that_outlasts_its_own_is_not_rated() {
    let mut ladder = StoredLadder::new(THREE).await;
    ladder.play(&[("Ada", 1), ("Bob", 2)]).await;
    assert_eq!(ladder.edit(&format!("seats = 2\n{THREE}")).await, 0);
    ladder.edit(&format!("{THREE}\n[rules]\nwidth = 20")).await;
    ladder.play_in(1, &[("Ada", 1), ("Bob", 2)]).await;
    ladder.play(&[("Cy", 1), ("Bob", 2)]).await;
    assert_eq!(
        (ladder.season.number, ladder.season.games(), ladder.season.stats(0).tally.games),
        (2, 1, 0)
    );
    assert_eq!(ladder.season.players.seasons()[0].rules, Rules::default());

    let first = ladder.season.at_start_of(1).unwrap();
    let first = ladder.store.read(|db| first.load_games(db)).await.unwrap();
    let expected = [(1, "Ada".into(), Status::Active, 1), (2, "Bob".into(), Status::Active, 1)];
    assert_eq!(table(&first), expected);
    assert!(ladder.season.at_start_of(0).is_none() && ladder.season.at_start_of(3).is_none());
}

#[tokio::test]
async fn a_finished_season_keeps_its_final_ranks_whoever_leaves_or_returns() {
    let mut ladder = StoredLadder::new(THREE).await;
    ladder.play(&[("Ada", 1), ("Bob", 2), ("Cy", 3)]).await;
    ladder.edit("entrant = [{name = 'Bob'}, {name = 'Cy'}, {name = 'Di'}]").await;
    let ranks = |season: &SeasonState| -> Vec<_> {
        let played = standings(season).into_iter().filter(|row| row.games > 0);
        played.map(|row| (row.rank, row.name)).collect()
    };
    let last = ranks(&ladder.season);
    assert_eq!(last, [(1, "Bob".into()), (2, "Cy".into()), (3, "Ada".into())]);
    for entrants in
        ["entrant = [{name = 'Cy'}]", THREE, "entrant = [{name = 'Bob', version = '2'}]"]
    {
        ladder.edit(&format!("{entrants}\n[rules]\nwidth = 20")).await;
        let first = ladder.season.at_start_of(1).unwrap();
        assert_eq!(ranks(&ladder.store.read(|db| first.load_games(db)).await.unwrap()), last);
    }
}

#[tokio::test]
async fn a_provisional_bot_is_placed_by_its_rating_and_not_by_its_floor() {
    let mut ladder = StoredLadder::new(THREE).await;
    for game in 0..100 {
        ladder.play(&[("Ada", if game % 4 == 0 { 3 } else { 1 }), ("Bob", 2)]).await;
    }
    ladder.play(&[("Cy", 1), ("Ada", 1), ("Bob", 1)]).await;
    let rows = standings(&ladder.season);
    let shown: Vec<_> = rows.iter().map(|row| (row.rank, &*row.name, row.provisional)).collect();
    assert_eq!(shown, [(1, "Ada", false), (2, "Cy", true), (3, "Bob", false)]);
    assert!(rows[1].floor < rows[2].floor);
}

#[tokio::test]
async fn a_slow_refit_is_left_to_the_caller_and_gives_what_a_restart_gives() {
    let names: Vec<_> = (0..48).map(|bot| format!("Bot {bot}")).collect();
    let file: String = names.iter().map(|name| format!("[[entrant]]\nname = '{name}'\n")).collect();
    let mut ladder = StoredLadder::new(&file).await;
    for pair in names.chunks(2) {
        ladder.play(&[(&pair[0], 1), (&pair[1], 2)]).await;
    }
    assert_eq!(ladder.season.games(), 21);
    ladder.season.checkpoint(&ladder.store).await;
    while ladder.season.ratings().is_refit_due() {
        ladder.season.apply_fit(ladder.season.ratings().fit());
        ladder.season.catch_up(&ladder.store).await.unwrap();
    }
    let contest = ladder.season.contest;
    let restarted = ladder.store.read(move |db| SeasonState::load(db, contest)).await.unwrap();
    assert_eq!((restarted.games(), &restarted), (24, &ladder.season));
}
