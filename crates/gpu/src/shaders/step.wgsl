// Advances one tile by up to HALO generations without touching the device's main memory.
//
// Each thread keeps four rows of 256 cells in registers, and trades its top and bottom rows with its
// neighbours through workgroup memory. The cells round the tile are loaded too. They go wrong from
// the outside in, one cell a generation, and are never stored.
//
// `logic.rs` appends the rule, as `next_block`.

struct Pass {
    generations: u32,
    // That of the first generation.
    parity: u32,
}

@group(0) @binding(1) var<uniform> this_pass: Pass;
@group(0) @binding(2) var<storage, read> before: array<Rows>;
@group(0) @binding(3) var<storage, read_write> after: array<Rows>;

// A thread's 256 x 4 cells. Arrays are indexed only by constants, so that they stay in registers.
alias Block = array<Rows, 8>;

// Each thread's top row and bottom row, as two halves of four words.
var<workgroup> tops: array<array<vec4<u32>, THREADS>, 2>;
var<workgroup> bottoms: array<array<vec4<u32>, THREADS>, 2>;

// Trades the bits of `low` outside `mask` for those of `high` inside it.
fn trade(low: Rows, high: Rows, shift: u32, mask: u32) -> array<Rows, 2> {
    let keep = Rows(mask);
    let by = Rows(shift);
    return array((low & keep) | ((high << by) & ~keep), ((low >> by) & keep) | (high & ~keep));
}

// Moves one bit of each cell's position from the bit number to the word number.
fn zip(words: Block, shift: u32, mask: u32) -> Block {
    let a = trade(words[0], words[4], shift, mask);
    let b = trade(words[1], words[5], shift, mask);
    let c = trade(words[2], words[6], shift, mask);
    let d = trade(words[3], words[7], shift, mask);
    return Block(a[0], a[1], b[0], b[1], c[0], c[1], d[0], d[1]);
}

fn unzip(words: Block, shift: u32, mask: u32) -> Block {
    let a = trade(words[0], words[1], shift, mask);
    let b = trade(words[2], words[3], shift, mask);
    let c = trade(words[4], words[5], shift, mask);
    let d = trade(words[6], words[7], shift, mask);
    return Block(a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]);
}

// Puts cell 8b + j in bit b of word j. A cell's left and right neighbours are then the same bit of
// the adjacent words, and only the first and last words need a shift.
fn interleave(words: Block) -> Block {
    let by_bytes = zip(zip(words, 16u, 0x0000ffffu), 8u, 0x00ff00ffu);
    return zip(zip(zip(by_bytes, 4u, 0x0f0f0f0fu), 2u, 0x33333333u), 1u, 0x55555555u);
}

fn deinterleave(words: Block) -> Block {
    let by_bytes = unzip(unzip(unzip(words, 1u, 0x55555555u), 2u, 0x33333333u), 4u, 0x0f0f0f0fu);
    return unzip(unzip(by_bytes, 8u, 0x00ff00ffu), 16u, 0x0000ffffu);
}

// A block is a ring: its eighth word holds the 16 cells east of the tile, then the 16 to its west.
fn halo_word(east: Rows, west: Rows) -> Rows {
    return (east & Rows(0x0000ffffu)) | (west & Rows(0xffff0000u));
}

fn load(at: i32, across: i32) -> Block {
    return interleave(Block(
        before[at], before[at + across], before[at + 2 * across], before[at + 3 * across],
        before[at + 4 * across], before[at + 5 * across], before[at + 6 * across],
        halo_word(before[at + 7 * across], before[at - across]),
    ));
}

fn store(at: i32, across: i32, cells: Block) {
    let words = deinterleave(cells);
    after[at] = words[0];
    after[at + across] = words[1];
    after[at + 2 * across] = words[2];
    after[at + 3 * across] = words[3];
    after[at + 4 * across] = words[4];
    after[at + 5 * across] = words[5];
    after[at + 6 * across] = words[6];
}

