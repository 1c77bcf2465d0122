use std::fs;

use crate::contest::{Entrant, FestFile, LadderFile};

const PEOPLE: [&str; 3] = ["Ada Voss", "Bo Lindqvist", "Zoë Park"];
const SORTED: [&str; 3] = ["Voss, Ada", "Lindqvist, Bo", "Park, Zoë"];
const TEAMS: [&str; 2] = ["Asps: Ada Voss+Bo Lindqvist", "Kraits: Zoë Park"];

fn load(roster: impl AsRef<[u8]>, keys: &str, is_plain: bool) -> Result<FestFile, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fest.toml");
    fs::write(&path, format!("name = 'F'\nroster = 'class.csv'\n{keys}")).unwrap();
    fs::write(folder.path().join("class.csv"), roster).unwrap();
    FestFile::load_stored(&path, |_| is_plain).map_err(|error| error.to_string())
}

/// Checks the entrants, and that the report has each of `phrases`.
#[track_caller]
fn assert_reads(file: Result<FestFile, String>, entrants: &[&str], phrases: &[&str]) {
    let file = file.unwrap();
    let show = |it: &Entrant| match &it.members[..] {
        [] => it.name.clone(),
        members => format!("{}: {}", it.name, members.join("+")),
    };
    let report = file.roster_reading.report;
    assert_eq!(file.entrants.iter().map(show).collect::<Vec<_>>(), entrants, "{report}");
    phrases.iter().for_each(|phrase| assert!(report.contains(phrase), "{phrase} in {report}"));
}

fn usual(roster: impl AsRef<[u8]>) -> Result<FestFile, String> {
    load(roster, "", false)
}

const CLASSROOM: &str = "identifier,github_username,github_id,name\nv1,av,1,Ada Voss\n\
    Bo Lindqvist,bl,2,\nZoë Park,,,\n";
const CANVAS_GROUPS: &str = "name,canvas_user_id,login_id,sections,group_name,canvas_group_id\n\
    Ada Voss,1,av,A,Asps,7\nBo Lindqvist,2,bl,A,Asps,7\nZoë Park,3,zp,A,Kraits,8\n";

#[test]
fn github_classroom_names_a_student_with_no_profile_name_by_the_identifier() {
    let named = r#"Named from "identifier": line 3 ("Bo Lindqvist"), line 4 ("Zoë Park")"#;
    assert_reads(usual(CLASSROOM), &PEOPLE, &["3 individuals. Read as UTF-8", named]);
}

