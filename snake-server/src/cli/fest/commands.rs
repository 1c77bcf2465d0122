//! Parses the commands that the host types.

use snake_shared::GameId;

use crate::contest::{Division, closest_match, name_key};
use crate::fest::{Command, View};

pub const HELP: &str = "\
start [HEAT|all]   start the next heat, a given one, or the whole round
status             the current round, and who is missing (or just press Enter)
table              the standings
who                who is connected, and how late their turns are
tokens             every entrant's token: mind the projector
log NAME           what a bot printed, and why it did not qualify
pause, resume      stop and restart every game and grace period
forfeit [HEAT]     stop waiting: those who are not connected forfeit
replay GAME        void a game, finished or under way, and play it again
replay heat HEAT   void a whole heat, forfeits included
withdraw NAME      take an entrant out
add NAME           enter a latecomer from the next round
replace NAME       take an entrant's bot from the file again
check NAME         run an entrant's qualification again
reissue NAME       give an entrant a new token
quit               stop; the same command line goes on from here
Where it matters, put the division first: start human 2, withdraw automated Vipers";

const VERBS: &[&str] = &[
    "start", "status", "table", "who", "tokens", "log", "pause", "resume", "forfeit", "replay",
    "withdraw", "add", "replace", "check", "reissue", "help", "quit",
];

#[derive(Debug, PartialEq, Eq)]
pub enum HostInput {
    Command(Command),
    Status,
    Table,
    Connections,
    Tokens,
    Log(String),
    Help,
    Quit,
}

pub fn parse(line: &str, view: &View) -> Result<HostInput, String> {
    let (verb, rest) = first_word(line);
    let verb = verb.to_lowercase();
    let standings = || view.divisions.iter().flat_map(|it| &it.standings);
    let is_entrant = |text: &str| standings().any(|it| name_key(&it.name) == name_key(text));
    let (word, after) = first_word(rest);
    let named =
        Division::ALL.into_iter().find(|division| division.as_str().eq_ignore_ascii_case(word));
    // An entrant may well be called "Human League".
    let takes_name =
        ["log", "withdraw", "add", "replace", "check", "reissue"].contains(&verb.as_str());
    let division = named.filter(|_| !(takes_name && is_entrant(rest)));
    let rest = if division.is_some() { after } else { rest };

    let unquoted = rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let name = || match rest {
        "" => Err(format!("{verb} needs a name, as in: {verb} Vipers")),
        _ => Ok(unquoted.filter(|_| !is_entrant(rest)).unwrap_or(rest).to_owned()),
    };
    let heat_text = rest.to_lowercase();
    let names_heat = heat_text.starts_with("heat");
    let heat = || match heat_text.trim_start_matches("heat").trim() {
        "" => Ok(None),
        text => text
            .parse()
            .map(Some)
            .map_err(|_| format!("{text:?} is not a heat's number: `status` lists the heats")),
    };
    let without_arguments = |input| match rest.is_empty() && division.is_none() {
        true => Ok(input),
        false => Err(format!("{verb} is for the whole fest, and takes nothing after it")),
    };
    let command = match verb.as_str() {
        "" | "status" => return Ok(HostInput::Status),
        "table" | "standings" => return Ok(HostInput::Table),
        "who" => return Ok(HostInput::Connections),
        "tokens" => return without_arguments(HostInput::Tokens),
        "help" | "?" => return Ok(HostInput::Help),
        "quit" | "exit" => return without_arguments(HostInput::Quit),
        "log" => return name().map(HostInput::Log),
        "pause" => return without_arguments(HostInput::Command(Command::Pause)),
        "resume" => return without_arguments(HostInput::Command(Command::Resume)),
        "start" if heat_text == "all" => Command::StartRound { division, round: None },
        "start" => Command::Start { division, round: None, heat: heat()? },
        "forfeit" => Command::Forfeit { division, heat: heat()? },
        "replay" if names_heat => Command::ReplayHeat {
            division,
            round: None,
            heat: heat()?.ok_or("say which heat, as in: replay heat 2")?,
        },
        "replay" => {
            let id = heat_text.trim_start_matches("game").trim().trim_start_matches('#').parse();
            let id =
                id.map_err(|_| "say which game or heat, as in: replay 12, or: replay heat 2")?;
            Command::Replay { game: GameId(id) }
        }
        "withdraw" => Command::Withdraw { division, name: name()? },
        "add" => Command::Add { division, name: name()? },
        "replace" => Command::ReplaceBot { name: name()? },
        "check" => Command::Check { name: name()? },
        "reissue" => Command::Reissue { division, name: name()? },
        _ => {
            let help = closest_match(&verb, VERBS.iter().copied())
                .map_or("type `help`".into(), |verb| format!("did you mean `{verb}`?"));
            return Err(format!("unknown command {verb:?}: {help}"));
        }
    };
    Ok(HostInput::Command(command))
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_becomes_the_command_that_it_says() {
        let human = Some(Division::Human);
        let name = "Boa Bunch".to_owned();
        for (line, command) in [
            ("start", Command::Start { division: None, round: None, heat: None }),
            (
                " START Human heat 2\r",
                Command::Start { division: human, round: None, heat: Some(2) },
            ),
            ("start human all", Command::StartRound { division: human, round: None }),
            ("replay #12", Command::Replay { game: GameId(12) }),
            ("replay human heat 2", Command::ReplayHeat { division: human, round: None, heat: 2 }),
            ("withdraw human Boa Bunch", Command::Withdraw { division: human, name }),
            ("add \"Human League\"", Command::Add { division: None, name: "Human League".into() }),
        ] {
            assert_eq!(parse(line, &View::default()), Ok(HostInput::Command(command)));
        }
    }

    #[test]
    fn a_line_that_is_no_command_says_what_would_be() {
        for (line, help) in [
            ("strat", "`start`"),
            ("start two", "heat's number"),
            ("withdraw", "needs a name"),
            ("pause human", "whole fest"),
            ("replay", "replay 12"),
        ] {
            let error = parse(line, &View::default()).unwrap_err();
            assert!(error.contains(help), "{error}");
        }
    }
}
