//! Finds the values up to a limit among the first of a group, in time that goes by how many there are.

use std::ops::Range;

pub struct Least {
    /// The second half holds the values. Any other node has the lesser of nodes `2 * node` and `2 * node + 1`.
    tree: Vec<i64>,
    /// The least value from the start of each one's group up to itself.
    so_far: Vec<i64>,
}

impl Least {
    /// `starts` has the start of each group, and then the end of the last.
    pub fn new(values: Vec<i64>, starts: &[u32]) -> Self {
        let (mut tree, mut so_far) = (values.repeat(2), values);
        for node in (1..so_far.len()).rev() {
            tree[node] = tree[2 * node].min(tree[2 * node + 1]);
        }
        for group in starts.windows(2) {
            for place in group[0] as usize + 1..group[1] as usize {
                so_far[place] = so_far[place].min(so_far[place - 1]);
            }
        }
        Self { tree, so_far }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tree[..]) + size_of_val(&self.so_far[..])
    }

    /// The `places` must begin at the start of a group, here and in [`Self::each`].
    #[inline]
    pub fn any(&self, places: &Range<usize>, limit: i64) -> bool {
        !places.is_empty() && self.so_far[places.end - 1] <= limit
    }

    /// In no particular order.
    #[inline]
    pub fn each(&self, mut places: Range<usize>, limit: i64, found: &mut impl FnMut(usize)) {
        // In a band, or among intervals that do not nest, they are simply the last ones.
        while self.any(&places, limit) {
            if self.tree[self.so_far.len() + places.end - 1] > limit {
                return self.search(places, limit, found);
            }
            places.end -= 1;
            found(places.end);
        }
    }

    fn search(&self, places: Range<usize>, limit: i64, found: &mut impl FnMut(usize)) {
        let (mut low, mut high) = (places.start + self.so_far.len(), places.end + self.so_far.len());
        while low < high {
            if low % 2 == 1 {
                self.descend(low, limit, found);
            }
            if high % 2 == 1 {
                self.descend(high - 1, limit, found);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
    }

    fn descend(&self, node: usize, limit: i64, found: &mut impl FnMut(usize)) {
        if self.tree[node] > limit {
            return;
        }
        match node.checked_sub(self.so_far.len()) {
            Some(place) => found(place),
            None => [2 * node, 2 * node + 1].into_iter().for_each(|child| self.descend(child, limit, found)),
        }
    }
}