#[test]
fn groups_are_teams_in_canvas_moodle_blackboard_and_brightspace() {
    assert_reads(usual(CANVAS_GROUPS), &TEAMS, &[r#"names from "name", teams from "group_name""#]);
    for (header, separator) in [
        ("First name,Last name,Email address,Groups", ","),
        ("Vorname,Nachname,E-Mail-Adresse,Gruppen", ";"),
        ("Prénom,Nom,Adresse de courriel,Groupes", ";"),
        ("First Name,Last Name,User Name,Group Code", "\t"),
        ("First Name,Last Name,OrgDefinedId,Project Groups", ","),
    ] {
        let text = format!("{header}\nAda,Voss,#1,Asps\nBo,Lindqvist,#2,Asps\nZoë,Park,#3,Kraits");
        assert_reads(usual(text.replace(',', separator)), &TEAMS, &["2 teams"]);
    }
}

#[test]
fn a_gradebook_loses_its_points_rows_and_test_accounts_and_says_so() {
    let canvas = "Student,ID,SIS Login ID,Lab (1)\n,,,Manual Posting\n  Points Possible,,,5\n\
        \"Voss, Ada\",1,av,4\n\"Lindqvist, Bo\",2,bl,4\n\"Park, Zoë\",3,zp,4\n\"Student, Test\",9,f0,";
    let left_out = r#"not a student: line 3 ("Points Possible"), line 7 ("Student, Test")"#;
    assert_reads(usual(canvas), &SORTED, &[left_out, r#"no name: line 2 ("Manual Posting")"#]);

    let students = "Voss,Ada,av,4\nLindqvist,Bo,bl,4\nPark,Zoë,zp,4";
    let google =
        format!("Last Name,First Name,Email Address,Lab\nDate,,,4 May\nPoints,,,5\n{students}");
    assert_reads(usual(google), &PEOPLE, &[r#"line 2 ("Date"), line 3 ("Points")"#]);
    let blackboard = format!(
        "Last Name,First Name,Username,Lab [Total Pts: 5] |1\n{students}\nOde_PreviewUser,Ms,x,"
    );
    let utf16 = format!("\u{feff}{}", blackboard.replace(',', "\t"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_reads(usual(utf16), &PEOPLE, &["Read as UTF-16LE", "not a student: line 5"]);
}

#[test]
fn a_form_lists_members_in_one_cell_or_in_several() {
    for text in [
        "Timestamp,Email Address,Team Name,Team Members\n1,a@x,Asps,\"Ada Voss, Bo Lindqvist\"\n2,z@x,Kraits,Zoë Park",
        "Team,Members (full names)\nAsps,Ada Voss and Bo Lindqvist\nKraits,Zoë Park\nKraits,Zoë Park",
        "Team name,Member 1,Member 2\nAsps,Ada Voss,Bo Lindqvist\nKraits,Zoë Park,",
        "Your name,Team,Teammates\nAda Voss,Asps,Ada Voss; Bo Lindqvist\nZoë Park,Kraits,",
    ] {
        assert_reads(usual(text), &TEAMS, &["members from"]);
        let students = usual(text).unwrap().entrants.into_iter().flat_map(|it| it.students);
        assert_eq!(students.map(|it| it.name).collect::<Vec<_>>(), PEOPLE);
    }
}

#[test]
fn a_meetings_report_gives_each_attendee_once_and_leaves_out_the_teacher() {
    let text = "1. Summary\nMeeting title\tLab\n\n2. Participants\nName\tFirst Join\tLeft\tEmail\tRole\n\
        Ms Ode\t1\t2\to@x\tOrganizer\nAda Voss\t1\t2\ta@x\tAttendee\nBo Lindqvist\t1\t2\tb@x\tPresenter\n\n\
        3. In-Meeting Activities\nName\tJoin Time\tEmail\nAda Voss\t1\ta@x\nAda Voss\t2\ta@x\nZoë Park\t1\tz@x";
    let phrases =
        ["above the header: line 1", r#"keeps them): line 6 ("Ms Ode")"#, "again: line 12"];
    assert_reads(usual(text), &PEOPLE, &phrases);
    let namesakes = "Name (Original Name),User Email,Join Time\nAda,a@x,1\nAda,a@x,2\nAda,b@x,1";
    assert!(usual(namesakes).unwrap_err().contains(":4: duplicate name"));
}

#[test]
fn a_guessed_code_page_is_pointed_out_and_the_file_can_name_the_right_one() {
    let text = "name\nMałgorzata\nDvořák";
    let bytes = encoding_rs::WINDOWS_1250.encode(text).0;
    assert_reads(
        usual(&bytes),
        &["Ma³gorzata", "Dvoøák"],
        &["windows-1252", r#"guess: "Ma³gorzata""#],
    );
    for (bytes, encoding) in [(&*bytes, "windows-1250"), (text.as_bytes(), "UTF-8")] {
        let file = load(bytes, "roster_encoding = 'cp1250'", false);
        assert_reads(file, &["Małgorzata", "Dvořák"], &[&format!("Read as {encoding}")]);
    }
    assert!(
        load(text, "roster_encoding = 'polish'", false).unwrap_err().contains("unknown encoding")
    );
}

#[test]
fn the_file_can_name_unusual_columns_and_turn_usual_ones_off() {
    let text = "Soyad,Ad,Takım\nVoss,Ada,Asps\nLindqvist,Bo,Asps\nPark,Zoë,Kraits";
    assert!(usual(text).unwrap_err().contains("roster_columns"));
    let named = |keys: &str| load(text, &format!("roster_columns = {{ {keys} }}"), false);
    assert_reads(named("name = ['ad', 'Soyad'], team = 'Takım'"), &TEAMS, &[r#""Ad" and "Soyad""#]);
    assert!(named("name = 'Ad', team = 'Takim'").unwrap_err().contains(r#""Ad", "Takim""#));
    assert!(named("nmae = 'Ad'").unwrap_err().contains(r#"did you mean "name"?"#));
    assert_reads(load(CANVAS_GROUPS, "roster_columns = { team = false }", false), &PEOPLE, &[]);
}

#[test]
fn a_group_that_may_not_be_a_team_is_pointed_out() {
    assert_reads(usual("name,Group\nAda,7B\nBo,7B"), &["Ada", "Bo"], &["the same in every row"]);
    assert_reads(usual("name,Lab group\nAda,1\nBo,2"), &["Ada", "Bo"], &[r#"team = "Lab group""#]);
    let file = usual("name,Groups\nAda,\"Asps, Lab 1\"\nBo,");
    assert_reads(file, &["Asps, Lab 1: Ada", "Bo"], &["list several: line 2", "alone: line 3"]);
}

#[test]
fn a_long_name_is_shortened_whatever_the_order_and_kept_whole_for_the_grades() {
    let mut names = [
        "Introduction to Programming Group 1",
        "Introduction to Programming Group 2",
        "Maria Fernanda Alves de Vasconcelos",
        "Maria Fernanda Brito de Vasconcelos",
    ];
    let shortened = |names: &[&str]| {
        let file = usual(format!("name\n{}", names.join("\n"))).unwrap();
        assert!(file.roster_reading.report.contains("Shortened for the board: line 2"));
        let whole = file.entrants.iter().map(|it| &it.students[0].name);
        assert!(whole.eq(names));
        file.entrants.into_iter().map(|it| it.name).collect::<Vec<_>>()
    };
    let mut first = shortened(&names);
    assert_eq!(first[..2], ["Introduction t…g Group 1", "Introduction t…g Group 2"]);
    assert!(first[2].starts_with("Maria Fernanda Al…"), "{first:?}");
    names.reverse();
    first.reverse();
    assert_eq!(shortened(&names), first);
}

#[test]
fn a_contest_of_the_first_release_is_read_as_it_was_until_the_host_names_columns() {
    assert_reads(load(CANVAS_GROUPS, "", true), &PEOPLE, &["an earlier version"]);
    assert_reads(load(CANVAS_GROUPS, "roster_columns = {}", true), &TEAMS, &[]);
    let file = load(format!("{CLASSROOM}d4,di,4,Di"), "", true);
    assert_reads(file, &["Ada Voss", "Di"], &[r#"no name: line 3 ("Bo Lindqvist")"#]);
    assert_reads(load("Student\nAda\nBo", "", true), &["Ada", "Bo"], &[]);
}

#[test]
fn with_no_database_a_roster_that_only_the_first_release_could_read_is_read_its_way() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ladder.toml");
    fs::write(&path, "name = 'L'\nroster = 'class.csv'").unwrap();
    let roster = "name,bot,Group\nAda,greedy,1\nBo,random,1\nCy,greedy,2";
    fs::write(folder.path().join("class.csv"), roster).unwrap();
    assert!(LadderFile::load(&path).is_err());
    assert_eq!(LadderFile::load_unstored(&path).unwrap().entrants.len(), 3);
}

#[test]
fn every_row_that_is_left_out_is_given_however_many_there_are() {
    let text = format!("name,note\nAda,\nBo,\n{}", ",x\n".repeat(1000));
    assert_reads(usual(text), &["Ada", "Bo"], &[r#"line 23 ("x"), lines 24 to 1003"#]);
}

#[test]
fn large_teams_are_read_and_errors_are_counted_past_those_that_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ladder.toml");
    fs::write(&path, "name = 'L'\nroster = 'class.csv'").unwrap();
    let rows: String = (0..4000).map(|number| format!("s{number},t{}\n", number % 2)).collect();
    fs::write(folder.path().join("class.csv"), format!("name,team\n{rows}")).unwrap();
    let entrants = LadderFile::load(&path).unwrap().entrants;
    assert_eq!(entrants.iter().map(|it| it.members.len()).collect::<Vec<_>>(), [2000, 2000]);
    let error = usual(format!("name\n{}", "a\n".repeat(3001))).unwrap_err();
    assert!(error.contains("\nand 2980 more\nnote: "), "{error}");
}

#[test]
fn a_role_that_reads_like_a_heading_does_not_start_another_table() {
    let text =
        "Name,Role,First join\nAda Voss,Attendee,1\nBo Lindqvist,Participant,1\nZoë Park,Student,1";
    assert_reads(usual(text), &PEOPLE, &[]);
    let text = format!("{text}\n4. Engagement\nName,Type\nAda Voss,Raised hand");
    assert_reads(usual(text), &PEOPLE, &[r#"header: line 6 ("Name")"#]);
}

#[test]
fn no_student_is_lost_or_split_among_a_teams_members() {
    let students = |text| {
        let students = usual(text).unwrap().entrants.into_iter().flat_map(|it| it.students);
        students.map(|it| it.name).collect::<Vec<_>>()
    };
    assert_eq!(students("Your name,Teammates\nAda Voss,Bo Lindqvist\nZoë Park,"), PEOPLE);
    assert_eq!(students("name,Members\nAsps,Ada Voss; Bo Lindqvist\nKraits,Zoë Park"), PEOPLE);
    let sorted =
        "Team,Member 1,Member 2\nAsps,\"Voss, Ada\",\"Lindqvist, Bo\"\nKraits,\"Park, Zoë\",";
    assert_eq!(students(sorted), SORTED);
}

#[test]
fn a_first_name_that_is_part_of_the_last_name_is_kept() {
    let text = "First name,Last name\nAhmed,Mohamed Ahmed\nMohamed,Ahmed";
    assert_reads(usual(text), &["Ahmed Mohamed Ahmed", "Mohamed Ahmed"], &[]);
}

#[test]
fn groups_beside_an_unknown_heading_for_names_are_refused() {
    assert!(usual("Schüler,Gruppe\nAda,1\nBo,2").unwrap_err().contains("roster_columns"));
}
