//! The prefix codes of deflate (RFC 1951), and the stream of bits that they go into.

/// Some bits, the first of them lowest.
#[derive(Clone, Copy, Default)]
pub(super) struct Bits {
    pub(super) value: u32,
    pub(super) count: u32,
}

impl Bits {
    pub(super) fn new(value: usize, count: u32) -> Self {
        Self { value: value as u32, count }
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self { value: self.value | next.value << self.count, count: self.count + next.count }
    }
}

/// Appends bits to a buffer.
pub(super) struct Stream {
    bytes: Vec<u8>,
    whole_bytes: usize,
    pending: u64,
    pending_count: u32,
}

impl Stream {
    /// A stream that goes on after `start`, for no more than `room` bytes.
    pub(super) fn new(start: &[u8], room: usize) -> Self {
        let mut bytes = vec![0; start.len() + room + size_of::<u64>()];
        bytes[..start.len()].copy_from_slice(start);
        Self { bytes, whole_bytes: start.len(), pending: 0, pending_count: 0 }
    }

    /// Stores a whole word each time, which costs less than asking whether it is full.
    #[inline(always)]
    pub(super) fn put(&mut self, bits: Bits) {
        self.pending |= u64::from(bits.value) << self.pending_count;
        self.pending_count += bits.count;
        self.bytes[self.whole_bytes..][..size_of::<u64>()].copy_from_slice(&self.pending.to_le_bytes());
        self.whole_bytes += self.pending_count as usize / 8;
        self.pending >>= self.pending_count & !7;
        self.pending_count %= 8;
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.whole_bytes + usize::from(self.pending_count > 0));
        self.bytes
    }
}

/// The canonical code for symbols that occur this often, with no word longer than `limit`.
pub(super) fn code(counts: &[u32], limit: u32) -> Vec<Bits> {
    let mut used: Vec<usize> = (0..counts.len()).filter(|&symbol| counts[symbol] > 0).collect();
    // Readers want a complete code, which takes two words.
    for spare in 0..2 {
        if used.len() < 2 && !used.contains(&spare) {
            used.push(spare);
        }
    }
    used.sort_by_key(|&symbol| counts[symbol]);
    let mut weights: Vec<u64> = used.iter().map(|&symbol| counts[symbol].into()).collect();
    let mut lengths = depths(&weights);
    while lengths.iter().any(|&length| length > limit) {
        weights.iter_mut().for_each(|weight| *weight = *weight / 2 + 1);
        lengths = depths(&weights);
    }

    let mut shortest_first: Vec<(u32, usize)> = lengths.into_iter().zip(used).collect();
    shortest_first.sort_unstable();
    let (mut words, mut fraction) = (vec![Bits::default(); counts.len()], 0_u32);
    for (length, symbol) in shortest_first {
        words[symbol] = Bits { value: fraction.reverse_bits(), count: length };
        fraction = fraction.wrapping_add(1 << (u32::BITS - length));
    }
    words
}

/// The depth of each leaf in Huffman's tree. The weights are sorted, and so are the sums as they come.
fn depths(weights: &[u64]) -> Vec<u32> {
    let (leaves, nodes) = (weights.len(), 2 * weights.len() - 1);
    let (mut weights, mut parents) = (weights.to_vec(), vec![0; nodes]);
    let (mut next_leaf, mut next_sum) = (0, leaves);
    for parent in leaves..nodes {
        let mut sum = 0;
        for _ in 0..2 {
            let takes_leaf = next_leaf < leaves && (next_sum == parent || weights[next_leaf] <= weights[next_sum]);
            let next = if takes_leaf { &mut next_leaf } else { &mut next_sum };
            (sum, parents[*next]) = (sum + weights[*next], parent);
            *next += 1;
        }
        weights.push(sum);
    }
    let mut depths = vec![0; nodes];
    for node in (0..nodes - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    depths.truncate(leaves);
    depths
}
