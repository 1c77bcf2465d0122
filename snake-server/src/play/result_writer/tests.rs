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
