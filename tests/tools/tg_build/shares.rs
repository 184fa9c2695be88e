//! Shards and Slurm give the result of a single run.

use std::os::unix::fs::PermissionsExt;

use super::project::Project;

#[test]
fn four_shards_at_once_equal_one_run_with_one_work_folder_or_four() {
    for own_work in [false, true] {
        let project = &Project::new();
        std::thread::scope(|scope| {
            for shard in 1..=4 {
                let options = format!("--shard {shard}/4 --work-dir work{}", if own_work { shard } else { 0 });
                scope.spawn(move || assert!(project.build(&options).succeeds().stderr.contains(": 1 tiles and")));
            }
        });
        project.assert_clean();
    }
}

#[test]
fn a_shard_outside_its_range_and_tiles_before_their_steps_are_refused() {
    let project = Project::new();
    for shard in ["0/4", "5/4", "2"] {
        project.build(&format!("--shard {shard}")).fails(2, &["I from 1 to N"]);
    }
    project.build("--step tiles").fails(1, &["the vectors step has not run"]);
}

/// Stands in for Slurm's `sbatch`: logs the dependencies, runs the array's tasks at once, and prints a job id.
const SBATCH: &str = r#"#!/bin/bash
for word; do
  case $word in --array=*) count=${word##*-} ;; --dependency=*) after=${word#*=} ;; esac
done
echo "$count ${after:-}" >>jobs
for task in $(seq "$count"); do (cd / && SLURM_ARRAY_TASK_ID=$task sh -c "${!#}" >&2) & done
wait
wc -l <jobs
"#;

#[test]
fn slurm_gets_arrays_that_wait_for_each_other_and_build_the_scenery() {
    let project = Project::new();
    project.write("bin/sbatch", SBATCH);
    std::fs::set_permissions(project.path("bin/sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let said = project
        .run("bash", &["-c", "PATH=$PWD/bin:$PATH tg-build --slurm=4 --work-dir \"it's work\""])
        .succeeds()
        .stdout;
    assert_eq!(said, "vectors: job 1\nelevation: job 2\nairports: job 3\ntiles: job 4\n");
    assert_eq!(project.read("jobs"), b"3 \n4 afterok:1\n1 afterok:1,afterok:2\n4 afterok:1,afterok:2,afterany:3\n");
    project.assert_clean();
}

#[test]
fn the_steps_after_one_that_failed_leave_the_scenery_alone() {
    let project = Project::built();
    let before = project.tree("scenery");
    project.edit("scenery.toml", "land.geojson", "lnad.geojson");
    project.build("--step vectors").fails(1, &["lnad.geojson"]);
    for step in ["elevation", "airports", "tiles"] {
        project.build(&format!("--step {step}")).fails(1, &["the vectors step has not run"]);
    }
    assert!(project.tree("scenery") == before);
}
