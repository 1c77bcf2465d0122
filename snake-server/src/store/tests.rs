use std::fs;
use std::path::PathBuf;

use futures_util::future::join_all;
use serde_json::{Value, json};
use snake_shared::replay::{Recorder, Replay};
use snake_shared::wire::Pace;
use snake_shared::{Game, Outcome, Rules, Seed};
use tempfile::TempDir;

use super::*;
use crate::game::{Author, CompressedDrawings, DrawingRecorder, SeatReport};

/// A real game, in which every snake goes straight on.
pub(crate) fn finished_game(id: u64, names: &[&str]) -> FinishedGame {
    let seed = Seed(id);
    let mut game = Game::new(Rules::default(), names.len(), seed).unwrap();
    let mut recorder = Recorder::new(&game);
    while !game.pit().is_over() {
        let directions: Vec<_> = game.pit().snakes().map(|snake| snake.heading()).collect();
        game.step(&directions);
        recorder.record(&game);
    }
    let seats = vec![SeatReport::default(); names.len()];
    let names = names.iter().map(ToString::to_string).collect();
    let outcome = Outcome::of(GameId(id), seed, game.pit(), names);
    FinishedGame {
        replay: recorder.finish(Pace::Lockstep, 500, &outcome),
        outcome,
        seats,
        drawings: Default::default(),
    }
}

/// A snake that printed one line.
pub(crate) fn drawn(id: usize, author: Author) -> CompressedDrawings {
    let recorder = DrawingRecorder::default();
    recorder.print(0, ["hello".into()].into_iter());
    CompressedDrawings::new(id, author, &recorder.take().unwrap())
}

fn duel(id: u64) -> FinishedGame {
    finished_game(id, &["Ada", "Bob"])
}

fn on_disk() -> (TempDir, PathBuf, Store) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("games.db");
    let store = Store::open(&path).unwrap();
    (folder, path, store)
}

async fn fest(store: &Store, name: &str) -> ContestId {
    store.ensure_contest(name, ContestKind::Fest, &()).await.unwrap().id
}

async fn ids(store: &Store, scope: Scope) -> Vec<u64> {
    let games = move |db: Reader<'_>| {
        db.games(scope, Seq::default()).map(|game| Ok(game?.outcome.game.0)).collect()
    };
    store.read(games).await.unwrap()
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

#[tokio::test]
async fn a_game_comes_back_with_its_replay_after_a_restart() {
    let (_folder, path, store) = on_disk();
    let mut game = duel(7);
    game.seats[1].thinking.record_n(120, 3).unwrap();
    store.save(&game, GameMeta::casual("main")).await.unwrap();
    store.close().await;
    assert_eq!(store.save(&duel(8), GameMeta::casual("main")).await, Err(StoreError::Closed));

    let store = Store::open(&path).unwrap();
    let stored = store.read(|db| db.game(GameId(7))).await.unwrap().unwrap();
    assert_eq!((&stored.outcome, stored.pit.as_deref()), (&game.outcome, Some("main")));
    assert_eq!(
        stored.thinking[1],
        ThinkingTime { answers: 3, mean_us: 120, p99_us: 120, max_us: 120 }
    );
    let replay = store.read(|db| db.replay(GameId(7))).await.unwrap().unwrap();
    Replay::from_bytes(&replay).unwrap().verify().unwrap();
    assert_eq!(store.read(|db| db.game(GameId(u64::MAX))).await, Ok(None));
}

