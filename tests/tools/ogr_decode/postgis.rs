//! A real PostgreSQL server with PostGIS, started for this test on a socket of its own.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::fixtures::*;
use crate::support::{Run, Scratch};

const PASSWORD: &str = "correct-horse-battery";

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

/// A throw-away server. It listens on no network address, and is stopped when dropped.
struct Server {
    home: tempfile::TempDir,
    programs: PathBuf,
    user: Option<u32>,
}

impl Server {
    /// Says that the test is skipped if PostgreSQL is not installed.
    fn start() -> Option<Self> {
        let versions = tg_core::files::list(Path::new("/usr/lib/postgresql")).unwrap();
        let on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let mut folders = versions.iter().rev().map(|version| version.join("bin")).chain(on_path);
        let Some(programs) = folders.find(|folder| folder.join("initdb").exists()) else {
            std::io::stderr().write_all(b"skipped the PostGIS test: PostgreSQL is not installed\n").unwrap();
            return None;
        };
        // A socket's path must be short, and the user nobody must be able to reach it.
        let home = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in("/tmp").unwrap();
        let user = (home.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        let password_file = home.path().join("password");
        fs::write(&password_file, PASSWORD).unwrap();
        [home.path(), &password_file].iter().for_each(|path| chown(path, user, user).unwrap());

        let server = Self { home, programs, user };
        let options = ["--no-sync", "--no-locale", "-E", "UTF8", "-U", "gis", "-A", "password", "--pwfile=password"];
        Run::of(server.program("initdb").args(options)).succeeds();
        let socket = server.home.path().display();
        let settings = format!("-c listen_addresses= -k {socket} -p 5432 -c fsync=off -c jit=off -c log_statement=all");
        Run::of(server.program("pg_ctl").args(["start", "-w", "-l", "log", "-o", &settings])).succeeds();
        server.execute("CREATE EXTENSION postgis");
        Some(server)
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.current_dir(self.home.path()).env_clear().env("PGDATA", "data");
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// The name of the database as an OGR source.
    fn source(&self) -> String {
        format!("PG:host={} port=5432 dbname=postgres user=gis password={PASSWORD}", self.home.path().display())
    }

    fn execute(&self, sql: &str) {
        Run::of(self.program("psql").args([&self.source()["PG:".len()..], "-c", sql])).succeeds();
    }

    fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        Run::of(self.program("pg_ctl").args(["stop", "-w", "-m", "immediate"]));
    }
}

/// One test, since a server takes seconds to set up.
#[test]
fn a_database_gives_the_polygons_of_the_shapefile_or_an_error_without_the_password() {
    let Some(server) = Server::start() else { return };
    let scratch = Scratch::new();
    write_fields(&scratch, 2000);
    convert(&scratch, "fields.shp fields.csv");
    scratch.run("ogr2ogr", &["-lco", "SPATIAL_INDEX=NONE", &server.source(), "fields.shp"]).succeeds();

    same_polygons_and_filters_on_the_server(&server, &scratch);
    a_project_follows_the_database_and_stores_no_password(&server, &scratch);
    a_lost_connection_is_an_error(&server, &scratch);
    no_message_shows_the_password(&server, &scratch);
}

fn same_polygons_and_filters_on_the_server(server: &Server, scratch: &Scratch) {
    scratch
        .write("rules.toml", "[[rule]]\nwhere = \"kind = 'Sand'\"\n[[rule]]\nmatch.kind = 'lake'\narea-type = 'Lake'");
    let filtered = ["--where", "kind = 'Rock'", "--spat", "10.5", "0", "11.25", "1"];
    for (name, options) in
        [("all", &["--area-type-column", "kind"][..]), ("some", &filtered), ("rules", &["--rules", "rules.toml"])]
    {
        let [from_file, from_server] = ["file", "server"].map(|side| format!("{side}-{name}"));
        scratch.run("ogr-decode", &[options, &[&from_file, "fields.shp"]].concat()).succeeds();
        scratch.run("ogr-decode", &[options, &[&from_server, &server.source()]].concat()).succeeds();
        scratch.assert_same(&from_server, &from_file);
    }
    let log = server.log();
    assert!(log.lines().any(|line| ["kind = 'Rock'", "&&", "11.25"].iter().all(|part| line.contains(part))), "{log}");
}

fn a_project_follows_the_database_and_stores_no_password(server: &Server, scratch: &Scratch) {
    for (name, source) in [("file", "fields.shp".to_owned()), ("server", server.source())] {
        let area = "area = { west = 10, south = 0, east = 10.375, north = 0.125, margin = 0 }";
        let vectors = format!("[[vectors]]\nsource = '{source}'\nrule = [{{ area-type = 'Rock' }}]");
        scratch.write(
            format!("{name}.toml"),
            format!("work-dir = '{name}-work'\noutput-dir = '{name}'\n{area}\n{vectors}"),
        );
        scratch.line(&format!("tg-build {name}.toml")).succeeds();
    }
    scratch.assert_same("server", "file");

    server.execute("DELETE FROM fields WHERE ogc_fid = 10");
    let said = scratch.line("tg-build server.toml --log-level debug").succeeds().stderr;
    assert!(said.contains(": 1 tiles and") && !said.contains(PASSWORD), "{said}");
    assert!(scratch.tree("server-work").values().all(|bytes| !String::from_utf8_lossy(bytes).contains(PASSWORD)));
}

fn a_lost_connection_is_an_error(server: &Server, scratch: &Scratch) {
    for row in [1, 1700] {
        server.execute(&format!(
            "CREATE VIEW lost{row} AS SELECT * FROM fields \
             WHERE CASE WHEN ogc_fid = {row} THEN pg_terminate_backend(pg_backend_pid()) ELSE true END"
        ));
        let layer = &format!("lost{row}");
        scratch
            .run("ogr-decode", &["--continue-on-errors", "--where", "kind <> ''", "lost", &server.source(), layer])
            .fails(1, &[layer]);
        assert!(scratch.tree("lost").is_empty());
    }
}

fn no_message_shows_the_password(server: &Server, scratch: &Scratch) {
    let source = server.source();
    let socket = server.home.path().display();
    let skipped =
        scratch.run("ogr-decode", &["--continue-on-errors", "--where", "colour = 1", "work", &source, "fields"]);
    assert!(skipped.succeeds().stderr.contains("the query \"colour = 1\" is wrong"));
    for (name, layer) in [
        (source.clone(), "roads"),
        (source.replace("dbname=postgres", "dbname=missing"), "fields"),
        (source.replace("correct-horse", "wrong horse"), "fields"),
        (format!("postgresql://gis:wrong-horse@/postgres?host={socket}&port=5432"), "fields"),
    ] {
        let run = scratch.run("ogr-decode", &["--log-level", "bulk", "work", &name, layer]).fails(1, &["***"]);
        assert!(!run.stderr.contains("horse"), "{}", run.stderr);
    }
}
