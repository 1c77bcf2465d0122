//! A symmetric positive definite matrix in skyline storage: each row is kept from its first entry
//! that is not zero to the diagonal. Its Cholesky factor fits in the same space.

pub(super) struct Skyline {
    /// The first column that each row keeps.
    first: Vec<usize>,
    rows: Vec<Vec<f64>>,
}

impl Skyline {
    pub fn new(first: Vec<usize>) -> Self {
        let rows = first.iter().enumerate().map(|(row, first)| vec![0.0; row + 1 - first]);
        Self { rows: rows.collect(), first }
    }

    pub fn clear(&mut self) {
        self.rows.iter_mut().for_each(|row| row.fill(0.0));
    }

    pub fn set(&mut self, row: usize, column: usize, value: f64) {
        self.rows[row][column - self.first[row]] = value;
    }

    fn get(&self, row: usize, column: usize) -> f64 {
        self.rows[row][column - self.first[row]]
    }

    /// Replaces the matrix with the lower triangular L for which it equals L Lᵀ.
    pub fn factor(&mut self) {
        for row in 0..self.rows.len() {
            for column in self.first[row]..=row {
                let from = self.first[row].max(self.first[column]);
                let part =
                    |of: usize| &self.rows[of][from - self.first[of]..column - self.first[of]];
                let rest = self.get(row, column) - dot(part(row), part(column));
                let value =
                    if column == row { rest.sqrt() } else { rest / self.get(column, column) };
                self.set(row, column, value);
            }
        }
    }

    /// After [`Self::factor`], the vector that the matrix maps to `vector`.
    pub fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        for (row, entries) in self.rows.iter().enumerate() {
            let known = dot(entries, &vector[self.first[row]..row]);
            vector[row] = (vector[row] - known) / self.get(row, row);
        }
        for (row, entries) in self.rows.iter().enumerate().rev() {
            vector[row] /= self.get(row, row);
            let solved = vector[row];
            for (value, entry) in vector[self.first[row]..row].iter_mut().zip(entries) {
                *value -= entry * solved;
            }
        }
        vector
    }

    /// After [`Self::factor`], the diagonal of the matrix's inverse. Takahashi's recurrence finds it
    /// from the last column to the first, and needs only the inverse's entries within the skyline.
    pub fn inverse_diagonal(mut self) -> Vec<f64> {
        let size = self.rows.len();
        // The rows below the diagonal that keep the current column, from the last one up.
        let mut below = Vec::<usize>::new();
        for column in (0..size).rev() {
            below.retain(|&row| self.first[row] <= column);
            let pivot = self.get(column, column);
            let factors: Vec<_> = below.iter().map(|&row| self.get(row, column) / pivot).collect();
            let mut inverse = vec![0.0; below.len()];
            for (index, &row) in below.iter().enumerate() {
                let (entries, first) = (&self.rows[row], self.first[row]);
                let mut sum = entries[row - first] * factors[index];
                for other in index + 1..below.len() {
                    let entry = entries[below[other] - first];
                    sum += entry * factors[other];
                    inverse[other] -= entry * factors[index];
                }
                inverse[index] -= sum;
            }
            for (&row, &value) in below.iter().zip(&inverse) {
                self.set(row, column, value);
            }
            self.set(column, column, 1.0 / (pivot * pivot) - dot(&factors, &inverse));
            below.push(column);
        }
        (0..size).map(|row| self.get(row, row)).collect()
    }
}

/// Over the length of the shorter.
fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ragged_matrix_is_solved_and_inverted() {
        let first = vec![0, 0, 2, 1, 0, 3, 6, 2];
        let size = first.len();
        let entry = |a: usize, b: usize| match (a.max(b), a.min(b)) {
            (row, column) if row == column => 9.0 + row as f64,
            (row, column) if column >= first[row] => -(((row + 2 * column) % 4) as f64) / 2.0,
            _ => 0.0,
        };
        let mut matrix = Skyline::new(first.clone());
        for (row, &from) in first.iter().enumerate() {
            (from..=row).for_each(|column| matrix.set(row, column, entry(row, column)));
        }
        matrix.factor();
        let mut diagonal = Vec::new();
        for column in 0..size {
            let unit: Vec<_> = (0..size).map(|row| f64::from(row == column)).collect();
            let solved = matrix.solve(unit.clone());
            for (row, expected) in unit.iter().enumerate() {
                let product: f64 = (0..size).map(|at| entry(row, at) * solved[at]).sum();
                assert!((product - expected).abs() < 1e-12);
            }
            diagonal.push(solved[column]);
        }
        for (found, expected) in matrix.inverse_diagonal().iter().zip(diagonal) {
            assert!((found - expected).abs() < 1e-12, "{found} {expected}");
        }
    }
}
