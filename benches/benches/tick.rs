//! A whole tick with no sockets, and the snapshot's two encodings.

mod short_criterion;

use std::{
    hint::black_box,
    io,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    task::{Context, Poll},
    time::Instant,
};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use snake_benches::rings::Rings;
use snake_server::{
    game::{Input, Referee, SharedSnapshot, Timing},
    session::Outbox,
};
use snake_shared::{
    Game, GameId, Seed,
    wire::{Encoding, Reader, ServerMessage, Steer, encode_snapshot},
};
use tokio::io::AsyncWrite;

const ENCODINGS: [(&str, Encoding); 2] = [("binary", Encoding::Binary), ("json", Encoding::Json)];

/// A reader that takes everything at once, and counts the writes.
struct WriteCounter(Arc<AtomicU64>);

impl AsyncWrite for WriteCounter {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Poll::Ready(Ok(black_box(bytes).len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

fn whole_tick(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tick");
    for (snakes, (name, encoding)) in [4, 8, 64].into_iter().flat_map(|n| ENCODINGS.map(|e| (n, e)))
    {
        let (rings, writes) = (Rings::new(snakes, 7), Arc::<AtomicU64>::default());
        let readers: Vec<_> =
            (0..snakes).map(|_| Outbox::new(WriteCounter(writes.clone()))).collect();
        readers.iter().for_each(|reader| reader.set_encoding(encoding));
        group.bench_function(format!("{snakes} players, {name}"), |bencher| {
            bencher.iter_custom(|ticks| {
                let (game, began) = (Game::from_pit(rings.pit.clone(), Seed(1)), Instant::now());
                let mut referee =
                    Referee::new(game, Timing::headless(100), vec![false; snakes], began);
                for (tick, directions) in (0..ticks as u32).zip(rings.lap.iter().cycle()) {
                    let now = Instant::now();
                    for (seat, &direction) in directions.iter().enumerate() {
                        referee.receive(
                            seat,
                            Input::Answer { tick, to: Steer::Compass(direction) },
                            now,
                        );
                    }
                    referee.advance(now);
                    let snapshot =
                        SharedSnapshot::new(GameId(1), referee.pit(), now, referee.deadline());
                    readers.iter().for_each(|reader| reader.send_snapshot(&snapshot));
                }
                let elapsed = began.elapsed();
                assert_eq!(referee.pit().living().count(), snakes);
                assert_eq!(writes.swap(0, Ordering::Relaxed), ticks * snakes as u64);
                elapsed
            });
        });
    }
}

fn snapshots(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("snapshot");
    for (snakes, length) in [(4, 30), (64, 500)] {
        let pit = Rings::winding(snakes, if length > 30 { 32 } else { 16 }, length).pit;
        for (name, encoding) in ENCODINGS {
            let mut bytes = Vec::new();
            let encode = |bytes: &mut Vec<u8>| {
                bytes.clear();
                encode_snapshot(GameId(1), black_box(&pit), Some(100), encoding, bytes);
            };
            let decode = |reader: &mut Reader| match ServerMessage::decode(
                reader.next_frame().unwrap().unwrap(),
            ) {
                Ok(Some(ServerMessage::Snapshot(read))) => read.to_pit(*pit.rules()).unwrap(),
                other => panic!("{other:?}"),
            };
            let arrived = |bytes: &[u8]| {
                let mut reader = Reader::of_server(encoding);
                reader.push(bytes);
                reader
            };
            encode(&mut bytes);
            assert_eq!(decode(&mut arrived(&bytes)), pit);
            let title = format!("{snakes} snakes of {length}, {name}, {} bytes", bytes.len());
            group.bench_function(format!("encode {title}"), |b| b.iter(|| encode(&mut bytes)));
            group.bench_function(format!("decode {title}"), |bencher| {
                bencher.iter_batched_ref(|| arrived(&bytes), decode, BatchSize::LargeInput);
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = short_criterion::short_criterion();
    targets = whole_tick, snapshots
}
criterion_main!(benches);
