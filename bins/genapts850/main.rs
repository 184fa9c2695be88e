//! `genapts850` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("genapts850 is not written yet")
}
