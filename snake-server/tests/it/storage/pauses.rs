//! A host's pause lasts until the host ends it.

use super::{LADDER, Server, contests};

#[test]
fn a_pause_and_its_end_both_outlast_a_crash() {
    for (line, route) in [(LADDER, "ladder"), ("fest fest.toml --port 0", "fest")] {
        let folder = contests();
        let mut server = Server::start(&folder, line);
        for paused in [true, false] {
            server.set_paused(paused);
            server.running.kill();
            server = Server::start(&folder, line);
            assert_eq!(server.get(route)["paused"].is_string(), paused, "{line}");
        }
    }
}
