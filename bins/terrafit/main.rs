//! `terrafit` is not written yet.

fn main() -> anyhow::Result<()> {
    anyhow::bail!("terrafit is not written yet")
}
