//! `hgtchop` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("hgtchop is not written yet")
}
