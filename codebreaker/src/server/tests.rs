//! Sessions over in-memory streams, with the clock paused.

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::time::Instant;

use super::*;
use crate::code::Code;
use crate::hit_and_blow::HitAndBlow;

const MINUTE: Duration = Duration::from_secs(60);

struct Client(BufReader<DuplexStream>);

impl Client {
    /// Connects and reads the menu.
    async fn join(shared_game: &mut SharedGame<HitAndBlow>) -> Self {
        let (ours, theirs) = tokio::io::duplex(4096);
        tokio::spawn(session::play(theirs, shared_game.join().unwrap(), 10 * MINUTE));
        let mut client = Self(BufReader::new(ours));
        client.read_to("[EOR]").await;
        client
    }

    async fn send(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    async fn read_to(&mut self, needle: &str) -> String {
        let mut text = String::new();
        while !text.contains(needle) {
            assert_ne!(self.0.read_line(&mut text).await.unwrap(), 0, "{text}");
        }
        text
    }

    async fn rest(&mut self) -> String {
        let mut text = String::new();
        self.0.read_to_string(&mut text).await.unwrap();
        text
    }
}

fn shared_game() -> SharedGame<HitAndBlow> {
    SharedGame::new(HitAndBlow::new(Box::new(|| Code([1, 2, 3, 4]))), 2)
}

async fn waiting(shared_game: &mut SharedGame<HitAndBlow>) -> Client {
    let mut client = Client::join(shared_game).await;
    client.send("2\n").await;
    client.read_to("Waiting for").await;
    client
}

/// The first has the turn.
async fn pair(shared_game: &mut SharedGame<HitAndBlow>) -> (Client, Client) {
    let mut first = waiting(shared_game).await;
    let second = waiting(shared_game).await;
    first.read_to("[EOR]").await;
    (first, second)
}

#[tokio::test(start_paused = true)]
async fn quit_leaves_hit_and_blow_even_out_of_turn() {
    let (mut first, mut second) = pair(&mut shared_game()).await;
    second.send("Quit\r\n").await;
    assert!(second.rest().await.ends_with("Goodbye!\n"));
    assert!(first.rest().await.contains("Your opponent has left"));
}

fn minutes_since(start: Instant) -> u64 {
    start.elapsed().as_secs() / 60
}

#[tokio::test(start_paused = true)]
async fn ten_minutes_without_a_whole_line_end_a_session() {
    let start = Instant::now();
    let mut client = Client::join(&mut shared_game()).await;
    sleep(9 * MINUTE).await;
    client.send("1\n").await;
    client.read_to("[EOR]").await;
    sleep(9 * MINUTE).await;
    client.send("1 2 3").await;
    assert_eq!(client.rest().await, "You have been idle for too long - goodbye!\n");
    assert_eq!(minutes_since(start), 19);
}

#[tokio::test(start_paused = true)]
async fn a_wait_for_a_partner_ends_after_ten_minutes() {
    let start = Instant::now();
    let mut client = waiting(&mut shared_game()).await;
    assert_eq!(client.rest().await, "Nobody else came to play - goodbye!\n");
    assert_eq!(minutes_since(start), 10);
}

#[tokio::test(start_paused = true)]
async fn time_spent_waiting_is_not_held_against_a_player() {
    let (mut ann, mut bob) = pair(&mut shared_game()).await;
    sleep(9 * MINUTE).await;
    ann.send("5 5 5 5\n").await;
    sleep(9 * MINUTE).await;
    bob.send("1 2 3 4\n").await;
    assert!(bob.rest().await.contains("You win!"));
}

#[tokio::test(start_paused = true)]
async fn malformed_guesses_do_not_stretch_a_turn() {
    let start = Instant::now();
    let (mut ann, mut bob) = pair(&mut shared_game()).await;
    sleep(9 * MINUTE).await;
    ann.send("hmm\n").await;
    assert!(bob.rest().await.starts_with("Your opponent took too long"));
    assert!(ann.rest().await.ends_with("idle for too long - goodbye!\n"));
    assert_eq!(minutes_since(start), 10);
}

#[tokio::test(start_paused = true)]
async fn early_lines_are_kept_in_order_for_the_turn() {
    let (mut ann, mut bob) = pair(&mut shared_game()).await;
    bob.send("6 6 6 6\n1 2 3 4\n").await;
    let note = bob.read_to("until it is.\nIt is not your turn").await;
    assert!(!note.contains("[EOR]"));
    ann.send("5 5 5 5\n5 5 5 5\n").await;
    let text = bob.rest().await;
    assert!(text.contains("Your guess 1 of 4: 6 6 6 6"), "{text}");
    assert!(text.contains("Your guess 2 of 4: 1 2 3 4"), "{text}");
}

#[tokio::test(start_paused = true)]
async fn early_lines_have_a_limit() {
    let mut client = waiting(&mut shared_game()).await;
    client.send(&"x\n".repeat(session::MAX_EARLY_LINES + 1)).await;
    let text = client.rest().await;
    assert_eq!(text.matches("is kept").count(), session::MAX_EARLY_LINES);
    assert!(text.ends_with("too many lines out of turn - goodbye!\n"));
}

#[tokio::test(start_paused = true)]
async fn a_waiting_player_can_exit_at_once() {
    let (mut ann, mut bob) = pair(&mut shared_game()).await;
    bob.send("hello?\nexit\n").await;
    assert!(bob.rest().await.ends_with("\nGoodbye!\n"));
    assert!(ann.rest().await.starts_with("Your opponent has left"));
}

#[tokio::test(start_paused = true)]
async fn a_player_who_never_reads_is_dropped_and_frees_their_place() {
    let start = Instant::now();
    let mut shared_game = shared_game();
    let (mut ann, mut bob) = pair(&mut shared_game).await;
    assert!(shared_game.join().is_none());
    ann.send(&"x\n".repeat(500)).await;
    assert!(bob.rest().await.starts_with("Your opponent has left"));
    assert_eq!(start.elapsed().as_secs(), 30);
    assert!([shared_game.join(), shared_game.join()].iter().all(Option::is_some));
}

#[tokio::test(start_paused = true)]
async fn shutting_down_tells_both_players_the_real_reason() {
    let mut shared_game = shared_game();
    let (ann, bob) = pair(&mut shared_game).await;
    shared_game.shut_down();
    for mut client in [ann, bob] {
        assert_eq!(client.rest().await, "The server is shutting down - goodbye!\n");
    }
}