#[tokio::test]
async fn each_entrants_latest_faults_are_kept_with_their_lines_whatever_its_capitals() {
    let (_folder, path, store) = on_disk();
    let contest = fest(&store, "Cup").await;
    let last = FAULTS_KEPT as u64 + 2;
    for id in 1..=last {
        let mut game = finished_game(id, &[if id < 9 { "Éva" } else { "éVA" }, "Bob"]);
        let seat = usize::from(id == 1);
        game.outcome.results[seat].fault = Some("exited with status 1 at tick 2".into());
        game.seats[seat].log = vec![format!("crash {id}")];
        let meta = GameMeta::contest(contest, id.to_string(), &()).in_division("automated");
        store.save(&game, meta).await.unwrap();
    }
    store.close().await;

    let store = Store::open(&path).unwrap();
    let logs = async |contest: &'static str, division: &'static str, name: &'static str| {
        let faults = store.read(move |db| db.faults().of_entrant(contest, division, name)).await;
        Vec::from_iter(faults.unwrap().into_iter().flat_map(|fault| fault.log))
    };
    let newest = Vec::from_iter((3..=last).rev().map(|id| format!("crash {id}")));
    assert_eq!(logs("Cup", "automated", "ÉVA").await, newest);
    assert_eq!(logs("Cup", "automated", "Bob").await, ["crash 1"]);
    assert!(logs("Cup", "human", "Bob").await.is_empty());
    assert!(logs("Plate", "automated", "Bob").await.is_empty());
    let first = store.read(|db| db.faults().of_game(GameId(1))).await.unwrap();
    assert_eq!((first.len(), first[0].snake), (1, 2));
}

#[tokio::test]
async fn ids_run_on_after_a_clean_stop_and_are_never_reused_after_a_crash() {
    let (folder, path, store) = on_disk();
    for expected in 1..=ID_BLOCK + 2 {
        assert_eq!(store.next_game_id().await, Ok(GameId(expected)));
    }
    let crashed = folder.path().join("crashed.db");
    ReadOnlyStore::open(&path).unwrap().back_up(&crashed).unwrap();
    assert!(Store::open(&crashed).unwrap().next_game_id().await.unwrap().0 > ID_BLOCK + 2);
    store.close().await;
    assert_eq!(Store::open(&path).unwrap().next_game_id().await, Ok(GameId(ID_BLOCK + 3)));
}

#[tokio::test]
async fn a_slot_or_an_id_is_filled_once() {
    let store = Store::in_memory().unwrap();
    let (winter, summer) = (fest(&store, "Winter").await, fest(&store, "Summer").await);
    let save = async |id, contest, slot| {
        store.save(&duel(id), GameMeta::contest(contest, slot, &json!({"heat": id}))).await.unwrap()
    };
    assert_eq!(save(1, winter, "a").await, Saved::New(Seq(1)));
    assert_eq!(save(2, winter, "a").await, Saved::Already(GameId(1)));
    assert_eq!(save(1, winter, "b").await, Saved::Already(GameId(1)));
    assert_eq!(save(3, summer, "a").await, Saved::New(Seq(2)));
    assert_eq!(ids(&store, Scope::Contest(winter)).await, [1]);
    assert_eq!(ids(&store, Scope::All).await, [1, 3]);
}

#[tokio::test]
async fn a_contest_keeps_its_kind_settings_and_seed() {
    let store = Store::in_memory().unwrap();
    let first = store.ensure_contest("Winter", ContestKind::Fest, &1).await.unwrap();
    assert_eq!(store.ensure_contest("Winter", ContestKind::Fest, &2).await.as_ref(), Ok(&first));
    assert_ne!(
        store.ensure_contest("Summer", ContestKind::Fest, &1).await.unwrap().seed,
        first.seed
    );
    let clash = store.ensure_contest("Winter", ContestKind::Ladder, &1).await;
    assert_eq!(clash, Err(StoreError::OtherKind { name: "Winter".into(), kind: "fest".into() }));
    store.set_settings(first.id, &3).await.unwrap();
    assert_eq!(store.read(|db| db.contest("Winter")).await.unwrap().unwrap().settings, json!(3));
}

#[tokio::test]
async fn decisions_share_the_order_of_games_and_can_void_them() {
    let store = Store::in_memory().unwrap();
    let contest = fest(&store, "Winter").await;
    store.save(&duel(1), GameMeta::contest(contest, "a", &())).await.unwrap();
    store.decide(contest, &"again", &[GameId(1), GameId(2)]).await.unwrap();
    for id in [2, 3] {
        store.save(&duel(id), GameMeta::contest(contest, id.to_string(), &())).await.unwrap();
    }
    let decisions = store.read(move |db| db.decisions::<String>(contest)).await.unwrap();
    assert_eq!((decisions[0].seq, decisions[0].body.as_str()), (Seq(2), "again"));
    let games = store.read(|db| db.recent(Scope::All, None, 9)).await.unwrap();
    let found: Vec<_> = games.iter().map(|game| (game.seq.0, game.void)).collect();
    assert_eq!(found, [(4, false), (3, true), (1, true)]);
}

