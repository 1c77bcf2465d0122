//! What the host can do on the day.

use std::time::Duration;

use snake_server::fest::{
    Command, Mode,
    view::{HeatState, Status},
};
use tokio::time::sleep;

use super::day::{Day, entrant, file, heat, ranking};

const A_WHILE: Duration = Duration::from_secs(600);

#[tokio::test(start_paused = true)]
async fn each_heat_waits_for_the_host() {
    let day = Day::hosted(&file("seats = 2\ngames = 2", 4, "")).await;
    let _players = day.players(4).await;
    sleep(A_WHILE).await;
    assert_eq!(day.fest.view().games, 0);

    day.order("start 2").await;
    day.is_refused("start 2", "no heat 2 is waiting").await;
    sleep(A_WHILE).await;
    assert_eq!((day.fest.view().games, heat(&day.fest.view()).state), (2, HeatState::Drawn));

    let stale = Command::Start { division: None, round: Some(2), heat: Some(1) };
    assert!(day.fest.command(stale).await.unwrap_err().0.contains("in round 1"));
    assert_eq!(day.see_out().await.divisions[0].podium[0].name, "Ada");
    day.is_refused("start", "the fest is over").await;
}

#[tokio::test(start_paused = true)]
async fn a_command_that_could_mean_either_division_asks_which() {
    let day = Day::hosted(&file("", 3, "division = 'both'")).await;
    for line in ["start", "withdraw Ada", "add Zed", "reissue Bo"] {
        day.is_refused(line, "which division").await;
    }
    day.order("start human").await;
    assert!(day.order("start").await.contains("automated"));
    day.is_refused("withdraw Adda", "did you mean Ada").await;
}

#[tokio::test(start_paused = true)]
async fn a_pause_stops_the_game_where_it_is() {
    let day = Day::hosted(&file("games = 1", 2, "division = 'human'")).await;
    let _players = day.players(2).await;
    day.order("start").await;
    let id = heat(&*day.until(|view| heat(view).live.is_some()).await).live.unwrap();
    sleep(Duration::from_secs(4)).await;
    day.order("pause").await;
    day.is_refused("pause", "already paused").await;
    let game = day.arena.running_games().get(id).unwrap().game;
    let tick = game.tick();
    sleep(A_WHILE).await;
    assert!(tick > 0 && game.tick() == tick && day.fest.view().paused.is_some());
    day.order("resume").await;
    assert_eq!(ranking(&*day.over().await), ["Ada", "Bo"]);
}

#[tokio::test(start_paused = true)]
async fn a_spoiled_game_is_kept_as_void_and_played_again_with_another_seed() {
    let day = Day::hosted(&file("games = 2", 2, "")).await;
    let players = day.players(2).await;
    day.order("start").await;
    day.until(|view| heat(view).live.is_some()).await;
    day.order("pause").await;
    day.order("replay 1").await;
    day.is_refused("replay 1", "already void").await;
    day.is_refused("replay 99", "not a game of this fest").await;
    day.order("resume").await;
    day.over().await;
    day.order("replay #3").await;
    let view = day.over().await;

    let games = day.disk.games().await;
    assert_eq!(games.iter().map(|game| game.void).collect::<Vec<_>>(), [true, false, true, false]);
    assert!(games.iter().all(|game| game.has_replay));
    assert_ne!(games[0].outcome.seed, games[1].outcome.seed);
    assert_eq!((view.games, view.divisions[0].standings[0].wins, players[0].ends()), (2, 2, 4));
}

#[tokio::test(start_paused = true)]
async fn replaying_a_heat_voids_the_game_under_way_even_after_an_earlier_one_was_voided() {
    let day = Day::hosted(&file("", 2, "")).await;
    let _players = day.players(2).await;
    day.order("start").await;
    day.until(|view| view.games == 2 && heat(view).live.is_some()).await;
    day.order("replay 1").await;
    day.order("replay heat 1").await;
    assert_eq!(day.over().await.games, 3);
    let voids: Vec<bool> = day.disk.games().await.iter().map(|game| game.void).collect();
    assert_eq!(voids, [true, true, true, false, false, false]);
}

