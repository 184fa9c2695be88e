//! `tg-fetch`, against a server that each test starts on loopback. No run here lacks `--mirror`.

mod builds;
mod choices;
mod faults;
mod reruns;
mod server;
mod world;
