//! Items filed under small numbers, by a counting sort.

/// One group for each number below some count.
pub(super) struct Groups<Item> {
    /// Where each group starts among the items, and where the last ends.
    starts: Vec<u32>,
    items: Vec<Item>,
}

impl<Item: Copy + Default> Groups<Item> {
    /// `numbered` is called twice. The items of a group keep their order.
    pub(super) fn new<All: Iterator<Item = (u32, Item)>>(count: usize, numbered: impl Fn() -> All) -> Self {
        let mut starts = vec![0; count + 1];
        numbered().for_each(|(number, _)| starts[number as usize + 1] += 1);
        // `starts[n + 1]` is where group n is written next, and so ends as the start of group n + 1.
        let total = starts.iter_mut().fold(0, |total, entry| total + std::mem::replace(entry, total));
        let mut items = vec![Item::default(); total as usize];
        numbered().for_each(|(number, item)| {
            let next = &mut starts[number as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        Self { starts, items }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn get(&self, number: usize) -> &[Item] {
        &self.items[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    pub(super) fn get_mut(&mut self, number: usize) -> &mut [Item] {
        &mut self.items[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    /// All groups, one after the other.
    pub(super) fn into_items(self) -> Vec<Item> {
        self.items
    }
}
