use snake_shared::{Cause, Death, Rules};

use super::*;
use crate::contest::LadderFile;
use crate::ladder::view::Status;
use crate::store::tests::played;
use crate::store::{ContestKind, Store, StoreError};

struct Kept {
    store: Store,
    book: Book,
}

impl Kept {
    async fn new(text: &str) -> Self {
        let store = Store::in_memory().unwrap();
        let contest = store.contest("Ladder", ContestKind::Ladder, &()).await.unwrap().id;
        let book = store.read(move |db| Book::load(db, contest)).await.unwrap();
        let mut kept = Self { store, book };
        kept.edit(text).await;
        kept
    }

    /// Returns how many decisions the edit took.
    async fn edit(&mut self, text: &str) -> usize {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("name = 'Ladder'\n{text}")).unwrap();
        let file = LadderFile::load(file.path()).unwrap();
        let changes = self.book.roll().changes(file.rules, &file.entrants);
        self.book.decide(&self.store, &changes).await.unwrap();
        changes.len()
    }

    async fn play_in(&mut self, season: u32, ranked: &[(&str, usize)]) {
        let id = self.store.next_game_id().await.unwrap();
        let names: Vec<_> = ranked.iter().map(|&(name, _)| name).collect();
        let mut game = played(id.0, &names);
        for (placing, &(_, rank)) in game.outcome.results.iter_mut().zip(ranked) {
            placing.rank = rank;
            placing.death = (rank > 1).then_some(Death::new(5, Cause::Wall, None));
        }
        game.seats[0].thinking.record_n(100, 4).unwrap();
        let players = names.iter().map(|name| self.book.roll().number_of(name).unwrap()).collect();
        let filing = Lineup { season, players }.filing(self.book.contest(), id);
        self.store.save(&game, filing).await.unwrap();
        self.book.catch_up(&self.store).await.unwrap();
    }

    async fn play(&mut self, ranked: &[(&str, usize)]) {
        self.play_in(self.book.season(), ranked).await;
    }
}

fn table(book: &Book) -> Vec<(usize, String, Status, u64)> {
    let rows = book.standings().into_iter();
    rows.map(|s| (s.rank, s.name + &s.version.unwrap_or_default(), s.status, s.games)).collect()
}

const THREE: &str = "entrant = [{name = 'Ada'}, {name = 'Bob'}, {name = 'Cy'}]";

#[tokio::test]
async fn a_bots_page_adds_up_its_games() {
    let mut kept = Kept::new(THREE).await;
    kept.play(&[("Ada", 1), ("Bob", 2), ("Cy", 3)]).await;
    kept.play(&[("Ada", 1), ("Bob", 1)]).await;
    kept.play(&[("Ada", 2), ("Bob", 1)]).await;
    let book = kept.book.clone();
    let page = kept.store.read(move |db| book.page(db, 0)).await.unwrap().unwrap();
    assert_eq!((page.standing.games, page.standing.wins), (3, 1));
    let met: Vec<_> =
        page.head_to_head.iter().map(|r| (r.name.as_str(), r.above, r.level, r.below)).collect();
    assert_eq!(met, [("Bob", 1, 1, 1), ("Cy", 1, 0, 0)]);
    assert_eq!((page.conduct.deaths[&Cause::Wall], page.conduct.survived), (1, 2));
    assert_eq!(page.conduct.thinking_mean_ms, 0.1);
    assert_eq!(page.history.iter().map(|point| point.games).collect::<Vec<_>>(), [0, 1, 2, 3]);
    assert_eq!(page.losses.iter().map(|game| game.outcome.game.0).collect::<Vec<_>>(), [3]);
}

#[tokio::test]
async fn a_checkpoint_and_the_games_alone_give_the_same_book() {
    let mut kept = Kept::new(THREE).await;
    let mut ratings = vec![kept.book.rating(0).mean];
    for game in 0..600 {
        kept.play(&[("Ada", 1 + game % 3), ("Bob", 1 + game % 2), ("Cy", 1)]).await;
        ratings.push(kept.book.rating(0).mean);
        if game == 400 {
            kept.book.checkpoint(&kept.store).await;
        }
    }
    let mut fresh = kept.book.blank(1).unwrap();
    let both = kept.store.read(move |db| {
        fresh.count_all(db, |_, _, _| Ok::<_, StoreError>(()))?;
        Ok((Book::load(db, fresh.contest())?, fresh.page(db, 0)?.unwrap(), fresh))
    });
    let (restarted, page, fresh) = both.await.unwrap();
    assert_eq!((&restarted, &fresh), (&kept.book, &kept.book));
    assert_eq!(page.history.len(), 151);
    assert!(page.history.iter().all(|point| point.rating == ratings[point.games as usize]));
}

#[tokio::test]
async fn a_new_version_starts_its_own_rating_and_the_old_one_can_come_back() {
    let version = |v| format!("entrant = [{{name = 'Ada', version = '{v}'}}, {{name = 'Bob'}}]");
    let mut kept = Kept::new(&version(1)).await;
    kept.play(&[("Ada", 1), ("Bob", 2)]).await;
    assert_eq!(kept.edit(&version(1)).await, 0);
    kept.edit(&version(2)).await;
    let expected = [
        (1, "Bob".into(), Status::Active, 1),
        (2, "Ada2".into(), Status::Active, 0),
        (3, "Ada1".into(), Status::Replaced, 1),
    ];
    assert_eq!(table(&kept.book), expected);
    kept.edit(&version(1)).await;
    assert_eq!(table(&kept.book)[0], (1, "Ada1".into(), Status::Active, 1));
}

#[tokio::test]
async fn an_entrant_that_is_retired_or_taken_out_keeps_its_record() {
    let mut kept = Kept::new(THREE).await;
    assert!(kept.book.standings().iter().all(|standing| standing.rank == 1));
    kept.play(&[("Ada", 1), ("Bob", 2), ("Cy", 3)]).await;
    let before = table(&kept.book);
    kept.edit("entrant = [{name = 'Ada', retired = true}, {name = 'CY'}]").await;
    let expected = [
        (1, "CY".into(), Status::Active, 1),
        (2, "Ada".into(), Status::Retired, 1),
        (3, "Bob".into(), Status::Retired, 1),
    ];
    assert_eq!(table(&kept.book), expected);
    kept.edit(THREE).await;
    assert_eq!(table(&kept.book), before);
}

#[tokio::test]
async fn changed_rules_start_a_season_and_a_game_that_outlasts_its_own_is_not_rated() {
    let mut kept = Kept::new(THREE).await;
    kept.play(&[("Ada", 1), ("Bob", 2)]).await;
    assert_eq!(kept.edit(&format!("seats = 2\n{THREE}")).await, 0);
    kept.edit(&format!("{THREE}\n[rules]\nwidth = 20")).await;
    kept.play_in(1, &[("Ada", 1), ("Bob", 2)]).await;
    kept.play(&[("Cy", 1), ("Bob", 2)]).await;
    assert_eq!((kept.book.season(), kept.book.games(), kept.book.games_of(0)), (2, 1, 0));
    assert_eq!(kept.book.roll().seasons()[0].rules, Rules::default());

    let first = kept.book.blank(1).unwrap();
    let first = kept.store.read(|db| first.brought_up_to_date(db)).await.unwrap();
    let expected = [(1, "Ada".into(), Status::Active, 1), (2, "Bob".into(), Status::Active, 1)];
    assert_eq!(table(&first), expected);
    assert!(kept.book.blank(0).is_none() && kept.book.blank(3).is_none());
}
