use super::*;

#[tokio::test(start_paused = true)]
async fn an_error_that_may_pass_is_a_stall_that_ends_by_itself() {
    let mut writer = ResultWriter::new(Store::in_memory().unwrap());
    assert_eq!(writer.tolerate::<()>(Err(StoreError::Closed)), Err(StoreError::Closed));
    assert_eq!(writer.stall(), None);

    let began = Instant::now();
    assert_eq!(writer.tolerate::<()>(Err(StoreError::DiskFull)), Ok(None));
    assert_eq!(writer.stall(), Some(StoreError::DiskFull));
    while writer.stall().is_some() {
        writer.changed().await;
    }
    assert_eq!(began.elapsed(), RETRY_AFTER);
}

#[test]
fn only_a_full_disk_is_announced_as_losing_nothing() {
    let promises = |error: StoreError| error.pause_notice().contains("Nothing is lost");
    assert!(promises(StoreError::DiskFull));
    assert!(!promises(StoreError::Unavailable("disk I/O error".into())));
    assert!(!promises(StoreError::Moved { path: "games.db".into(), copy: None }));
}

#[cfg(unix)]
#[tokio::test]
async fn even_a_casual_game_waits_for_a_database_that_was_moved() {
    let folder = tempfile::TempDir::new().unwrap();
    let (path, moved) = (folder.path().join("games.db"), folder.path().join("moved.db"));
    let writer = ResultWriter::new(Store::open(&path).unwrap());
    std::fs::rename(&path, &moved).unwrap();
    let game = crate::store::tests::finished_game(1, &["Ada", "Bob"]);
    let put_back = async {
        writer.receiver.clone().wait_for(|status| status.games_waiting == 1).await.unwrap();
        assert!(matches!(writer.store().next_game_id().await, Err(StoreError::Moved { .. })));
        std::fs::rename(&moved, &path).unwrap();
    };
    let (saved, ()) = tokio::join!(writer.save(&game, GameMeta::casual("main")), put_back);
    assert_eq!((saved, writer.games_stored(), writer.stall()), (Ok(()), 1, None));
    writer.store().close().await;
}
