//! `poly2ogr` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("poly2ogr is not written yet")
}
