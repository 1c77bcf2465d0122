//! What each entrant is told of where it stands.

use snake_server::fest::views::{HeatState, Stage};

use super::harness::{TestFest, file, heat};

async fn stage(test: &TestFest, name: &str) -> Stage {
    test.fest.entrant_view(&test.token(name)).await.unwrap().details.stage
}

/// The names in the first round's first heat, best first, and the one that has a bye.
fn first_heat_and_bye(test: &TestFest) -> [String; 3] {
    let view = test.fest.view();
    let name = |index: usize| heat(&view).entrants[index].name.clone();
    [name(0), name(1), view.divisions[0].rounds[0].byes[0].clone()]
}

#[tokio::test(start_paused = true)]
async fn going_through_a_bye_and_the_title_are_told_apart() {
    let test = TestFest::hosted(&file("format = 'knockout'\nseats = 2\ngames = 1", 5, "")).await;
    let _players = test.players(5).await;
    assert_eq!(stage(&test, &first_heat_and_bye(&test)[0]).await, Stage::InHeat);
    test.command("start 1").await;
    test.until(|view| heat(view).state == HeatState::Over).await;
    let [winner, loser, bye] = first_heat_and_bye(&test);
    assert_eq!(stage(&test, &winner).await, Stage::Through);
    assert_eq!(stage(&test, &loser).await, Stage::KnockedOut);
    assert_eq!(stage(&test, &bye).await, Stage::Bye);

    test.command("add Zed").await;
    assert_eq!(stage(&test, "Zed").await, Stage::Latecomer);
    test.command("withdraw Zed").await;
    assert_eq!(stage(&test, "Zed").await, Stage::Withdrawn);

    let view = test.play_to_end().await;
    let podium = &view.divisions[0].podium;
    assert_eq!(stage(&test, &podium[0].name).await, Stage::Champion);
    assert_eq!(stage(&test, &podium[1].name).await, Stage::Finished);
}

#[tokio::test(start_paused = true)]
async fn a_missing_entrant_is_told_its_time_left_and_then_that_it_missed_its_heat() {
    let settings = "format = 'swiss'\nseats = 2\ngames = 1\ngrace = 30";
    let test = TestFest::hosted(&file(settings, 5, "")).await;
    let [present, absent, _] = first_heat_and_bye(&test);
    let _player = test.player(&present, 10).await;
    test.command("start 1").await;
    test.until(|view| heat(view).forfeit_in == Some(20)).await;
    let own = test.fest.entrant_view(&test.token(&absent)).await.unwrap();
    let next = own.details.next_heat.unwrap();
    assert_eq!((next.missing, next.forfeit_in), (vec![absent.clone()], Some(20)));

    test.until(|view| heat(view).state == HeatState::Over).await;
    assert_eq!(stage(&test, &absent).await, Stage::MissedHeat);
    assert_eq!(stage(&test, &present).await, Stage::Waiting);
}
