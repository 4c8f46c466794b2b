//! What the fuzz targets check, beyond that nothing panics.

use lidka_formats::{ErrorKind, Format, read, write};

/// Reads `opening` followed by `data`. Whatever is read must survive being written and read again.
pub fn check_pattern(opening: &str, data: &[u8]) {
    /// Writing more would only slow the search.
    const MOST_CELLS: u32 = 2000;
    let Ok(document) = read(&[opening.as_bytes(), data].concat()) else { return };
    let pattern = &document.world.pattern;
    if pattern.population() > MOST_CELLS.into() {
        return;
    }
    let compact = pattern.bounds().is_none_or(|area| area.width + area.height < MOST_CELLS.into());
    let format = match Format::ALL[data.len() % Format::ALL.len()] {
        Format::Rle | Format::Macrocell if data.len().is_multiple_of(2) => Format::Macrocell,
        format if compact && document.world.rule.source().is_none() => format,
        _ => Format::Rle,
    };
    match write(&document, format) {
        Ok(bytes) => assert_eq!(read(&bytes).map(|again| again.world), Ok(document.world)),
        Err(error) => assert!(matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::Unsupported)),
    }
}
