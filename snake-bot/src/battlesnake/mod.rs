//! Battlesnake's HTTP API, version 1, as a client, to seat a Battlesnake in a pit, and as a server,
//! to play a built-in bot under a Battlesnake engine.
//!
//! For the workspace alone: nothing here is promised.
// Each side uses only its own half of the translation.
#![cfg_attr(
    not(all(feature = "battlesnake-client", feature = "battlesnake-server")),
    allow(dead_code)
)]

mod api;
#[cfg(feature = "battlesnake-client")]
mod endpoint;
mod quote;
#[cfg(feature = "battlesnake-client")]
mod remote;
#[cfg(feature = "battlesnake-server")]
mod server;
#[cfg(feature = "battlesnake-server")]
mod sessions;
mod translation;
#[cfg(feature = "battlesnake-client")]
mod url;

use snake_client::Rules;

#[cfg(feature = "battlesnake-server")]
pub use self::server::{address, run};
#[cfg(feature = "battlesnake-client")]
pub use self::{
    endpoint::{Endpoint, http_config},
    remote::{Remote, Report},
    url::{Url, UrlError},
};

/// A warning for a host who seats a Battlesnake under rules that the API cannot express.
pub fn rules_warning(rules: &Rules) -> Option<String> {
    let standard = Rules::BATTLESNAKE;
    let differences = [
        ("growth", rules.growth != standard.growth),
        ("health", rules.health != standard.health),
        ("head_on", rules.head_on != standard.head_on),
        ("winner", rules.winner != standard.winner),
        ("start_length", rules.start_length != standard.start_length),
        ("board size", (rules.width, rules.height) != (standard.width, standard.height)),
    ];
    let differing: Vec<_> =
        differences.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect();
    (!differing.is_empty()).then(|| {
        format!(
            "a Battlesnake may misjudge these rules, which differ from its own in {}; \
             the battlesnake preset is the game that it knows",
            differing.join(", ")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rules_that_a_battlesnake_may_misjudge_get_a_warning() {
        let mut rules = Rules::BATTLESNAKE;
        rules.apples = 5;
        rules.max_ticks = 300;
        assert_eq!(rules_warning(&rules), None);
        rules.growth = 2;
        assert!(rules_warning(&rules).unwrap().contains("in growth;"));
        assert!(rules_warning(&Rules::SNAKES).unwrap().contains("head_on, winner, board size"));
    }
}
