//! The `[live]` table.

use crate::harness::*;

#[test]
fn a_mistake_is_named_with_its_place_before_anything_is_served() {
    let with_maps = format!("{TIMING}\nmaps = ['final.json']");
    let bad_house = TIMING.replace("'greedy'", "'bot.java'");
    let cases = [
        (
            TIMING,
            "opens = 2027-01-15T18:00:00",
            "line 11: opens: `2027-01-15T18:00:00` has no offset",
        ),
        (TIMING, "closes = 2027-01-15", "has no offset"),
        (TIMING, "closes = 'six'", "`six` is not a date and a time"),
        (
            TIMING,
            "opens = 2027-01-15T18:00:00-05:00\ncloses = 2027-01-15T20:00:00Z",
            "before the opening, 2027-01-15T23:00:00Z",
        ),
        (
            TIMING,
            "closes = 2001-01-01T00:00:00Z",
            "before the opening",
        ),
        (TIMING, "freeze = 15", "freeze: `15` is not a time"),
        (TIMING, "join_cod = 'x'", "did you mean `join_code`?"),
        (TIMING, "join_code = ' '", "cannot be empty"),
        (TIMING, "join_code = 'x'\nroster = 'teams.csv'", "not both"),
        (
            TIMING,
            "roster = 'teams.csv'",
            "teams.csv: line 2: a team's name",
        ),
        (TIMING, "submissions_per_hour = 0", "from 1 to 3600"),
        (
            TIMING,
            "practice_maps = ['nowhere.json']",
            "matches no file",
        ),
        (DYNALAB, "practice_maps = ['easy']", "Dynalab has no maps"),
        (
            &with_maps,
            "practice_maps = ['copy.json']",
            "copy.json: this is one of the final's maps",
        ),
        (&bad_house, "", "the house player `bot.java` cannot play"),
    ];
    let map = std::fs::read(crate::support::repo("maps/medium.json")).unwrap();
    for (game, live, phrase) in cases {
        let folder = contest(game, live);
        folder
            .write("teams.csv", "Owls\n../Crows\n")
            .write("final.json", &map)
            .write("copy.json", &map);
        folder.write("bot.java", "pass");
        assert_does_not_start(&folder, phrase);
    }
}

#[test]
fn other_commands_ignore_the_table_and_it_is_outside_the_commitment() {
    let [plain, live] = ["", "opens = 'never'\nwhatever = 1"].map(|live| contest(TIMING, live));
    edit(&plain, "[live]\npractice_rounds = 2", "");
    let commitments = [&plain, &live].map(|folder| folder.json("tournament contest.toml --commit"));
    assert_eq!(commitments[0], commitments[1]);
    live.minos("check greedy --contest contest.toml")
        .expect(0, &["passes"]);
}
