//! Searches a table whose tree would be too large, 64 clauses at a time.

use super::Table;

/// More would make a single cell take too long.
const MOST_CLAUSES: usize = 1 << 17;

#[derive(PartialEq, Eq)]
pub(super) struct Matcher {
    /// For each cell and state, a bit for each clause that allows that state there.
    allowed: [Vec<Vec<u64>>; 9],
    results: Vec<u8>,
}

impl Matcher {
    pub fn new(table: &Table) -> Option<Self> {
        if table.clauses.len() > MOST_CLAUSES {
            return None;
        }
        let allowing = |cell: usize, state: u8| -> Vec<u64> {
            let allows: Vec<u64> =
                table.sets.iter().map(|set| set.contains(state).into()).collect();
            let words = table.clauses.chunks(64).map(|clauses| {
                clauses
                    .iter()
                    .rfold(0, |word, clause| word << 1 | allows[clause.cells[cell] as usize])
            });
            words.collect()
        };
        let for_cell = |cell| table.all_states().map(|state| allowing(cell, state)).collect();
        let results = table.clauses.iter().map(|clause| clause.result).collect();
        Some(Self { allowed: std::array::from_fn(for_cell), results })
    }

    pub fn next(&self, cells: [u8; 9]) -> u8 {
        let highest = self.allowed[0].len() - 1;
        let rows: [&[u64]; 9] =
            std::array::from_fn(|i| &self.allowed[i][usize::from(cells[i]).min(highest)][..]);
        let first_match = (0..rows[0].len()).find_map(|word| {
            let matches = rows.iter().fold(u64::MAX, |matches, row| matches & row[word]);
            (matches != 0).then(|| word * 64 + matches.trailing_zeros() as usize)
        });
        first_match.map_or(cells[4], |clause| self.results[clause])
    }
}
