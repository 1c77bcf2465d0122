//! Every sample, and seeded mutations of it. Files named `finding-…` once broke a parser.

use std::{fs, panic::catch_unwind, path::Path};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use snake_fuzz::PARSERS;

const MUTATIONS: u64 = 400;

fn mutate(sample: &[u8], seed: u64) -> Vec<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut bytes = sample.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let index = rng.random_range(0..bytes.len());
        let borrowed = sample[rng.random_range(0..sample.len())];
        match rng.random_range(0..4) {
            0 => bytes[index] = rng.random(),
            1 => bytes[index] = borrowed,
            2 if bytes.len() > 1 => _ = bytes.remove(index),
            _ => bytes.insert(index, borrowed),
        }
    }
    bytes
}

#[test]
fn every_parser_takes_its_samples_and_survives_their_mutations() {
    for (name, parser) in PARSERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name);
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let sample = fs::read(&path).unwrap();
            let is_finding = path.file_name().unwrap().to_string_lossy().starts_with("finding-");
            assert!(parser(&sample) || is_finding, "{path:?} is refused");
            for seed in 0..MUTATIONS {
                let survived = catch_unwind(|| parser(&mutate(&sample, seed)));
                assert!(survived.is_ok(), "{path:?}, mutated with seed {seed}");
            }
        }
    }
}