// Ones where the block that starts at `column` lies between the board's left and right edges.
fn columns_on_board(column: i32) -> Block {
    return interleave(Block(
        Rows(bits_on_board(column)), Rows(bits_on_board(column + 1)),
        Rows(bits_on_board(column + 2)), Rows(bits_on_board(column + 3)),
        Rows(bits_on_board(column + 4)), Rows(bits_on_board(column + 5)),
        Rows(bits_on_board(column + 6)),
        halo_word(Rows(bits_on_board(column + 7)), Rows(bits_on_board(column - 1))),
    ));
}

fn masked(cells: Block, columns: Block, rows: Rows) -> Block {
    return Block(
        cells[0] & columns[0] & rows, cells[1] & columns[1] & rows,
        cells[2] & columns[2] & rows, cells[3] & columns[3] & rows,
        cells[4] & columns[4] & rows, cells[5] & columns[5] & rows,
        cells[6] & columns[6] & rows, cells[7] & columns[7] & rows,
    );
}

// Four rows of one word, with the row above each and the row below each.
struct Column {
    north: Rows,
    centre: Rows,
    south: Rows,
}

fn stacked(above: u32, centre: Rows, below: u32) -> Column {
    return Column(Rows(above, centre.xyz), centre, Rows(centre.yzw, below));
}

fn rotate(words: Rows, by: u32) -> Rows {
    return (words << Rows(by)) | (words >> Rows(32u - by));
}

fn rotated(column: Column, by: u32) -> Column {
    return Column(rotate(column.north, by), rotate(column.centre, by), rotate(column.south, by));
}

// The block's eight columns, between the one to the west of its first and the east of its last.
fn surround(cells: Block, thread: u32) -> array<Column, 10> {
    tops[0][thread] = vec4(cells[0].x, cells[1].x, cells[2].x, cells[3].x);
    tops[1][thread] = vec4(cells[4].x, cells[5].x, cells[6].x, cells[7].x);
    bottoms[0][thread] = vec4(cells[0].w, cells[1].w, cells[2].w, cells[3].w);
    bottoms[1][thread] = vec4(cells[4].w, cells[5].w, cells[6].w, cells[7].w);
    workgroupBarrier();
    let up = (thread + THREADS - 1) % THREADS;
    let down = (thread + 1) % THREADS;
    let above = array(bottoms[0][up], bottoms[1][up]);
    let below = array(tops[0][down], tops[1][down]);
    workgroupBarrier();

    let first = stacked(above[0].x, cells[0], below[0].x);
    let last = stacked(above[1].w, cells[7], below[1].w);
    return array(
        rotated(last, 1u),
        first,
        stacked(above[0].y, cells[1], below[0].y),
        stacked(above[0].z, cells[2], below[0].z),
        stacked(above[0].w, cells[3], below[0].w),
        stacked(above[1].x, cells[4], below[1].x),
        stacked(above[1].y, cells[5], below[1].y),
        stacked(above[1].z, cells[6], below[1].z),
        last,
        rotated(first, 31u),
    );
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let column = i32(tile.x) * TILE_COLUMNS;
    let tile_row = i32(tile.y) * TILE_ROWS;
    let row = tile_row - HALO + 4 * i32(thread);
    let at = word_index(band, column, row) / 4;
    let across = band.stride / 4;

    let corner = vec2(32 * column, band.top + tile_row);
    let far_corner = corner + vec2(32 * TILE_COLUMNS, TILE_ROWS);
    let near_edge = any(corner < vec2(HALO)) || any(far_corner + HALO > vec2(band.width, band.height));
    let near_dead_edge = near_edge && band.wraps == 0;
    var columns: Block;
    if near_dead_edge {
        columns = columns_on_board(column);
    }
    let rows = rows_within(band.top + row, band.height);

    var cells = load(at, across);
    for (var done = 0u; done < this_pass.generations; done++) {
        cells = next_block(surround(cells, thread), (this_pass.parity + done) % 2 == 1);
        if near_dead_edge {
            cells = masked(cells, columns, rows);
        }
    }
    if row >= tile_row && row < tile_row + TILE_ROWS {
        store(at, across, cells);
    }
}
