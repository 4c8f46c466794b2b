//! Copies of some cells, in rows that run straight across the edges of tiles and of the grid.

use super::rect::Rect;
use super::sheet::{SMALL_SIDE, Sheet};

/// The columns that a window on a small tile has on each side of it.
pub(super) const SMALL_MARGIN: usize = 16;
pub(super) const SMALL_STRIDE: usize = SMALL_SIDE + 2 * SMALL_MARGIN;

pub(super) struct Window<'a> {
    pub cells: &'a mut [u8],
    pub stride: usize,
    /// Where the first cell is, from the corner of the tile.
    pub corner: (i64, i64),
}

impl Window<'_> {
    /// Fills in at least `area`, which counts from the corner of `tile`.
    #[inline(always)]
    pub fn gather(&mut self, sheet: &Sheet, tile: usize, area: Rect) {
        let place = sheet.tiles[tile].place;
        if sheet.side == SMALL_SIDE {
            self.copy_whole_rows(sheet, tile, area);
        } else {
            self.copy(sheet, area.shifted(place), area.corner());
        }
        sheet.edges.for_each_patch(area.shifted(place), |patch, (x, y)| {
            self.copy(sheet, patch, (x - place.0, y - place.1));
        });
    }

    /// Copies of a fixed width take a few instructions, where others take a call.
    #[inline(always)]
    fn copy_whole_rows(&mut self, sheet: &Sheet, tile: usize, area: Rect) {
        const SIDE: i64 = SMALL_SIDE as i64;
        debug_assert_eq!((self.stride, self.corner.0), (SMALL_STRIDE, -(SMALL_MARGIN as i64)));
        let rows = self.cells.as_chunks_mut::<SMALL_STRIDE>().0;
        let mut top = area.top;
        while top < area.bottom {
            let dy = top.div_euclid(SIDE);
            let bottom = area.bottom.min((dy + 1) * SIDE);
            let rows_of = |dx: i64| {
                let cells = sheet.cells(sheet.find_beside(tile, (dx, dy)));
                &cells.as_chunks::<SMALL_SIDE>().0[(top - dy * SIDE) as usize..]
            };
            // A side that is not needed is filled from the middle, which is in the cache anyway.
            let (west, east) =
                (rows_of(-i64::from(area.left < 0)), rows_of((area.right > SIDE).into()));
            let rows = &mut rows[(top - self.corner.1) as usize..(bottom - self.corner.1) as usize];
            for (((row, west), middle), east) in rows.iter_mut().zip(west).zip(rows_of(0)).zip(east)
            {
                row[..SMALL_MARGIN].copy_from_slice(&west[SMALL_SIDE - SMALL_MARGIN..]);
                row[SMALL_MARGIN..][..SMALL_SIDE].copy_from_slice(middle);
                row[SMALL_MARGIN + SMALL_SIDE..].copy_from_slice(&east[..SMALL_MARGIN]);
            }
            top = bottom;
        }
    }

    /// Copies an `area` of the sheet to where its corner is `seen_at`.
    fn copy(&mut self, sheet: &Sheet, area: Rect, seen_at: (i64, i64)) {
        for place in sheet.places(area) {
            let part = area.intersection(sheet.area_of(place));
            let to = part.relative_to(area.corner()).shifted(seen_at).relative_to(self.corner);
            let from = &sheet.cells(sheet.find(place))[part.relative_to(place).index(sheet.side)..];
            copy_rows(
                from,
                &mut self.cells[to.index(self.stride)..],
                (sheet.side, self.stride),
                part,
            );
        }
    }
}

/// Copies as many cells as `size` has, between arrays whose rows are `strides` apart.
pub(super) fn copy_rows(from: &[u8], into: &mut [u8], strides: (usize, usize), size: Rect) {
    for (from, into) in from.chunks(strides.0).zip(into.chunks_mut(strides.1)).take(size.height()) {
        match size.width() {
            1 => into[0] = from[0],
            width => into[..width].copy_from_slice(&from[..width]),
        }
    }
}
