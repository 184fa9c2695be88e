//! `gensurf` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("gensurf is not written yet")
}
