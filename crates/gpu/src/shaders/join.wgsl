// Copies into the margin round a band the cells that are seen there and that `source` owns.

@group(0) @binding(1) var<uniform> source: Band;
// Not read when the band is its own source: one buffer cannot be bound both ways.
@group(0) @binding(2) var<storage, read> source_words: array<u32>;
// Atomic because the word that the board's right edge cuts is both read and written.
@group(0) @binding(3) var<storage, read_write> words: array<atomic<u32>>;

// Division that rounds down, done unsigned: drivers disagree about negative operands.
fn laps(position: vec2<i32>, size: vec2<i32>) -> vec2<i32> {
    let before_start = position < vec2(0);
    let whole = vec2<i32>(vec2<u32>(select(position, ~position, before_start)) / vec2<u32>(size));
    return select(whole, ~whole, before_start);
}

// The cell of a torus that is seen at `position`.
fn wrapped(position: vec2<i32>) -> vec2<i32> {
    let size = vec2(band.width, band.height);
    let shifted = position + laps(position, size).yx * vec2(band.shift_x, band.shift_y);
    return shifted - laps(shifted, size) * size;
}

fn source_word(column: i32, row: i32) -> u32 {
    let at = word_index(source, column, row);
    if source.top == band.top {
        return atomicLoad(&words[at]);
    }
    return source_words[at];
}

// The column and row of the margin's nth word: three columns at the sides, then above and below.
fn margin_word(n: i32) -> vec2<i32> {
    let tall = band.rows + 2 * HALO;
    if n < 3 * tall {
        let side = n / tall;
        return vec2(select(band.width / 32 + side - 1, -1, side == 0), n % tall - HALO);
    }
    let row = (n - 3 * tall) % (2 * HALO) - HALO;
    return vec2((n - 3 * tall) / (2 * HALO), select(row, row + band.rows, row >= 0));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let n = i32(id.x);
    if n >= 3 * (band.rows + 2 * HALO) + 2 * HALO * (band.width / 32) {
        return;
    }
    let word = margin_word(n);
    let at = word_index(band, word.x, word.y);
    var bits = atomicLoad(&words[at]);
    // Cells are copied in runs, each ending at the end of a word or at an edge of the board.
    for (var bit = 0; bit < 32;) {
        let position = vec2(32 * word.x + bit, band.top + word.y);
        let cell = wrapped(position);
        let to_edge = band.width - max(cell.x, wrapped(vec2(position.x, 0)).x);
        let run = min(32 - max(bit, cell.x % 32), to_edge);
        let row = cell.y - source.top;
        if (band.wraps == 1 || all(cell == position)) && row >= 0 && row < source.rows {
            let seen = source_word(cell.x / 32, row) >> u32(cell.x % 32);
            bits = insertBits(bits, seen, u32(bit), u32(run));
        }
        bit += run;
    }
    atomicStore(&words[at], bits);
}
