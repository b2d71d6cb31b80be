//! `--slurm`, on the real two-node cluster that `.ci/slurm` starts.

use crate::harness::*;
use crate::support::{Folder, Ran, needs};
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn slurm(folder: &Folder, program: &str, arguments: &[&str]) -> String {
    Ran::from(folder.program(program).args(arguments))
        .expect(0, &[])
        .stdout
        .clone()
}

fn wait_for_the_merge(folder: &Folder, submitted: &Value) {
    let job = format!(
        "--jobs={}",
        submitted["slurm"]["merge_job"].as_str().unwrap()
    );
    wait_for(|| {
        slurm(folder, "squeue", &["--noheader", &job])
            .is_empty()
            .then_some(())
    });
}

#[test]
#[ignore = "needs MINOS_TEST_SLURM, and the cluster of .ci/slurm"]
fn a_cancelled_task_is_all_that_is_submitted_again_and_the_standings_are_the_same() {
    // Without this, the jobs would go to whatever cluster this machine belongs to.
    needs("MINOS_TEST_SLURM");
    let folder = slow(15_000_000);
    let out = "it's 100%a $HOME";
    let command = format!(
        "tournament contest.toml --out \"{out}\" --slurm 3 --json -- --comment=passed-on --array=1-9%2"
    );
    let first = folder.minos(&command).json();
    assert_eq!(
        (&first["slurm"]["shards"], &first["submitted"]),
        (&json!([1, 2, 3]), &json!(240))
    );
    let array = first["slurm"]["array_job"].as_str().unwrap();
    let job = |key: &str| {
        slurm(
            &folder,
            "scontrol",
            &["show", "job", first["slurm"][key].as_str().unwrap()],
        )
    };
    assert!(
        job("array_job").contains("ArrayTaskThrottle=2")
            && !job("merge_job").contains("ArrayTaskId")
    );

    wait_for(|| has_games(&folder.path(format!("{out}/shards/2-of-3.sqlite"))).then_some(()));
    slurm(&folder, "scancel", &[&format!("{array}_2")]);
    Ran::from(folder.command(&command).env("SQUEUE_USERS", "nobody"))
        .expect(2, &["Slurm still has jobs for this folder", array]);
    wait_for_the_merge(&folder, &first);
    let tasks = slurm(
        &folder,
        "squeue",
        &[
            "--noheader",
            "--states=all",
            "--format=%k %N",
            &format!("--jobs={array}"),
        ],
    );
    assert_eq!(
        tasks.lines().collect::<BTreeSet<_>>(),
        BTreeSet::from(["passed-on first", "passed-on second"])
    );
    assert!(
        folder
            .read(&format!("{out}/slurm/merge.log"))
            .contains("not played yet (shards 2 of 3)")
    );

    let second = folder.minos(&command).json();
    assert_eq!(second["slurm"]["shards"], json!([2]));
    wait_for_the_merge(&folder, &second);
    let merged = tables(&folder, out);
    assert!(
        !folder
            .read(&format!("{out}/slurm/shard.sh"))
            .contains(SECRET)
    );
    assert_eq!(counts(&folder.minos(&command).json()), [0, 240]);
    folder
        .minos("tournament contest.toml --out local")
        .expect(0, &[]);
    assert_eq!(merged, tables(&folder, "local"));
    folder
        .minos("tournament contest.toml --slurm 2 -- --partition=none")
        .expect(2, &["sbatch failed", "partition"]);
    folder
        .minos("tournament contest.toml --slurm 5000")
        .expect(2, &["MaxArraySize is 1001", "at most 1000"]);
}

#[test]
fn without_slurm_the_error_names_the_way_round() {
    let folder = timing();
    let ran = Ran::from(
        folder
            .command("tournament contest.toml --slurm 2")
            .env("PATH", folder.path("bots")),
    );
    ran.expect(2, &["cannot run sbatch", "--shard I/N"]);
}
