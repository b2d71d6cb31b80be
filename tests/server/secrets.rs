//! What must not leak: the final's seeds and maps, and a rival's keeper.

use crate::harness::*;
use serde_json::{Value, json};

#[test]
fn nothing_gives_away_the_final_s_seeds_or_maps_before_the_reveal() {
    let folder = contest(
        &format!("{TIMING}\nmaps = ['labyrinthine.json']"),
        "practice_maps = ['open.json']",
    );
    for (map, seed) in [("labyrinthine", 1), ("open", 2)] {
        folder
            .minos(&format!("map new --size 5x5 -s {seed} -o {map}.json"))
            .expect(0, &[]);
    }
    let server = Server::start(&folder);
    let (team, id) = server.ranked_team("Owls", WALKER);
    server.order("close", Value::Null);
    server.wait_for_final("done");

    let games = format!("api/submissions/{id}/games");
    let routes = [
        "api/contest",
        "api/kit",
        "api/standings",
        "api/history",
        "api/team",
        &games,
    ];
    let mut seen = routes.map(|route| team.read(route).to_string()).concat();
    for game in team.read(&games)["games"].as_array().unwrap() {
        seen += &replay_in(&team.read(&format!("{games}/{}", game["number"]))).to_string();
    }
    seen += &team
        .practise(WALKER, json!({"opponent": "?"}))
        .is_refused(400, "open")
        .text();
    assert!(seen.contains("1 secret map") && seen.contains("Owls on open"));

    let table = server.staff.get("api/final/games.csv").text();
    let rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize();
    let seed =
        |row: csv::Result<std::collections::HashMap<String, String>>| row.unwrap()["seed"].clone();
    let mut secrets: Vec<_> = rows.map(seed).collect();
    assert_eq!(secrets.len(), 6);
    secrets.extend([SECRET, "labyrinthine"].map(String::from));
    assert_eq!(secrets.iter().find(|secret| seen.contains(*secret)), None);
    assert_eq!(server.staff.read("api/staff")["seed"], SECRET);
    team.get("final/games.csv")
        .is_refused(403, "not been revealed");

    server.order("reveal", Value::Null);
    let front = server.anyone.read("api/contest");
    assert!(front["seed"] == SECRET && front["rules"].to_string().contains("labyrinthine"));
    assert_eq!(server.anyone.get("final/games.csv").text(), table);
    assert!(server.anyone.get("final/").text().contains("Owls"));
    let results = folder.path("data/final");
    let files = glob::glob(&format!("{}/**/*.*", results.display())).unwrap();
    for file in files.map(Result::unwrap) {
        let path = file.strip_prefix(&results).unwrap().to_str().unwrap();
        let served = server
            .anyone
            .get(&format!("final/{}", path.replace('\\', "/")));
        assert!(served.body == std::fs::read(&file).unwrap(), "{path}");
    }
    folder.write("data/final/slurm/1.log", "private");
    for path in [
        "../server.sqlite",
        "%2e%2e/server.sqlite",
        "/etc/x.json",
        "slurm/1.log",
        "games",
    ] {
        server
            .anyone
            .get(&format!("final/{path}"))
            .is_refused(404, "no such file");
    }
}

/// Both roles write their team's mark everywhere that they can. Its runner faults only when it sees
/// a wall in cell 5, or in cell 6, which no built-in keeper of the check has as its only wall.
fn telltale(mark: &str, own_wall: u32, rival_wall: u32) -> String {
    format!(
        "local function only(cell) for c = 0, cell_count() - 1 do if is_wall(c) ~= (c == cell) then return end end return true end
        local function {mark}_helper()
          error('{mark} message')
        end
        function step()
          print('{mark} runner') plot('{mark} plot', 1)
          if only({rival_wall}) then {mark}_helper() end
          route_shortest(position(), cell_count() - 1)
        end
        function initiate() print('{mark} keeper') set_wall_on({own_wall}) end
        function transform() plot('{mark} plot', 1) end"
    )
}

#[test]
fn a_team_learns_only_the_time_and_a_fault_s_kind_and_place_in_a_rival_s_labyrinth() {
    let folder = contest(DYNALAB, "");
    let server = Server::start(&folder);
    let (crows, crows_id) = server.ranked_team("Crows", &telltale("crow", 5, 6));
    let (owls, id) = server.ranked_team("Owls", &telltale("owl", 6, 5));
    let route = format!("api/submissions/{id}/games");
    let game = |title: &str| {
        find(
            &owls.read(&route)["games"],
            "title",
            format!("{title} labyrinth, round 1"),
        )
    };
    let address = |title| format!("{route}/{}", game(title)["number"]);

    let away = game("Owls in Crows's");
    let expected = json!({
        "number": away["number"], "role": "runner", "title": away["title"], "time": away["time"],
        "ending": "hidden", "fault": {"kind": "error", "file": "main.lua", "line": 3}, "can_watch": false,
    });
    assert!(away == expected && away["time"].is_number(), "{away}");
    owls.get(&address("Owls in Crows's"))
        .is_refused(403, "secret until the reveal");
    assert!(
        owls.get(&address("Owls in naive+rings's"))
            .text()
            .contains("owl runner")
    );

    let at_home = game("Crows in Owls's");
    assert_eq!(
        (&at_home["ending"], &at_home["fault"]),
        (&json!("runner-fault"), &Value::Null)
    );
    let everything = |viewer: &Visitor, title| {
        let answer = viewer.read(&address(title));
        format!("{}{}", answer["log"], replay_in(&answer))
    };
    let crows_games = crows.read(&format!("api/submissions/{crows_id}/games"));
    let its_own = find(
        &crows_games["games"],
        "title",
        "Crows in naive+rings's labyrinth, round 1",
    );
    let its_own = crows.read(&format!(
        "api/submissions/{crows_id}/games/{}",
        its_own["number"]
    ));
    let hash = replay_in(&its_own)["players"][0]["keeper"]["hash"].take();
    let marks = [
        "crow runner",
        "crow plot",
        "crow message",
        "crow_helper",
        hash.as_str().unwrap(),
    ];
    let [seen, staff_see] =
        [&owls, &server.staff].map(|viewer| everything(viewer, "Crows in Owls's"));
    assert!(seen.contains("owl keeper"));
    assert_eq!(
        marks.map(|mark| (seen.contains(mark), staff_see.contains(mark))),
        [(false, true); 5]
    );
    assert!(everything(&server.staff, "Owls in Crows's").contains("crow keeper"));
    owls.practise(DUELLIST, json!({"opponent": "Crows"}))
        .is_refused(400, "no opponent");

    server.close_and_reveal();
    let revealed = everything(&owls, "Owls in Crows's");
    assert!(revealed.contains("owl message") && !revealed.contains("crow keeper"));
    assert!(
        !server
            .anyone
            .get("api/standings")
            .text()
            .contains(" message")
    );
}
