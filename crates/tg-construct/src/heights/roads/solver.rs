//! Gaussian elimination for a sparse, symmetric, positive definite system, in minimum-degree order.
//!
//! A road is a strip of triangles, which this order eliminates from its ends in linear time. Library solvers choose
//! their vector instructions, and so their rounding, by the processor; tiles must be the same on every machine.

/// Fill-in smaller than this, relative to the geometric mean of its diagonals, is dropped, so street grids stay sparse.
const NEGLIGIBLE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unknown(u32);

#[derive(Debug, Default)]
struct Row {
    diagonal: f64,
    load: f64,
    links: Vec<(Unknown, f64)>,
}

#[derive(Debug, Default)]
pub(super) struct System {
    rows: Vec<Row>,
}

impl System {
    pub(super) fn add_unknown(&mut self) -> Unknown {
        self.rows.push(Row { links: Vec::with_capacity(5), ..Row::default() });
        Unknown(self.rows.len() as u32 - 1)
    }

    fn row(&mut self, unknown: Unknown) -> &mut Row {
        &mut self.rows[unknown.0 as usize]
    }

    /// Adds to one entry of the matrix. The caller adds to its mirror image too.
    pub(super) fn add(&mut self, row: Unknown, column: Unknown, value: f64) {
        let Row { diagonal, links, .. } = self.row(row);
        match links.iter_mut().find(|(linked, _)| *linked == column) {
            Some((_, entry)) => *entry += value,
            None if row == column => *diagonal += value,
            None => links.push((column, value)),
        }
    }

    /// Adds to the right-hand side.
    pub(super) fn add_load(&mut self, row: Unknown, value: f64) {
        self.row(row).load += value;
    }

    /// The unknowns, in the order in which they were added.
    pub(super) fn solve(mut self) -> Vec<f64> {
        let mut waiting: Vec<Unknown> = (0..self.rows.len() as u32).map(Unknown).collect();
        let (mut order, mut is_done, mut ready) = (Vec::new(), vec![false; self.rows.len()], Vec::new());
        let mut most_links = 2;
        while !waiting.is_empty() {
            for &start in &waiting {
                ready.push(start);
                while let Some(unknown) = ready.pop() {
                    if !is_done[unknown.0 as usize] && self.row(unknown).links.len() <= most_links {
                        is_done[unknown.0 as usize] = true;
                        order.push(unknown);
                        self.eliminate(unknown);
                        ready.extend(self.row(unknown).links.iter().map(|&(linked, _)| linked));
                    }
                }
            }
            waiting.retain(|unknown| !is_done[unknown.0 as usize]);
            most_links += 1 + most_links / 8;
        }
        let mut values = vec![0.0; self.rows.len()];
        for unknown in order.into_iter().rev() {
            let row = self.row(unknown);
            let known: f64 = row.links.iter().map(|&(linked, entry)| entry * values[linked.0 as usize]).sum();
            values[unknown.0 as usize] = (row.load - known) / row.diagonal;
        }
        values
    }

    /// Eliminates `unknown` from the other rows. Its own row is kept for back substitution.
    fn eliminate(&mut self, unknown: Unknown) {
        let pivot = std::mem::take(self.row(unknown));
        for &(linked, entry) in &pivot.links {
            let row = self.row(linked);
            row.links.retain(|&(other, _)| other != unknown);
            row.diagonal -= entry * entry / pivot.diagonal;
            row.load -= entry * pivot.load / pivot.diagonal;
        }
        for (index, &(one, first)) in pivot.links.iter().enumerate() {
            for &(other, second) in &pivot.links[..index] {
                let fill = -first * second / pivot.diagonal;
                if fill * fill > NEGLIGIBLE * NEGLIGIBLE * self.row(one).diagonal * self.row(other).diagonal {
                    self.add(one, other, fill);
                    self.add(other, one, fill);
                }
            }
        }
        *self.row(unknown) = pivot;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_networks_give_back_the_values_that_made_their_loads() {
        let mut random = fastrand::Rng::with_seed(8);
        for size in [1, 2, 10, 200] {
            let mut system = System::default();
            let right: Vec<(Unknown, f64)> = (0..size).map(|_| (system.add_unknown(), random.f64())).collect();
            let mut put = |(row, _): (Unknown, f64), (column, value): (Unknown, f64), entry: f64| {
                system.add(row, column, entry);
                system.add_load(row, entry * value);
            };
            for &one in &right {
                put(one, one, 1.0);
                for _ in 0..2 {
                    let (other, stiffness) = (right[random.usize(..size)], random.f64() * 10.0);
                    for (row, column) in [(one, other), (other, one)] {
                        put(row, row, stiffness);
                        put(row, column, -stiffness);
                    }
                }
            }
            assert!(system.solve().iter().zip(&right).all(|(found, (_, value))| (found - value).abs() < 1e-3));
        }
    }
}
