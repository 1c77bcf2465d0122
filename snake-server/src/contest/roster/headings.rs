//! The headings that school systems, forms and people give their columns.

use crate::contest::names::name_key;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    FirstName,
    LastName,
    /// What names a student whose name is blank.
    Login,
    Team,
    /// Some or all of a team's members, in one cell.
    Members,
    Division,
    Bot,
    /// Whether the row is a student or a teacher.
    Role,
    /// When someone joined a meeting. It marks a list in which a student can have several rows.
    Attendance,
}

/// Release 0.1.0 knew only these.
const PLAIN: [(Kind, &[&str]); 4] = [
    (Kind::Name, &["name", "names"]),
    (Kind::Team, &["team", "teams", "team name", "teamname"]),
    (Kind::Division, &["division", "divisions"]),
    (Kind::Bot, &["bot", "bots"]),
];

/// Without their spaces. Of two columns of one kind, the one that is earlier here is used.
const USUAL: [(Kind, &str); 8] = [
    (
        Kind::Name,
        "name fullname studentname student students displayname yourname yourfullname \
         participantname participant pupil pupilname learner learnername playername player entrant \
         sortablename lastnamefirstname firstnamelastname firstandlastname vollständigername nom \
         nomcomplet nombrecompleto naam",
    ),
    (
        Kind::FirstName,
        "firstname givenname givennames forename forenames studentfirstname first vorname prénom \
         nombre nome voornaam imię jméno křestníjméno förnamn fornavn etunimi",
    ),
    (
        Kind::LastName,
        "lastname surname familyname studentlastname last nachname familienname nomdefamille \
         apellidos apellido cognome sobrenome achternaam nazwisko příjmení efternamn etternavn \
         sukunimi",
    ),
    (
        Kind::Login,
        "identifier rosteridentifier username githubusername loginid sisloginid login email \
         emailaddress useremail studentemail emailadresse studentid studentnumber idnumber \
         orgdefinedid sisuserid",
    ),
    (
        Kind::Team,
        "team teamname yourteamname projectteam groupname group groups projectgroup projectgroups \
         teamnumber groupnumber groupcode gruppe gruppen groupe groupes équipe grupo grupos equipo \
         gruppo gruppi groep groepen grupa grupy skupina skupiny",
    ),
    (
        Kind::Members,
        "members teammembers groupmembers membernames teammembernames teammates member teammember \
         groupmember membername teammembername teammate",
    ),
    (Kind::Role, "role roles courserole rolename"),
    (Kind::Attendance, "jointime firstjoin timejoined useraction"),
];

/// A heading that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heading {
    pub kind: Kind,
    /// 0 for a plain heading. A lower rank is preferred.
    pub rank: usize,
}

impl Heading {
    pub fn plain(cell: &str) -> Option<Self> {
        let words = words(cell);
        let (kind, _) = PLAIN.iter().find(|(_, headings)| headings.contains(&words.as_str()))?;
        Some(Self { kind: *kind, rank: 0 })
    }

    pub fn usual(cell: &str) -> Option<Self> {
        Self::plain(cell).or_else(|| {
            // Forms add a hint in brackets, and number the questions for a team's members.
            let words = words(cell.split('(').next().unwrap_or_default());
            let letters: String = words.chars().filter(|it| it.is_alphabetic()).collect();
            let is_numbered = words.contains(|it: char| it.is_ascii_digit());
            if is_numbered && ["student", "studentname", "player"].contains(&letters.as_str()) {
                return Some(Self { kind: Kind::Members, rank: 1 });
            }
            let found = USUAL.iter().find_map(|(kind, headings)| {
                let index = headings.split(' ').position(|heading| heading == letters)?;
                Some(Self { kind: *kind, rank: index + 1 })
            });
            // "Team 1" is a team's name, and not a heading.
            found.filter(|heading| !is_numbered || heading.kind == Kind::Members)
        })
    }

    pub fn is_plain(self) -> bool {
        self.rank == 0
    }
}

/// A heading without the differences of case, spacing and punctuation that mean nothing.
pub fn words(cell: &str) -> String {
    name_key(&cell.replace(['_', '-'], " ")).trim_end_matches([':', '*', ' ']).to_owned()
}