#[tokio::test]
async fn many_callers_at_once_are_all_stored_and_paged_without_a_gap() {
    let (_folder, _, store) = on_disk();
    let games: Vec<_> = (1..=2 * MAX_PAGE as u64 + 5).map(duel).collect();
    let saves = join_all(games.iter().map(|game| store.save(game, GameMeta::casual("main")))).await;
    assert!(saves.iter().all(|saved| matches!(saved, Ok(Saved::New(_)))));
    let mut found = ids(&store, Scope::Casual).await;
    let page = store.read(|db| db.recent(Scope::All, Some(Seq(4)), 2)).await.unwrap();
    assert_eq!([page[0].outcome.game.0, page[1].outcome.game.0], [found[2], found[1]]);
    found.sort();
    assert!(found.into_iter().eq(1..=games.len() as u64));
}

#[tokio::test]
async fn losses_are_found_by_player() {
    let store = Store::in_memory().unwrap();
    let contest = fest(&store, "Winter").await;
    for (id, ranks) in [(1, [1, 2]), (2, [2, 1]), (3, [1, 1]), (4, [1, 2])] {
        let mut game = duel(id);
        game.outcome.results.iter_mut().zip(ranks).for_each(|(placing, rank)| placing.rank = rank);
        let meta = GameMeta::contest(contest, id.to_string(), &()).with_players(vec![10, 20]);
        store.save(&game, meta).await.unwrap();
    }
    assert_eq!(ids(&store, Scope::Losses(contest, 10)).await, [2]);
    assert_eq!(ids(&store, Scope::Losses(contest, 20)).await, [1, 4]);
}

#[tokio::test]
async fn old_casual_games_are_evicted_and_contest_games_never_are() {
    let store = Store { casual_bytes: 5000, ..Store::in_memory().unwrap() };
    let contest = fest(&store, "Winter").await;
    store.save(&duel(1), GameMeta::contest(contest, "a", &())).await.unwrap();
    for id in 2..=50 {
        store.save(&duel(id), GameMeta::casual("main")).await.unwrap();
    }
    let kept = ids(&store, Scope::Casual).await;
    assert!((5..=10).contains(&kept.len()) && kept.last() == Some(&50), "{kept:?}");
    assert_eq!(store.read(|db| db.replay(GameId(2))).await, Ok(None));
    assert_eq!(ids(&store, Scope::Contest(contest)).await, [1]);
}

#[tokio::test]
async fn pruning_drops_only_the_old_replays_of_one_contest() {
    let store = Store::in_memory().unwrap();
    let contests = [fest(&store, "Even").await, fest(&store, "Odd").await];
    for id in 1..=8 {
        let meta = GameMeta::contest(contests[id as usize % 2], id.to_string(), &());
        store.save(&duel(id), meta).await.unwrap();
        store.prune_replays(contests[0], 2).await.unwrap();
    }
    let games = store.read(|db| db.recent(Scope::All, None, 9)).await.unwrap();
    let dropped = games.iter().filter(|game| !game.has_replay).map(|game| game.outcome.game.0);
    assert_eq!((games.len(), dropped.collect()), (8, vec![4, 2]));
}

#[tokio::test]
async fn a_full_disk_loses_nothing_and_the_same_save_works_later() {
    let (_folder, _, store) = on_disk();
    let mut big = duel(1);
    big.replay = vec![0; 100_000];
    store.simulate_full_disk(true).await.unwrap();
    let small = duel(2);
    let both = [&big, &small].map(|game| store.save(game, GameMeta::casual("main")));
    assert_eq!(join_all(both).await, [Err(StoreError::DiskFull), Ok(Saved::New(Seq(1)))]);
    store.simulate_full_disk(false).await.unwrap();
    assert_eq!(store.save(&big, GameMeta::casual("main")).await, Ok(Saved::New(Seq(2))));
}

