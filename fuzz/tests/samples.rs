//! Every sample, and seeded mutations of it. Files named `finding-…` once broke a parser.

use std::{fs, panic::catch_unwind, path::Path};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use snake_fuzz::PARSERS;

const MUTATIONS: u64 = 400;

fn mutate(sample: &[u8], seed: u64) -> Vec<u8> {
    let (mut random, mut bytes) = (ChaCha8Rng::seed_from_u64(seed), sample.to_vec());
    for _ in 0..random.random_range(1..4) {
        let place = random.random_range(0..bytes.len());
        let borrowed = sample[random.random_range(0..sample.len())];
        match random.random_range(0..4) {
            0 => bytes[place] = random.random(),
            1 => bytes[place] = borrowed,
            2 if bytes.len() > 1 => _ = bytes.remove(place),
            _ => bytes.insert(place, borrowed),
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
