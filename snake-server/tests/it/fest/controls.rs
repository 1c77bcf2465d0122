//! What the host can do while a fest runs.

use std::time::Duration;

use snake_server::fest::{
    Command, Mode,
    views::{HeatState, Status},
};
use tokio::time::sleep;

use super::harness::{TestFest, entrant, file, heat, ranking};

const A_WHILE: Duration = Duration::from_secs(600);

#[tokio::test(start_paused = true)]
async fn each_heat_waits_for_the_host() {
    let test = TestFest::hosted(&file("seats = 2\ngames = 2", 4, "")).await;
    let _players = test.players(4).await;
    sleep(A_WHILE).await;
    assert_eq!(test.fest.view().games, 0);

    test.command("start 2").await;
    test.assert_refused("start 2", "no heat 2 is waiting").await;
    sleep(A_WHILE).await;
    assert_eq!((test.fest.view().games, heat(&test.fest.view()).state), (2, HeatState::Drawn));

    let stale = Command::Start { division: None, round: Some(2), heat: Some(1) };
    assert!(test.fest.command(stale).await.unwrap_err().0.contains("in round 1"));
    assert_eq!(test.play_to_end().await.divisions[0].podium[0].name, "Ada");
    test.assert_refused("start", "the fest is over").await;
}

#[tokio::test(start_paused = true)]
async fn a_command_that_could_mean_either_division_asks_which() {
    let test = TestFest::hosted(&file("", 3, "division = 'both'")).await;
    for line in ["start", "withdraw Ada", "add Zed", "reissue Bo"] {
        test.assert_refused(line, "which division").await;
    }
    test.command("start human").await;
    assert!(test.command("start").await.contains("automated"));
    test.assert_refused("withdraw Adda", "did you mean Ada").await;
}

#[tokio::test(start_paused = true)]
async fn a_pause_stops_the_game_where_it_is() {
    let test = TestFest::hosted(&file("games = 1", 2, "division = 'human'")).await;
    let _players = test.players(2).await;
    test.command("start").await;
    let id = heat(&*test.until(|view| heat(view).live.is_some()).await).live.unwrap();
    sleep(Duration::from_secs(4)).await;
    test.command("pause").await;
    test.assert_refused("pause", "already paused").await;
    let game = test.arena.running_games().get(id).unwrap().game;
    let tick = game.tick();
    sleep(A_WHILE).await;
    assert!(tick > 0 && game.tick() == tick && test.fest.view().paused.is_some());
    test.command("resume").await;
    assert_eq!(ranking(&*test.over().await), ["Ada", "Bo"]);
}

#[tokio::test(start_paused = true)]
async fn a_spoiled_game_is_kept_as_void_and_played_again_with_another_seed() {
    let test = TestFest::hosted(&file("games = 2", 2, "")).await;
    let players = test.players(2).await;
    test.command("start").await;
    test.until(|view| heat(view).live.is_some()).await;
    test.command("pause").await;
    test.command("replay 1").await;
    test.assert_refused("replay 1", "already void").await;
    test.assert_refused("replay 99", "not a game of this fest").await;
    test.command("resume").await;
    test.over().await;
    test.command("replay #3").await;
    let view = test.over().await;

    let games = test.files.games().await;
    assert_eq!(games.iter().map(|game| game.void).collect::<Vec<_>>(), [true, false, true, false]);
    assert!(games.iter().all(|game| game.has_replay));
    assert_ne!(games[0].outcome.seed, games[1].outcome.seed);
    assert_eq!((view.games, view.divisions[0].standings[0].wins, players[0].ends()), (2, 2, 4));
}

#[tokio::test(start_paused = true)]
async fn replaying_a_heat_voids_the_game_under_way_even_after_an_earlier_one_was_voided() {
    let test = TestFest::hosted(&file("", 2, "")).await;
    let _players = test.players(2).await;
    test.command("start").await;
    test.until(|view| view.games == 2 && heat(view).live.is_some()).await;
    test.command("replay 1").await;
    test.command("replay heat 1").await;
    assert_eq!(test.over().await.games, 3);
    let voids: Vec<bool> = test.files.games().await.iter().map(|game| game.void).collect();
    assert_eq!(voids, [true, true, true, false, false, false]);
}