#[tokio::test]
async fn a_second_server_is_refused_and_a_reader_is_not() {
    let (folder, path, store) = on_disk();
    assert_eq!(Store::open(&path).err(), Some(StoreError::InUse(path.clone())));
    #[cfg(unix)]
    {
        let link = folder.path().join("link.db");
        std::os::unix::fs::symlink(&path, &link).unwrap();
        assert_eq!(Store::open(&link).err(), Some(StoreError::InUse(link)));
    }
    store.save(&duel(1), GameMeta::casual("main")).await.unwrap();
    let read_only = ReadOnlyStore::open(&path).unwrap();
    store.save(&duel(2), GameMeta::casual("main")).await.unwrap();
    let copy = folder.path().join("copy.db");
    read_only.back_up(&copy).unwrap();
    assert!(matches!(read_only.back_up(&path), Err(StoreError::File { .. })));
    assert_eq!(ids(&Store::open(&copy).unwrap(), Scope::All).await, [1]);
}

#[tokio::test]
async fn a_file_that_is_not_ours_or_is_newer_is_refused_untouched() {
    let (folder, newer, store) = on_disk();
    store.close().await;
    Connection::open(&newer).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    let (essay, theirs) = (folder.path().join("essay.txt"), folder.path().join("theirs.db"));
    fs::write(&essay, "Dear reader").unwrap();
    Connection::open(&theirs).unwrap().execute_batch("CREATE TABLE games (x)").unwrap();
    let before = files_in(folder.path());

    let future = StoreError::FromTheFuture { path: newer.clone(), found: 99, known: 2 };
    for (path, expected) in [
        (&newer, future),
        (&essay, StoreError::NotOurs(essay.clone())),
        (&theirs, StoreError::NotOurs(theirs.clone())),
    ] {
        assert_eq!(Store::open(path).err().as_ref(), Some(&expected));
        assert_eq!(ReadOnlyStore::open(path).err(), Some(expected));
    }
    let missing = folder.path().join("missing.db");
    assert_eq!(ReadOnlyStore::open(&missing).err(), Some(StoreError::Missing(missing)));
    assert_eq!(files_in(folder.path()), before);
}

#[tokio::test]
async fn a_checkpoint_that_cannot_be_read_counts_as_none() {
    let store = Store::in_memory().unwrap();
    let contest = fest(&store, "Winter").await;
    store.set_checkpoint(contest, "table", &json!([1])).await.unwrap();
    let as_stored = store.read(move |db| db.checkpoint::<Value>(contest, "table")).await;
    assert_eq!(as_stored, Ok(Some(json!([1]))));
    assert_eq!(store.read(move |db| db.checkpoint::<String>(contest, "table")).await, Ok(None));
}

async fn save_drawn(store: &Store, id: u64, meta: GameMeta, snakes: Vec<CompressedDrawings>) {
    store.save(&duel(id), meta.clone()).await.unwrap();
    let drawings = GameDrawings { game: GameId(id), seed: Seed(id), snakes };
    store.save_drawings(GameId(id), meta, async { drawings });
    store.wait_for_drawings(Some(GameId(id))).await;
}

/// The ids of the snakes whose drawings `viewer` sees.
async fn seen(store: &Store, id: u64, viewer: Viewer) -> Vec<usize> {
    let drawings = store.read(move |db| db.drawings().of_game(GameId(id), Seed(id), &viewer));
    drawings.await.unwrap().snakes.iter().map(|snake| snake.id).collect()
}

