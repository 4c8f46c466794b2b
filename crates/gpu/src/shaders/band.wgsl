// What every shader knows about a band. `layout.rs` describes the layout and supplies the constants.

struct Band {
    // The board's size in cells.
    width: i32,
    height: i32,
    // The board's row at which this band starts, and how many rows it owns.
    top: i32,
    rows: i32,
    // Words from one column to the next.
    stride: i32,
    // 1 on a torus, 0 on a plane.
    wraps: i32,
    shift_x: i32,
    shift_y: i32,
}

@group(0) @binding(0) var<uniform> band: Band;

// One word in each of four consecutive rows.
alias Rows = vec4<u32>;

const ALL = 0xffffffffu;

// Where a word is stored. Both coordinates count from the first word that `owner` owns.
fn word_index(owner: Band, column: i32, row: i32) -> i32 {
    return (column + 1) * owner.stride + row + HALO;
}

fn low_bits(count: i32) -> u32 {
    return select((1u << u32(clamp(count, 0, 31))) - 1u, ALL, count >= 32);
}

// The bits of a column of words that lie on the board.
fn bits_on_board(column: i32) -> u32 {
    return select(0u, low_bits(band.width - 32 * column), column >= 0);
}

// All ones for those of the four rows from `first` that lie in `0..count`.
fn rows_within(first: i32, count: i32) -> Rows {
    let rows = bitcast<Rows>(first + vec4(0, 1, 2, 3));
    return select(Rows(0u), Rows(ALL), rows < Rows(u32(count)));
}
