//! `tg-construct` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("tg-construct is not written yet")
}
