//! The sizes past which input is refused, so that a bad file fails quickly in bounded memory.
//!
//! Within [`lidka_pattern::with_room`], the unpacked file and the pattern keep to that room too.

/// The size of a pattern file, after decompression.
pub const FILE_BYTES: usize = 512 << 20;

/// The size of a rule file.
pub const RULE_FILE_BYTES: usize = 64 << 20;

/// Occupied 32 x 32 squares in any format but macrocell; enough for a full board 65,536 cells
/// wide and high. A square counts once for each bit that its highest state needs.
pub const TILES: usize = 1 << 22;

/// The memory for the tree over those squares. Squares that lie far apart take more of it.
pub const TREE_BYTES: usize = 3 << 29;

/// How far a cell may lie from the pattern's corner in any format but macrocell.
pub const SPAN: i64 = 1_000_000_000_000_000_000;

/// The live cells that one count in an RLE may stand for.
pub const LIVE_RUN: i64 = 10_000_000;

/// A macrocell tree spans at most 2 to this power.
pub const LEVEL: u32 = lidka_pattern::MAX_LEVEL;

/// The nodes in a macrocell file, each counted as for [`TILES`].
pub const NODES: usize = 1 << 25;

/// Those of them that are 32 cells wide or more.
pub const LARGE_NODES: usize = 1 << 23;

/// The characters in an apgcode.
pub const APGCODE: usize = 1 << 20;

/// The pixels in an image.
pub const PIXELS: usize = 1 << 27;

/// The digits in a generation, a position or any other number.
pub const DIGITS: usize = 10_000;

/// The lines of comment in a file.
pub const COMMENTS: usize = 100_000;
