//! `tg-inspect` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("tg-inspect is not written yet")
}
