//! Shards and Slurm give the result of a single run.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use tg_core::files::has_extension;

use super::project::{Project, airport};
use crate::support::Run;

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
fn shards_divide_one_large_source_and_the_last_one_finishes_it() {
    let project = Project::new();
    project.edit("scenery.toml", "north = 12.125", "north = 12.125\nmargin = 0");
    project.write("land.geojson", [project.read("land.geojson"), vec![b' '; 10_000]].concat());
    let chopped = || project.tree("work/tg-build/vectors").keys().filter(|path| has_extension(path, &["1"])).count();
    let counts = [1, 3, 2].map(|shard| {
        project.build("--step elevation").fails(1, &["the vectors step has not run"]);
        project.build(&format!("--step vectors --shard {shard}/3")).succeeds();
        chopped()
    });
    assert!(counts[1] < counts[2], "the middle band holds the land: {counts:?}");
    let run = project.build("").succeeds();
    assert!(run.stderr.contains("vectors        0 built      3 up to date"), "{}", run.stderr);
    project.assert_clean();
}

#[test]
fn shards_divide_the_airports_and_keep_those_that_overlap_together() {
    let project = Project::new();
    project.edit("apt.dat", "\n99\n", &format!("\n{}99\n", airport("XCCC", 10.052)));
    for step in ["vectors", "elevation"] {
        project.build(&format!("--step {step}")).succeeds();
    }
    let built_by = |shard: &str| {
        let said = project.build(&format!("--step airports --shard {shard}")).succeeds().stderr;
        ["XAAA", "XBBB", "XCCC"].map(|id| said.contains(&format!("airport {id}")))
    };
    assert_eq!(built_by("1/2"), [true, false, true]);
    project.build("--step tiles").fails(1, &["the airports step has not run"]);
    assert_eq!(built_by("2/2"), [false, true, false]);
    project.build("--step tiles").succeeds();
    project.assert_clean();

    // The shard that finds an airport gone need not be the one that mends its neighbour.
    project.edit("apt.dat", &airport("XCCC", 10.052), "");
    assert!(!built_by("2/2")[0]);
    project.build("--step tiles").fails(1, &["the airports step has not run"]);
    assert_eq!(built_by("1/2"), [true, false, false]);
    project.build("--step tiles").succeeds();
    project.assert_clean();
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

/// Puts scripts in the place of Slurm's programs, and runs `tg-build` with them.
fn on_cluster(project: &Project, sbatch: &str, options: &str) -> Run {
    let scontrol = "#!/bin/sh\necho 'MaxArraySize            = 5'\necho 'MaxJobCount             = 10000'";
    let scancel = "#!/bin/sh\necho \"$@\" >cancelled";
    for (name, script) in [("bin/sbatch", sbatch), ("bin/scontrol", scontrol), ("bin/scancel", scancel)] {
        project.write(name, script);
        std::fs::set_permissions(project.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    project.run("bash", &["-c", &format!("PATH=$PWD/bin:$PATH tg-build {options}")])
}

#[test]
fn slurm_gets_arrays_that_wait_for_each_other_and_build_the_scenery() {
    let project = Project::new();
    let run = on_cluster(&project, SBATCH, "--slurm=9 --work-dir \"it's work\"").succeeds();
    assert!(run.stderr.contains("an array gets 4 tasks"), "{}", run.stderr);
    let said = run.stdout;
    assert_eq!(said, "vectors: job 1\nelevation: job 2\nairports: job 3\ntiles: job 4\n");
    assert_eq!(project.read("jobs"), b"3 \n4 afterok:1\n4 afterok:1,afterok:2\n4 afterok:1,afterok:2,afterany:3\n");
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

#[test]
fn jobs_get_the_options_and_are_cancelled_when_a_later_one_is_refused() {
    let sbatch =
        "#!/bin/bash\necho \"${!#}\" >>jobs\n[[ $* != *tg-build-airports* ]] && wc -l <jobs || ! echo 'too many' >&2";
    let project = Project::new();
    on_cluster(&project, sbatch, "--slurm -j3 --log-level warn").fails(1, &["too many", "were cancelled: 1 2"]);
    assert_eq!(project.read("cancelled"), b"1 2\n");
    let jobs = String::from_utf8(project.read("jobs")).unwrap();
    assert_eq!(jobs.lines().filter(|job| job.contains("--threads 3 ") && job.contains("--log-level=warn")).count(), 3);
}

#[test]
fn a_run_waits_for_the_shards_of_another_project_and_spares_their_tiles() {
    let project = Project::new();
    project.write("east.toml", project.read("scenery.toml"));
    project.edit("east.toml", "west = 10\n", "west = 10.25\n");
    project.edit("scenery.toml", "east = 10.5", "east = 10.25");
    for shard in ["1/2", "2/2"] {
        project.build(&format!("--shard {shard}")).succeeds();
    }
    let west = project.tree("scenery");

    // This is the lock that a shard holds while it runs.
    let shard = File::open(project.path("work/tg-build/turn")).unwrap();
    shard.lock_shared().unwrap();
    project.build("--shard 1/2").succeeds();
    let mut command = project.command("tg-build");
    let mut east =
        command.args(["east.toml", "--shard=1/2"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(east.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("waiting for another run"));
    assert!(project.tree("scenery") == west);
    drop(shard);
    assert!(east.wait().unwrap().success());
    project.build("east.toml --shard 2/2").succeeds();

    assert_eq!(project.tree("scenery/Terrain").keys().filter(|path| has_extension(path, &["stg"])).count(), 4);
    project.build("--step tiles").fails(1, &["another project has run the vectors step"]);
}
