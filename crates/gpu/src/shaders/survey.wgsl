// Finds a band's population and bounding box, a tile to a workgroup.

// The population, then how far the live cells reach towards the left, top, right and bottom, each
// measured from the opposite edge of the board. All five start at zero and only grow.
alias Survey = array<atomic<u32>, 5>;

@group(0) @binding(1) var<storage, read> cells: array<Rows>;
@group(0) @binding(2) var<storage, read_write> of_band: Survey;

var<workgroup> of_tile: Survey;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let row = i32(tile.y) * TILE_ROWS + 4 * i32(thread);
    let first_column = i32(tile.x) * TILE_COLUMNS;
    let end_column = first_column + select(0, TILE_COLUMNS, 4 * i32(thread) < TILE_ROWS);

    var population = 0u;
    var reach = vec4(0);
    for (var column = first_column; column < end_column; column++) {
        let owned = Rows(bits_on_board(column)) & rows_within(row, band.rows);
        let words = cells[word_index(band, column, row) / 4] & owned;
        population += dot(countOneBits(words), Rows(1u));

        let live_columns = words.x | words.y | words.z | words.w;
        let live_rows = dot(min(words, Rows(1u)), Rows(1u, 2u, 4u, 8u));
        if live_columns != 0u {
            let live = vec2(live_columns, live_rows);
            let corner = vec2(32 * column, band.top + row);
            let first = corner + vec2<i32>(firstTrailingBit(live));
            let last = corner + vec2<i32>(firstLeadingBit(live));
            reach = max(reach, vec4(vec2(band.width, band.height) - first, last + 1));
        }
    }

    atomicAdd(&of_tile[0], population);
    for (var side = 0; side < 4; side++) {
        atomicMax(&of_tile[side + 1], u32(reach[side]));
    }
    workgroupBarrier();
    if thread == 0 {
        atomicAdd(&of_band[0], atomicLoad(&of_tile[0]));
    } else if thread < 5 {
        atomicMax(&of_band[thread], atomicLoad(&of_tile[thread]));
    }
}
