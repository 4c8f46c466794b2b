//! Every built-in pattern does what the library says.

use lidka_engines::{Options, Stop, advance, new_engine};
use lidka_formats::library::{self, Behaviour, Entry, Kind};
use lidka_pattern::{BigPoint, BigRect, Combine, Pattern, World};

#[test]
fn the_library_is_large_and_its_names_are_distinct() {
    assert!(library::all().len() >= 60);
    for entry in library::all() {
        assert_eq!(library::find(entry.id), Some(entry));
        assert_eq!(library::find(entry.name), Some(entry));
        assert_eq!(entry.document().world.rule.to_string(), entry.rule);
    }
    assert!(Kind::ALL.iter().all(|&kind| library::all().iter().any(|entry| entry.kind == kind)));
}

#[test]
fn search_puts_names_before_other_mentions() {
    let ids = |query| library::search(query).iter().map(|entry| entry.id).collect::<Vec<_>>();
    assert_eq!(ids("GOSPER")[0], "gosper-glider-gun");
    assert!(ids("GOSPER").contains(&"queen-bee-shuttle"));
    assert_eq!(ids("2c/7 orthogonal"), ["weekender"]);
    assert_eq!(ids("").len(), library::all().len());
}

#[test]
fn every_stated_behaviour_holds() {
    let wrong: Vec<_> =
        library::all().iter().filter(|entry| !behaves(entry)).map(|entry| entry.id).collect();
    assert_eq!(wrong, [""; 0]);
}

fn behaves(entry: &Entry) -> bool {
    let start = entry.document().world;
    match entry.behaviour {
        Behaviour::Still => recurrence(&start, 1) == Some((1, BigPoint::ZERO)),
        Behaviour::Oscillates { period } => {
            recurrence(&start, period) == Some((period, BigPoint::ZERO))
        }
        Behaviour::Travels { period, dx, dy } => {
            recurrence(&start, period) == Some((period, BigPoint::new(dx, dy)))
        }
        Behaviour::Fires { period } => {
            head_period(&start, period, (0, 0)) == Some(period) && grows(&start)
        }
        Behaviour::Puffs { period, dx, dy } => {
            head_period(&start, period, (dx, dy)) == Some(period) && grows(&start)
        }
        Behaviour::Grows => grows(&start),
        Behaviour::Replicates { generation } => {
            let later = after(&start, generation);
            let copy_at = |corner: BigPoint| start.pattern.shifted(&corner);
            let (before, now) = (start.pattern.bounds().unwrap(), later.bounds().unwrap());
            let first = copy_at(&now.top_left() - &before.top_left());
            later
                == first
                    .combine(&copy_at(&now.bottom_right() - &before.bottom_right()), Combine::Or)
                && later != first
        }
        Behaviour::Settles { generation, population } => settles(&start, generation, population),
        Behaviour::Vanishes { generation } => {
            after(&start, generation).is_empty() && !after(&start, generation - 1).is_empty()
        }
    }
}

fn after(start: &World, generations: u32) -> Pattern {
    advance(start, generations).unwrap().pattern
}

/// Generation `first`, and those after it.
fn history(start: &World, first: u32) -> impl Iterator<Item = Pattern> {
    let mut engine = new_engine(&Options::default()).unwrap();
    engine.load(start).unwrap();
    let mut step = first;
    std::iter::repeat_with(move || {
        engine.advance(&std::mem::replace(&mut step, 1).into(), &Stop::new()).unwrap();
        engine.snapshot().unwrap().pattern
    })
}

/// When the same shape first comes back, and how far it has moved.
fn recurrence(start: &World, within: u32) -> Option<(u32, BigPoint)> {
    (1..=within).zip(history(start, 1)).find_map(|(generation, pattern)| {
        let moved = &pattern.bounds()?.top_left() - &start.pattern.bounds()?.top_left();
        (start.pattern.shifted(&moved) == pattern).then_some((generation, moved))
    })
}

/// The least period of the cells in and near the starting box, which moves by (dx, dy) in `period`.
fn head_period(start: &World, period: u32, (dx, dy): (i32, i32)) -> Option<u32> {
    const MARGIN: u32 = 150;
    let bounds = start.pattern.bounds()?;
    let (width, height) = (bounds.width + 2 * MARGIN, bounds.height + 2 * MARGIN);
    let near = BigRect { x: bounds.x - MARGIN, y: bounds.y - MARGIN, width, height };
    // By then any trail fills the box.
    let first = 3000u32.next_multiple_of(period);
    let mut heads = (first..).zip(history(start, first)).map(|(generation, pattern)| {
        let back = |cells: i32| -i64::from(cells) * i64::from(generation) / i64::from(period);
        pattern.shifted(&BigPoint::new(back(dx), back(dy))).clipped(&near)
    });
    let head = heads.next().filter(|head| !head.is_empty())?;
    (1..=period).zip(heads).find_map(|(generation, later)| (later == head).then_some(generation))
}

fn grows(start: &World) -> bool {
    let [first, second, third] =
        [3000, 6000, 9000].map(|generation| after(start, generation).population());
    first + 100u32 < second && second + 100u32 < third
}

/// Whether nothing new happens from `generation` on, and something did just before.
fn settles(start: &World, generation: u32, population: u32) -> bool {
    // Blinkers and pulsars come back in this time, and each glider changes the same ten cells.
    const PERIOD: usize = 12;
    let history: Vec<_> = history(start, generation - 1).take(5 * PERIOD).collect();
    let changes: Vec<_> = (history.iter().zip(&history[PERIOD..]))
        .map(|(now, later)| now.combine(later, Combine::Differences).population())
        .collect();
    history[1].population() == population.into()
        && changes[0] > changes[1]
        && changes[1..].iter().all(|changed| *changed == changes[1])
}