#[tokio::test(start_paused = true)]
async fn a_result_stands_once_the_next_round_has_begun() {
    let test = TestFest::hosted(&file("seats = 2\ngames = 1", 4, "")).await;
    let _players = test.players(4).await;
    test.play_to_end().await;
    test.assert_refused("replay 1", "the result stands").await;
}

#[tokio::test(start_paused = true)]
async fn one_who_is_withdrawn_in_mid_game_plays_no_more_and_comes_last() {
    let test = TestFest::hosted(&file("", 3, "")).await;
    let players = test.players(3).await;
    test.command("start").await;
    test.until(|view| heat(view).live.is_some()).await;
    test.command("withdraw Ada").await;
    let view = test.over().await;
    assert_eq!(
        (ranking(&view), players[0].ends(), players[1].ends()),
        (vec!["Bo", "Cy", "Ada"], 1, 3)
    );
    assert_eq!(view.divisions[0].standings[2].status, Status::Withdrawn);
}

#[tokio::test(start_paused = true)]
async fn the_next_round_waits_for_a_game_whose_heat_a_withdrawal_has_ended() {
    let test = TestFest::hosted(&file("format = 'swiss'\nrounds = 2\nseats = 2", 3, "")).await;
    let _players = test.players(3).await;
    test.command("start").await;
    let view = test.until(|view| heat(view).live.is_some()).await;
    test.command(&format!("withdraw {}", heat(&view).entrants[0].name)).await;
    test.assert_refused("start", "still being played").await;
    test.until(|view| view.games == 1).await;
    assert_eq!(test.play_to_end().await.games, 4);
}

#[tokio::test(start_paused = true)]
async fn a_latecomer_joins_from_the_next_round_and_is_remembered() {
    let test = TestFest::hosted(&file("format = 'swiss'\nrounds = 2\ngames = 1", 2, "")).await;
    let _players = test.players(2).await;
    test.command("start").await;
    test.assert_refused("add ada", "already entered").await;
    test.assert_refused("add A name that is far too long for a snake", "will not do").await;
    test.assert_refused("add human Zed", "no human division").await;
    let reply = test.command("add Zed").await;
    assert!(reply.contains("from round 2") && reply.contains(&test.token("Zed")), "{reply}");
    test.until(|view| view.games == 1).await;

    let test = test.kill().await.open(Mode::Hosted).await.unwrap();
    let _players = (test.players(2).await, test.player("Zed", 200).await);
    let view = test.play_to_end().await;
    assert_eq!(view.divisions[0].rounds[1].heats[0].entrants[0].name, "Zed");
    test.assert_refused("add Yan", "too late").await;
}

#[tokio::test(start_paused = true)]
async fn a_new_bot_comes_only_from_the_file_and_never_in_mid_heat() {
    let test = TestFest::hosted(&file("format = 'swiss'\nrounds = 2\ngames = 2", 2, "")).await;
    let _players = test.players(2).await;
    test.command("start").await;
    test.until(|view| view.games == 1).await;
    test.files.edit(|file| file.replace("'Bo'", "'Bo'\nbot = 'pathfnder'"));
    test.assert_refused("replace Bo", "heat").await;
    test.until(|view| view.games == 2).await;
    test.assert_refused("replace Bo", "fest.toml:").await;

    test.files
        .edit(|file| file.replace("pathfnder", "pathfinder") + &entrant("Zed", "bot = 'random'"));
    assert!(test.command("replace Bo").await.contains("plays as pathfinder"));
    assert!(test.command("add zed").await.contains("plays as random"));
    let with_command = r#"{"command": "replace_bot", "name": "Bo", "bot": "cmd:true"}"#;
    assert!(serde_json::from_str::<Command>(with_command).is_err());

    let test = test.kill().await.open(Mode::Auto).await.unwrap();
    let _ada = test.players(1).await;
    let view = test.over().await;
    let last = &view.divisions[0].rounds[1].heats[0].entrants;
    assert!(last.len() == 3 && last.iter().all(|line| !line.absent), "the host runs Bo and Zed");
}
