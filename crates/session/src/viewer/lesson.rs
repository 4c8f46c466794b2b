//! The teaching view's sentence about one cell.

use lidka_pattern::{BigPoint, World};
use lidka_render::{Outlook, outlook};
use lidka_rules::Rule;

/// What happens to `cell` next, and under which of the rules.
pub(super) fn lesson(world: &World, cell: &BigPoint) -> Option<String> {
    let Outlook { state, neighbours, next } = outlook(world, cell)?;
    let with =
        format!("with {neighbours} live neighbour{}", if neighbours == 1 { "" } else { "s" });
    let rule = &world.rule;
    if rule.states() > 2 {
        let (now, then) = (rule.state_name(state), rule.state_name(next));
        let fate =
            if state == next { "stays as it is".into() } else { format!("becomes “{then}”") };
        return Some(format!("This cell, “{now}” {with}, {fate}."));
    }
    let is_life = rule.name() == Rule::life().name();
    Some(match (state != 0, next != 0) {
        (true, false) if is_life && neighbours < 2 => {
            format!("Rule 1, underpopulation: a live cell {with} dies.")
        }
        (true, true) if is_life => format!("Rule 2, survival: a live cell {with} lives on."),
        (true, false) if is_life => format!("Rule 3, overpopulation: a live cell {with} dies."),
        (false, true) if is_life => format!("Rule 4, reproduction: a dead cell {with} is born."),
        (false, false) if is_life => {
            format!("A dead cell {with} stays dead: a birth needs exactly 3.")
        }
        (true, false) => format!("This live cell {with} dies."),
        (true, true) => format!("This live cell {with} lives on."),
        (false, true) => format!("This dead cell {with} is born."),
        (false, false) => format!("This dead cell {with} stays dead."),
    })
}