#[tokio::test]
async fn drawings_are_shown_only_to_their_author_and_the_host() {
    let store = Store::in_memory().unwrap();
    let authors = [
        Author::BuiltIn,
        Author::Entrant("Ada".into()),
        Author::Entrant("Bob".into()),
        Author::guest("secret"),
    ];
    let snakes: Vec<_> = (1..).zip(authors).map(|(id, author)| drawn(id, author)).collect();
    let in_fest = GameMeta::contest(fest(&store, "Cup").await, "1", &()).in_division("automated");
    let practice = GameMeta::casual("main").with_entrants_of(Some("Cup".into()));
    let entrant = |contest: &str, division, name: &str| Viewer::Entrant {
        contest: contest.into(),
        division,
        name: name.into(),
    };
    for (game, meta) in [(1, in_fest), (2, practice)] {
        save_drawn(&store, game, meta, snakes.clone()).await;
        for (viewer, expected) in [
            (Viewer::Anyone, &[1][..]),
            (Viewer::Host, &[1, 2, 3, 4]),
            (Viewer::Guest("secret".into()), &[1, 4]),
            (Viewer::Guest("ada".into()), &[1]),
            (entrant("Cup", "automated", "ADA"), &[1, 2]),
            (entrant("Cup", "automated", "Bob"), &[1, 3]),
            (entrant("Cup", "human", "Ada"), &[1]),
            (entrant("League", "automated", "Ada"), &[1]),
        ] {
            assert_eq!(seen(&store, game, viewer.clone()).await, expected, "{viewer:?}");
        }
    }
}

#[tokio::test]
async fn the_oldest_drawings_go_beyond_the_limit_and_any_go_with_their_replay() {
    let snake = drawn(1, Author::BuiltIn);
    let drawings_bytes = 3 * (snake.zlib.len() as u64 + 200);
    let store = Store { drawings_bytes, ..Store::in_memory().unwrap() };
    let contest = fest(&store, "Cup").await;
    let add = async |id: u64| {
        let meta = GameMeta::contest(contest, id.to_string(), &());
        save_drawn(&store, id, meta, vec![snake.clone()]).await;
    };
    let kept = async || join_all((1..=6).map(|id| seen(&store, id, Viewer::Host))).await;
    for id in 1..=4 {
        add(id).await;
    }
    assert_eq!(kept().await, [&[][..], &[1], &[1], &[1], &[], &[]]);
    store.prune_replays(contest, 1).await.unwrap();
    for id in [2, 5, 6] {
        add(id).await;
    }
    assert_eq!(kept().await, [&[][..], &[], &[], &[1], &[1], &[1]]);
    assert_eq!(ids(&store, Scope::All).await, [1, 2, 3, 4, 5, 6]);
    for id in 7..=10 {
        save_drawn(&store, id, GameMeta::casual("main"), vec![snake.clone()]).await;
    }
    assert_eq!(kept().await, [&[][..], &[], &[], &[1], &[1], &[1]], "casual games push none out");
    assert!(seen(&store, 7, Viewer::Host).await.is_empty());
}

#[tokio::test]
async fn drawings_that_do_not_fit_on_the_disk_cost_no_result_and_closing_waits_for_the_rest() {
    let (_folder, path, store) = on_disk();
    let casual = || GameMeta::casual("main");
    let large = CompressedDrawings { zlib: vec![0; 1 << 20].into(), ..drawn(1, Author::BuiltIn) };
    store.simulate_full_disk(true).await.unwrap();
    save_drawn(&store, 1, casual(), vec![large]).await;
    store.save(&duel(2), casual()).await.unwrap();
    let snakes = vec![drawn(1, Author::BuiltIn)];
    store.save_drawings(GameId(2), casual(), async {
        GameDrawings { game: GameId(2), seed: Seed(2), snakes }
    });
    store.close().await;
    let store = Store::open(&path).unwrap();
    assert_eq!(ids(&store, Scope::All).await, [1, 2]);
    assert!(seen(&store, 1, Viewer::Host).await.is_empty());
    assert_eq!(seen(&store, 2, Viewer::Host).await, [1]);
}

#[test]
fn drawings_that_are_damaged_or_of_another_snake_are_left_out() {
    let whole = drawn(1, Author::BuiltIn);
    let cut =
        CompressedDrawings { zlib: whole.zlib.slice(..whole.zlib.len() - 1), ..whole.clone() };
    let all = |snakes| GameDrawings { snakes, ..GameDrawings::default() };
    assert_eq!(all(vec![cut.clone()]).to_json(|_| true), all(vec![]).to_json(|_| true));
    let other = CompressedDrawings { id: 2, ..whole.clone() };
    assert_eq!(all(vec![cut, whole.clone(), other]).checked().snakes, [whole]);
}
