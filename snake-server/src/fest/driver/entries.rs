//! The host's commands that change who is entered, and how.

use snake_shared::names;

use super::Driver;
use crate::contest::{
    CommandError, Division, Entrant, FestFile, MAX_ENTRANTS, closest_match, name_key,
};
use crate::fest::bracket::Who;
use crate::fest::record::Decision;

const BOTS: Division = Division::Automated;

impl Driver {
    pub(super) fn find(
        &self,
        division: Option<Division>,
        name: &str,
    ) -> Result<(Division, Who), CommandError> {
        let has = |division| self.book.bracket(division).find(name).is_some();
        let found = self.division(division, has)?;
        if let Some(who) = self.book.bracket(found).find(name) {
            return Ok((found, who));
        }
        let searched =
            self.book.brackets().filter(|(it, _)| division.is_none_or(|named| named == *it));
        let known =
            searched.flat_map(|(_, bracket)| bracket.everyone().map(|who| bracket.name(who)));
        let help = closest_match(name, known).map(|name| format!(": did you mean {name}?"));
        let kind = division.map(|division| format!("{division} ")).unwrap_or_default();
        Err(format!("no {kind}entrant is called {name:?}{}", help.unwrap_or_default()).into())
    }

    pub(super) async fn withdraw(
        &mut self,
        division: Option<Division>,
        name: &str,
    ) -> Result<String, CommandError> {
        let (division, who) = self.find(division, name)?;
        let ruling = self.book.bracket(division).withdraw(who)?;
        self.decide(Decision::Ruling { division, ruling }, &[]).await?;
        let name = &self.field.get(division, who).name;
        Ok(format!("{name} is withdrawn from the {division} division."))
    }

    pub(super) async fn add(
        &mut self,
        division: Option<Division>,
        name: &str,
    ) -> Result<String, CommandError> {
        let file = self.reread()?;
        let division = self.division_to_join(division, name, &file)?;
        let (entrant, bracket) = (file.entrant(division, name), self.book.bracket(division));
        let known = bracket.find(name);
        let name = match (known, entrant) {
            (Some(who), _) => bracket.name(who),
            (None, Some(entrant)) => &entrant.name,
            (None, None) => {
                names::check(name).map_err(|why| format!("{name:?} will not do: {why}"))?
            }
        };
        let (name, ruling) = (name.to_owned(), bracket.enter(name)?);
        if bracket.everyone().filter(|&who| !bracket.is_withdrawn(who)).count() >= MAX_ENTRANTS {
            return Err(format!("the {division} division is full, with {MAX_ENTRANTS}").into());
        }
        let round = bracket.begun() + 1;

        if division == BOTS && self.book.terms.bots.get(&name_key(&name)) != line(entrant).as_ref()
        {
            known.map_or(Ok(()), |who| self.ensure_idle(who))?;
            self.decide(Decision::Replaced { name: name.clone(), bot: line(entrant) }, &[]).await?;
        }
        self.decide(Decision::Ruling { division, ruling }, &[]).await?;
        let who = self.book.bracket(division).find(&name).expect("it has just been entered");
        self.field.enrol(&self.book, division, who, entrant);
        let how = self.way_in(division, who);
        Ok(format!("{name} joins the {division} division from round {round}, and {how}."))
    }

    /// The division that the host named, or else the one that the file or the fest has `name` in.
    fn division_to_join(
        &self,
        named: Option<Division>,
        name: &str,
        file: &FestFile,
    ) -> Result<Division, CommandError> {
        let is_withdrawn = |division| {
            let bracket = self.book.has(division).then(|| self.book.bracket(division))?;
            Some(bracket.is_withdrawn(bracket.find(name)?))
        };
        let is_known =
            |&it: &Division| file.entrant(it, name).is_some() || is_withdrawn(it).is_some();
        let known: Vec<Division> = Division::ALL.into_iter().filter(is_known).collect();
        match known[..] {
            [only] => self.division(named.or(Some(only)), |_| true),
            _ => self.division(named, |division| is_withdrawn(division) != Some(false)),
        }
    }

    pub(super) async fn replace_bot(&mut self, name: &str) -> Result<String, CommandError> {
        let (_, who) = self.find(Some(BOTS), name)?;
        self.ensure_idle(who)?;
        self.book.bracket(BOTS).may_change_bot(who)?;
        let (file, name) = (self.reread()?, self.field.get(BOTS, who).name.clone());
        let Some(entrant) = file.entrant(BOTS, &name) else {
            let path = self.programme.path.display();
            return Err(format!("{name} is not in {path}: enter it there with its bot").into());
        };
        self.decide(Decision::Replaced { name: name.clone(), bot: line(Some(entrant)) }, &[])
            .await?;
        self.field.enrol(&self.book, BOTS, who, Some(entrant));
        let calls = self.calls.iter_mut().filter(|(key, _)| key.0 == BOTS);
        calls.for_each(|(_, call)| call.bots.retain(|(owner, _)| *owner != who));
        let test = if self.programme.exam.is_some() { " It must qualify again." } else { "" };
        Ok(format!("{name} now {}.{test}", self.way_in(BOTS, who)))
    }

    pub(super) async fn reissue(
        &mut self,
        division: Option<Division>,
        name: &str,
    ) -> Result<String, CommandError> {
        let (division, who) = self.find(division, name)?;
        let player = self.field.get(division, who);
        let (name, connects) = (player.name.clone(), player.session().is_some());
        self.decide(Decision::Reissued { division, name: name.clone() }, &[]).await?;
        self.field.registry.register(
            division,
            &name,
            self.book.reissues(division, &name),
            connects,
        );
        Ok(format!("{name}'s token is now {}.", self.token(division, who)))
    }

    pub(super) fn token(&self, division: Division, who: Who) -> String {
        let token = self.field.registry.token(division, &self.field.get(division, who).name);
        token.expect("every entrant is listed at the registry").reveal()
    }

    fn way_in(&self, division: Division, who: Who) -> String {
        match &self.field.get(division, who).line {
            Some(line) => format!("plays as {line}"),
            None => format!("connects with the token {}", self.token(division, who)),
        }
    }

    /// The file as it is saved now: the one place that a new bot's command can come from.
    fn reread(&self) -> Result<FestFile, CommandError> {
        FestFile::load(&self.programme.path).map_err(|error| error.to_string().into())
    }
}

fn line(entrant: Option<&Entrant>) -> Option<String> {
    Some(entrant?.bot.as_ref()?.redacted())
}
