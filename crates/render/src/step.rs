//! Asks a rule about one cell.

use lidka_rules::{Rule, Transition};

pub(crate) trait OneCell {
    fn neighbours(&self) -> Vec<(i32, i32)>;
    fn next_state(&self, odd: bool, odd_cell: bool, state_at: impl Fn(i32, i32) -> u8) -> u8;
}

impl OneCell for Rule {
    fn neighbours(&self) -> Vec<(i32, i32)> {
        let reach = self.reach().cast_signed();
        let square = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
        let counts = |&(dx, dy): &(i32, i32)| match self.transition() {
            Transition::Range(range) => range.weight(dx, dy) != 0,
            _ => !self.is_hexagonal() || dx != -dy,
        };
        square.filter(|&offset| offset != (0, 0)).filter(counts).collect()
    }

    fn next_state(&self, odd: bool, odd_cell: bool, state_at: impl Fn(i32, i32) -> u8) -> u8 {
        let nine: [u8; 9] =
            std::array::from_fn(|at| state_at(at as i32 % 3 - 1, at as i32 / 3 - 1));
        match self.transition() {
            Transition::Tree(tree) => tree.next(nine),
            Transition::Local(local) => {
                let index =
                    nine.iter().fold(0, |index, &state| index << 1 | usize::from(state == 1));
                match (nine[4], local.tables[usize::from(odd)].get(index)) {
                    (0 | 1, true) => 1,
                    (0, false) => 0,
                    (state, _) => ((u16::from(state) + 1) % local.states) as u8,
                }
            }
            Transition::Range(range) => {
                let flip = if range.triangular && odd_cell { -1 } else { 1 };
                let term =
                    |(dx, dy)| range.weight(dx, dy) * range.state_weight(state_at(dx, dy * flip));
                range.next(
                    nine[4],
                    self.neighbours().into_iter().chain([(0, 0)]).map(term).sum(),
                    odd,
                )
            }
        }
    }
}
