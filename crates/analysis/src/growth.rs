//! Catagolue's names for things that never settle.

const REPLICATOR: &str = "zz_REPLICATOR";

/// The code for whatever neither repeats nor grows in a known way.
pub const UNIDENTIFIED: &str = "PATHOLOGICAL";

/// Something that does not settle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth {
    /// Starts with `yl` for regular linear growth, and with `zz_` for other kinds.
    pub apgcode: String,
    /// For linear growth, the generations after which the population has risen by the same again.
    pub period: Option<u64>,
}

impl Growth {
    /// The regular linear growth that `populations`, one for each generation, show throughout.
    pub(crate) fn linear(populations: &[u64]) -> Option<Self> {
        let rises = |lag: usize| {
            populations
                .iter()
                .zip(&populations[lag..])
                .map(|(&a, &b)| i128::from(b) - i128::from(a))
        };
        let repeats =
            |lag: usize, every: usize| rises(lag).zip(rises(lag).skip(every)).all(|(a, b)| a == b);
        let period = (1..=populations.len() / 3).find(|&period| repeats(period, period))?;
        let debris_period = (1..=period).find(|&every| repeats(period, every))?;
        let [rise, squares, cubes] = [1, 2, 3].map(|power| {
            rises(debris_period).take(period).map(|rise| rise.pow(power)).sum::<i128>()
        });
        let digest = md5::compute(format!("{squares}#{cubes}"));
        let apgcode = format!("yl{period}_{debris_period}_{rise}_{digest:x}");
        (rise > 0).then_some(Self { apgcode, period: Some(period as u64) })
    }

    /// Growth that a replicator drives.
    pub fn replicator() -> Self {
        Self { apgcode: REPLICATOR.into(), period: None }
    }

    /// Whatever neither repeats nor grows in a known way.
    pub(crate) fn unidentified() -> Self {
        Self { apgcode: UNIDENTIFIED.into(), period: None }
    }

    /// The class of something by the power of time that its population follows. Each sample is a
    /// generation and the population then, of which `settled_cells` may have been there all along.
    pub(crate) fn irregular(samples: &[(u64, u64)], settled_cells: u64) -> Self {
        let mean_until = |end: u64| {
            let (mut then, mut sum) = (0, 0.0);
            for &(now, population) in samples {
                (then, sum) = (now, sum + (now - then) as f64 * population as f64);
                if now >= end {
                    break;
                }
            }
            (then as f64, sum / then as f64)
        };
        let last = samples.last().map_or(0, |&(generation, _)| generation);
        let ((early, early_mean), (late, late_mean)) = (mean_until(last / 8), mean_until(last));
        let lasting = (settled_cells as f64).min(early_mean / 2.0);
        let apgcode = match ((late_mean - lasting) / (early_mean - lasting)).log(late / early) {
            0.2..0.8 => REPLICATOR,
            0.8..1.25 => "zz_LINEAR",
            1.25..1.85 => "zz_EXPLOSIVE",
            1.85.. => "zz_QUADRATIC",
            _ => UNIDENTIFIED,
        };
        Self { apgcode: apgcode.into(), period: None }
    }
}
