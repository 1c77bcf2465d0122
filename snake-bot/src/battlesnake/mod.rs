//! Battlesnake's HTTP API, version 1, as a client, to seat a Battlesnake in a pit, and as a server,
//! to play a built-in bot under a Battlesnake engine.
//!
//! For the workspace alone: nothing here is promised.

mod api;
mod endpoint;
mod remote;
mod server;
mod sessions;
mod translation;
mod url;

use snake_client::Rules;

#[doc(hidden)]
pub use self::endpoint::http_config;
pub use self::{
    endpoint::Endpoint,
    remote::{Remote, Report},
    server::{address, run},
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
