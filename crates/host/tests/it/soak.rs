//! Random commands from several clients, against a model made of sets of cells and the oracle.

use std::collections::{BTreeMap, BTreeSet};

use lidka_host::protocol::{Input, PasteMode};
use lidka_host::{Role, Settings};
use lidka_pattern::{Pattern, World};
use lidka_rules::Rule;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::user::{GLIDER, User, host};

type Cell = (i64, i64);
type Cells = BTreeSet<Cell>;

#[derive(Clone)]
struct State {
    edits: BTreeMap<u32, (Cells, &'static str)>,
    generation: u32,
    furthest: u32,
}

enum Step {
    Travel(u32),
    Change(State),
}

struct Model {
    state: State,
    undo: Vec<Step>,
    redo: Vec<Step>,
}

impl Model {
    fn now(&self) -> (Cells, &'static str) {
        let (&since, (cells, rule)) =
            self.state.edits.range(..=self.state.generation).next_back().unwrap();
        let start =
            World::new(Pattern::from_points(cells.iter().copied()), rule.parse::<Rule>().unwrap());
        let cells =
            lidka_oracle::cells(&lidka_oracle::advance(&start, self.state.generation - since));
        (cells.into_keys().collect(), rule)
    }

    fn record(&mut self, step: Step) {
        self.undo.push(step);
        self.redo.clear();
    }

    fn edit(&mut self, new: (Cells, &'static str)) {
        if new != self.now() {
            self.record(Step::Change(self.state.clone()));
            let State { edits, generation, furthest } = &mut self.state;
            edits.split_off(generation);
            edits.insert(*generation, new);
            *furthest = *generation;
        }
    }

    fn go_to(&mut self, generation: u32) {
        if generation != self.state.generation {
            self.record(Step::Travel(self.state.generation));
            (self.state.generation, self.state.furthest) =
                (generation, generation.max(self.state.furthest));
        }
    }

    fn reset(&mut self) {
        if self.state.furthest > 0 {
            self.record(Step::Change(self.state.clone()));
            self.state.edits.split_off(&1);
            (self.state.generation, self.state.furthest) = (0, 0);
        }
    }

    fn retrace(&mut self, backwards: bool) {
        let (from, to) = if backwards {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        to.extend(from.pop().map(|step| match step {
            Step::Travel(generation) => {
                Step::Travel(std::mem::replace(&mut self.state.generation, generation))
            }
            Step::Change(state) => Step::Change(std::mem::replace(&mut self.state, state)),
        }));
    }
}

fn area((left, top): Cell, (right, bottom): Cell) -> Cells {
    (left..=right).flat_map(|x| (top..=bottom).map(move |y| (x, y))).collect()
}

fn play(user: &mut User, model: &mut Model, mut below: impl FnMut(u32) -> u32) {
    let (cells, rule) = model.now();
    let near @ (left, top) = (i64::from(below(20)) - 14, i64::from(below(20)) - 14);
    let far @ (right, bottom) = (left + 1 + i64::from(below(9)), top + 1 + i64::from(below(9)));
    let inside = area(near, far);
    let painted =
        |shape: Cells| if cells.contains(&near) { &cells - &shape } else { &cells | &shape };
    let moved = |to: &dyn Fn(Cell) -> Cell| {
        &(&cells - &inside) | &(&cells & &inside).into_iter().map(to).collect()
    };
    let generation = model.state.generation;
    match below(20) {
        0..3 => {
            user.press(["F2", "F7"][below(2) as usize]);
            user.drag(near, (right, top));
            model.edit((painted(area(near, (right, top))), rule));
        }
        3 => {
            user.press("F8");
            user.drag(near, far);
            model.edit((
                painted(&inside - &area((left + 1, top + 1), (right - 1, bottom - 1))),
                rule,
            ));
        }
        4..9 => {
            let slack = ((right - left) - (bottom - top)) / 2;
            let (key, new) = match below(7) {
                0 => ("Delete", &cells - &inside),
                1 => ("Shift+Delete", &cells & &inside),
                2 => ("X", moved(&|(x, y)| (left + right - x, y))),
                3 => ("Y", moved(&|(x, y)| (x, top + bottom - y))),
                4 => (">", moved(&|(x, y)| (left + slack + bottom - y, top - slack + x - left))),
                5 => ("<", moved(&|(x, y)| (left + slack + y - top, top - slack + right - x))),
                _ => ("Alt+ArrowUp", moved(&|(x, y)| (x, y - 1))),
            };
            user.select(near, far);
            user.press(key);
            model.edit((new, rule));
        }
        9 => {
            user.select(near, far);
            user.drag(near, (left + 3, top - 2));
            model.edit((moved(&|(x, y)| (x + 3, y - 2)), rule));
        }
        10 | 11 => {
            let glider = Cells::from(
                [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (left + x, top + y)),
            );
            let outside = &cells - &area(near, (left + 2, top + 2));
            let (mode, new) = match below(4) {
                0 => (PasteMode::Or, &cells | &glider),
                1 => (PasteMode::Xor, &cells ^ &glider),
                2 => (PasteMode::And, &outside | &(&cells & &glider)),
                _ => (PasteMode::Copy, &outside | &glider),
            };
            user.send(Input::SetPasteMode { mode });
            user.paste(GLIDER, near);
            model.edit((new, rule));
        }
        12 => {
            let rule = ["B3/S23", "B36/S23", "B34/S34"][below(3) as usize];
            user.set_rule(rule);
            model.edit((cells, rule));
        }
        13 | 14 => {
            let (key, generation) =
                [("Space", generation + 1), ("B", generation.saturating_sub(1))][below(2) as usize];
            user.press(key);
            model.go_to(generation);
        }
        15 => {
            let generation = below(12);
            user.go_to(&generation.to_string());
            model.go_to(generation);
        }
        16 => {
            user.press("R");
            model.reset();
        }
        _ => {
            for (key, backwards, most) in [("Ctrl+Z", true, 5), ("Ctrl+Y", false, 4)] {
                for _ in 0..below(most) {
                    user.press(key);
                    model.retrace(backwards);
                }
            }
        }
    }
}

#[test]
fn random_commands_from_three_clients_match_the_model() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (rounds, commands) = (setting("LIDKA_SOAK_ROUNDS", 2), setting("LIDKA_SOAK_COMMANDS", 200));
    for seed in 0..rounds {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let board = host(Settings::default()).main_board();
        let mut users = [(); 3].map(|()| User::join(&board, Role::Edit));
        let state =
            State { edits: [(0, (Cells::new(), "B3/S23"))].into(), generation: 0, furthest: 0 };
        let mut model = Model { state, undo: Vec::new(), redo: Vec::new() };
        for command in 0..commands as usize {
            play(&mut users[random.next_u32() as usize % 3], &mut model, |bound| {
                random.next_u32() % bound
            });
            let ((cells, rule), watcher) = (model.now(), &mut users[command % 3]);
            watcher.poll();
            let shown = (watcher.status(), &*watcher.view.controls.rule);
            assert_eq!(
                shown,
                ((&*model.state.generation.to_string(), &*cells.len().to_string()), rule),
                "seed {seed}, command {command}"
            );
            assert_eq!(
                watcher.pattern(),
                Pattern::from_points(cells),
                "seed {seed}, command {command}"
            );
        }
    }
}
