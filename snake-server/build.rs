fn main() {
    // The web arena's files are compiled in, and cargo would not notice a new one.
    println!("cargo::rerun-if-changed=web");
}
