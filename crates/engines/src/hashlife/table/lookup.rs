//! Many look-ups at once, so that their cache misses overlap.
#![allow(unsafe_code)]

use super::{Address, CLAIMED, EMPTY, Handle, Memo, Table, UNKNOWN, is_empty};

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
/// new. Only that one takes branches that depend on the data.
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
        let len = self.len;
        (self.handles[len], self.places[len]) = (handle, place as u16);
        self.len = len + usize::from(result >= CLAIMED);
    }
}

/// A [`Lookup`] that is collecting keys.
pub struct Request<'a, const W: usize, M, const N: usize> {
    lookup: &'a mut Lookup<W, N>,
    table: &'a Table<W, M>,
    pub answers: &'a mut [Handle; N],
    len: usize,
}

impl<const W: usize, const N: usize> Lookup<W, N> {
    #[inline(always)]
    pub fn new(seat: usize) -> Self {
        let probe = Probe { key: [0; W], address: Address::default(), place: 0, likely: 0 };
        Self { probes: [probe; N], seat }
    }

    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Begins to intern keys in `table`.
    #[inline(always)]
    pub fn request<'a, M>(
        &'a mut self,
        table: &'a Table<W, M>,
        answers: &'a mut [Handle; N],
    ) -> Request<'a, W, M, N> {
        Request { lookup: self, table, answers, len: 0 }
    }

    /// Answers the first `len` probes with handles, or with `RESULTS`.
    #[inline(never)]
    fn resolve<M: Memo, const RESULTS: bool>(
        &mut self,
        table: &Table<W, M>,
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
            // SAFETY: the last pass made `home`, which is a fraction of the index's length.
            let bucket = unsafe { table.index.get_unchecked(probe.address.home as usize) };
            probe.likely = table.likely_handle(bucket, probe.address.tag);
            table.prefetch(probe.likely);
        }
        table.with_lease(self.seat, |fresh| {
            for probes in probes.chunks(u64::BITS as usize) {
                let mut doubts = 0u64;
                for probe in probes {
                    // SAFETY: `likely_handle` gives only entries of the table, and `ask` has
                    // indexed these same answers by `place`.
                    let (entry, place) = unsafe {
                        (
                            table.entries.get_unchecked(probe.likely as usize),
                            answers.get_unchecked_mut(probe.place as usize),
                        )
                    };
                    let answer = if RESULTS { entry.result() } else { probe.likely };
                    *place = answer;
                    // Only both together make 16, which spares the processor a comparison.
                    let is_sure = (entry.agreement(&probe.key)
                        + u32::from(!RESULTS || answer < CLAIMED))
                        >> 4;
                    doubts = doubts >> 1 | u64::from(is_sure) << 63;
                }
                doubts = !doubts >> (u64::BITS as usize - probes.len());
                while doubts != 0 {
                    let Probe { key, address, place, .. } =
                        &probes[doubts.trailing_zeros() as usize];
                    let handle = table.insert_or_find(key, *address, fresh);
                    answers[*place as usize] = if RESULTS { UNKNOWN } else { handle };
                    unanswered(*place as usize, handle);
                    doubts &= doubts - 1;
                }
            }
        });
    }
}

impl<const W: usize, M: Memo, const N: usize> Request<'_, W, M, N> {
    /// Checks once for the next `count` keys what each would check.
    #[inline(always)]
    pub fn expect(&self, count: usize) {
        assert!(self.len <= N - count);
    }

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
        self.lookup.resolve::<M, false>(self.table, self.len, self.answers, |_, _| {});
    }

    /// Answers each key with its result, or else lists it as pending. A few of those have one.
    #[inline(always)]
    pub fn find_results(self, pending: &mut Pending<N>) {
        self.lookup.resolve::<M, true>(self.table, self.len, self.answers, |place, handle| {
            pending.add_unless_known(place, handle, UNKNOWN);
        });
    }
}
