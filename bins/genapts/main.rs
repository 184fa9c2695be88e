//! `genapts` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("genapts is not written yet")
}
