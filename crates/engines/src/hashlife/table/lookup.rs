//! Many look-ups at once, so that their cache misses overlap.

use super::{Address, CLAIMED, EMPTY, Handle, Table, is_empty};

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
/// Each pass prefetches what the next will read. Only the last, which sees just the keys that
/// are probably new, has branches that depend on the data.
pub struct Lookup<const W: usize, const N: usize> {
    probes: [Probe<W>; N],
    doubtful: [u16; N],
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
        Self { probes: [probe; N], doubtful: [0; N], seat }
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
        mut answered: impl FnMut(usize, Handle, Handle),
    ) {
        let probes = &mut self.probes[..len];
        for probe in probes.iter_mut() {
            probe.likely = table.likely_handle(probe.address);
            table.prefetch(probe.likely);
        }
        let mut doubts = 0;
        for (number, probe) in probes.iter().enumerate() {
            let entry = table.entry(probe.likely);
            let answer = if RESULTS { entry.result() } else { probe.likely };
            answers[probe.place as usize] = answer;
            self.doubtful[doubts] = number as u16;
            doubts += usize::from(!entry.holds(&probe.key) | (RESULTS & (answer >= CLAIMED)));
        }
        table.with_lease(self.seat, |fresh| {
            for &number in &self.doubtful[..doubts] {
                let Probe { key, address, place, .. } = &probes[usize::from(number)];
                let handle = table.find_or_insert(key, *address, fresh);
                let answer = if RESULTS { table.entry(handle).result() } else { handle };
                answers[*place as usize] = answer;
                answered(*place as usize, handle, answer);
            }
        });
    }
}

impl<const W: usize, const N: usize> Request<'_, W, N> {
    /// Asks for the answer about `key` to be put at `place`.
    #[inline(always)]
    pub fn ask(&mut self, place: usize, key: [u64; W]) {
        let address = self.table.address(&key);
        self.table.prefetch_home(address);
        self.answers[place] = EMPTY;
        let probe = &mut self.lookup.probes[self.len];
        (probe.key, probe.address, probe.place) = (key, address, place as u32);
        self.len += usize::from(!is_empty(&key));
    }

    /// Answers each key with its handle.
    #[inline(always)]
    pub fn find_handles(self) {
        self.lookup.resolve::<false>(self.table, self.len, self.answers, |_, _, _| {});
    }

    /// Answers each key with its result, and lists those that have none.
    #[inline(always)]
    pub fn find_results(self, pending: &mut Pending<N>) {
        self.lookup.resolve::<true>(self.table, self.len, self.answers, |place, handle, result| {
            pending.add_unless_known(place, handle, result);
        });
    }
}
