//! `ogr-decode` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("ogr-decode is not written yet")
}
