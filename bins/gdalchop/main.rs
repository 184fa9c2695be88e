//! `gdalchop` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("gdalchop is not written yet")
}
