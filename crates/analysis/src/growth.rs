//! Catagolue's names for things that never settle.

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

    /// The class of something whose population goes roughly as time to the power `exponent`.
    pub(crate) fn irregular(exponent: f64) -> Self {
        let apgcode = match exponent {
            0.2..0.8 => "zz_REPLICATOR",
            0.8..1.25 => "zz_LINEAR",
            1.25..1.85 => "zz_EXPLOSIVE",
            1.85.. => "zz_QUADRATIC",
            _ => UNIDENTIFIED,
        };
        Self { apgcode: apgcode.into(), period: None }
    }
}
