//! Many look-ups at once, so that their cache misses overlap.

use std::sync::atomic::AtomicU32;

use super::{Address, CLAIMED, EMPTY, Handle, Table, UNKNOWN, is_empty};

#[derive(Clone, Copy)]
struct Probe<const W: usize> {
    key: [u64; W],
    address: Address,
    /// Where in the caller's list the answer belongs.
    place: u32,
    likely: Handle,
}

/// Scratch space for interning up to `N` keys of `W` words.
///
/// Each pass prefetches what the next will read, and the last sees just the keys that are probably
/// new. Only rare cases take a branch that depends on the data.
pub struct Lookup<const W: usize, const N: usize> {
    probes: [Probe<W>; N],
    seat: usize,
}

/// Entries that have no result yet, and the places that await them.
pub struct Pending<const N: usize> {
    pub len: usize,
    pub handles: [Handle; N],
    pub places: [u16; N],
}

impl<const N: usize> Pending<N> {
    pub const NONE: Self = Self { len: 0, handles: [EMPTY; N], places: [0; N] };

    /// Adds an entry, unless `result` is a real one.
    #[inline(always)]
    pub fn add_unless_known(&mut self, place: usize, handle: Handle, result: Handle) {
        (self.handles[self.len], self.places[self.len]) = (handle, place as u16);
        self.len += usize::from(result >= CLAIMED);
    }
}

/// A [`Lookup`] that is collecting keys.
pub struct Request<'a, const W: usize, const N: usize> {
    lookup: &'a mut Lookup<W, N>,
    table: &'a Table<W>,
    pub answers: &'a mut [Handle; N],
    len: usize,
}

impl<const W: usize, const N: usize> Lookup<W, N> {
    #[inline(always)]
    pub fn new(seat: usize) -> Self {
        let probe =
            Probe { key: [0; W], address: Address { home: 0, tag: 0 }, place: 0, likely: 0 };
        Self { probes: [probe; N], seat }
    }

    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Begins to intern keys in `table`.
    #[inline(always)]
    pub fn request<'a>(
        &'a mut self,
        table: &'a Table<W>,
        answers: &'a mut [Handle; N],
    ) -> Request<'a, W, N> {
        Request { lookup: self, table, answers, len: 0 }
    }

    /// Answers the first `len` probes with handles, or with `RESULTS`.
    #[inline(never)]
    fn resolve<const RESULTS: bool>(
        &mut self,
        table: &Table<W>,
        len: usize,
        answers: &mut [Handle; N],
        mut unanswered: impl FnMut(usize, Handle),
    ) {
        let probes = &mut self.probes[..len];
        for probe in probes.iter_mut() {
            probe.address = table.address(&probe.key);
            table.prefetch_home(probe.address);
        }
        for probe in probes.iter_mut() {
            probe.likely = table.likely_handle(probe.address);
            table.prefetch(probe.likely);
        }
        let unused = AtomicU32::new(0);
        // The compiler must not see that nothing reads it, or the choice becomes a branch.
        let unused = std::hint::black_box(&unused);
        table.with_lease(self.seat, |fresh| {
            for probes in probes.chunks(u64::BITS as usize) {
                let mut doubts = 0u64;
                for probe in probes {
                    let entry = table.entry(probe.likely);
                    let answer = if RESULTS { entry.result() } else { probe.likely };
                    answers[probe.place as usize] = answer;
                    let is_doubtful = !entry.holds(&probe.key) | (RESULTS & (answer >= CLAIMED));
                    doubts = doubts >> 1 | u64::from(is_doubtful) << 63;
                }
                doubts >>= u64::BITS as usize - probes.len();
                while doubts != 0 {
                    let Probe { key, address, place, .. } =
                        &probes[doubts.trailing_zeros() as usize];
                    let handle = table.find_or_insert_evenly(key, *address, fresh, unused);
                    answers[*place as usize] = if RESULTS { UNKNOWN } else { handle };
                    unanswered(*place as usize, handle);
                    doubts &= doubts - 1;
                }
            }
        });
    }
}

impl<const W: usize, const N: usize> Request<'_, W, N> {
    /// Asks for the answer about `key` to be put at `place`.
    #[inline(always)]
    pub fn ask(&mut self, place: usize, key: [u64; W]) {
        self.answers[place] = EMPTY;
        let probe = &mut self.lookup.probes[self.len];
        (probe.key, probe.place) = (key, place as u32);
        self.len += usize::from(!is_empty(&key));
    }

    /// Answers each key with its handle.
    #[inline(always)]
    pub fn find_handles(self) {
        self.lookup.resolve::<false>(self.table, self.len, self.answers, |_, _| {});
    }

    /// Answers each key with its result, or else lists it as pending. A few of those have one.
    #[inline(always)]
    pub fn find_results(self, pending: &mut Pending<N>) {
        self.lookup.resolve::<true>(self.table, self.len, self.answers, |place, handle| {
            pending.add_unless_known(place, handle, UNKNOWN);
        });
    }
}