#[tokio::test(start_paused = true)]
async fn a_result_stands_once_the_next_round_has_begun() {
    let day = Day::hosted(&file("seats = 2\ngames = 1", 4, "")).await;
    let _players = day.players(4).await;
    day.see_out().await;
    day.is_refused("replay 1", "the result stands").await;
}

#[tokio::test(start_paused = true)]
async fn one_who_is_withdrawn_in_mid_game_plays_no_more_and_comes_last() {
    let day = Day::hosted(&file("", 3, "")).await;
    let players = day.players(3).await;
    day.order("start").await;
    day.until(|view| heat(view).live.is_some()).await;
    day.order("withdraw Ada").await;
    let view = day.over().await;
    assert_eq!(
        (ranking(&view), players[0].ends(), players[1].ends()),
        (vec!["Bo", "Cy", "Ada"], 1, 3)
    );
    assert_eq!(view.divisions[0].standings[2].status, Status::Withdrawn);
}

#[tokio::test(start_paused = true)]
async fn the_next_round_waits_for_a_game_whose_heat_a_withdrawal_has_ended() {
    let day = Day::hosted(&file("format = 'swiss'\nrounds = 2\nseats = 2", 3, "")).await;
    let _players = day.players(3).await;
    day.order("start").await;
    let view = day.until(|view| heat(view).live.is_some()).await;
    day.order(&format!("withdraw {}", heat(&view).entrants[0].name)).await;
    day.is_refused("start", "still being played").await;
    day.until(|view| view.games == 1).await;
    assert_eq!(day.see_out().await.games, 4);
}

#[tokio::test(start_paused = true)]
async fn a_latecomer_joins_from_the_next_round_and_is_remembered() {
    let day = Day::hosted(&file("format = 'swiss'\nrounds = 2\ngames = 1", 2, "")).await;
    let _players = day.players(2).await;
    day.order("start").await;
    day.is_refused("add ada", "already entered").await;
    day.is_refused("add A name that is far too long for a snake", "will not do").await;
    day.is_refused("add human Zed", "no human division").await;
    let reply = day.order("add Zed").await;
    assert!(reply.contains("from round 2") && reply.contains(&day.token("Zed")), "{reply}");
    day.until(|view| view.games == 1).await;

    let day = day.kill().await.open(Mode::Hosted).await.unwrap();
    let _players = (day.players(2).await, day.player("Zed", 200).await);
    let view = day.see_out().await;
    assert_eq!(view.divisions[0].rounds[1].heats[0].entrants[0].name, "Zed");
    day.is_refused("add Yan", "too late").await;
}

#[tokio::test(start_paused = true)]
async fn a_new_bot_comes_only_from_the_file_and_never_in_mid_heat() {
    let day = Day::hosted(&file("format = 'swiss'\nrounds = 2\ngames = 2", 2, "")).await;
    let _players = day.players(2).await;
    day.order("start").await;
    day.until(|view| view.games == 1).await;
    day.disk.edit(|file| file.replace("'Bo'", "'Bo'\nbot = 'pathfnder'"));
    day.is_refused("replace Bo", "heat").await;
    day.until(|view| view.games == 2).await;
    day.is_refused("replace Bo", "fest.toml:").await;

    day.disk
        .edit(|file| file.replace("pathfnder", "pathfinder") + &entrant("Zed", "bot = 'random'"));
    assert!(day.order("replace Bo").await.contains("plays as pathfinder"));
    assert!(day.order("add zed").await.contains("plays as random"));
    let with_command = r#"{"command": "replace_bot", "name": "Bo", "bot": "cmd:true"}"#;
    assert!(serde_json::from_str::<Command>(with_command).is_err());

    let day = day.kill().await.open(Mode::Auto).await.unwrap();
    let _ada = day.players(1).await;
    let view = day.over().await;
    let last = &view.divisions[0].rounds[1].heats[0].entrants;
    assert!(last.len() == 3 && last.iter().all(|line| !line.absent), "the host runs Bo and Zed");
}
