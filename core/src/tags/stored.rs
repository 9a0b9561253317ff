//! What snapshots need of the dictionary, the sets and the queries.

use super::{QueryNode, Tag, TagSet, Tags};
use crate::error::Result;
use crate::handle::{Key, Query};
use crate::memory::{Image, ImageReader, ImageWriter, SliceExt};

impl Tags<'_> {
    /// The tag with the highest number.
    pub fn last(&self) -> Tag {
        Tag(self.len())
    }

    /// Saves what rollback leaves out.
    pub fn save_dictionary(&self, out: &mut ImageWriter<'_>) {
        // The rest is in the rollback image. A new field belongs in one of the two, and in snapshots.
        let Self { entries, names, by_name, sets: _, set_members: _, by_members: _, queries: _, query_nodes: _ } = self;
        [entries as &dyn Image, names, by_name].into_iter().for_each(|part| part.save(out));
    }

    pub fn load_dictionary(&mut self, from: &mut ImageReader<'_>) {
        [&mut self.entries as &mut dyn Image, &mut self.names, &mut self.by_name]
            .into_iter()
            .for_each(|part| part.load(from));
    }

    pub fn clear_dictionary(&mut self) {
        self.load_dictionary(&mut ImageReader::empty());
    }

    pub fn is_live(&self, set: TagSet) -> bool {
        set == TagSet::EMPTY || !self.sets.key_at(set.index()).is_null()
    }

    /// Every set but the empty one, with its reference count.
    pub fn references(&self) -> impl Iterator<Item = (TagSet, u32)> {
        self.sets.iter().map(|(key, &count)| (TagSet(key.index.wrapping_add(1) as u16), count))
    }

    /// Gives registered tags a chosen number, without references. Returns false unless both are new, and the tags
    /// ascend.
    pub fn place_set(&mut self, set: TagSet, members: &[Tag]) -> Result<bool> {
        let (hash, index) = (super::sets::hash(members), set.index());
        let known = self.by_members.find(hash, |index| self.set_members.get(index) == members).is_some();
        if known || self.is_live(set) || members.is_empty() || !members.is_sorted_by(|a, b| a < b) {
            return Ok(false);
        }
        self.sets.place(Key { index, generation: 1 }, 0)?;
        self.set_members.resize(index, members.len())?.copy_in(members);
        self.by_members.insert(hash, index);
        Ok(true)
    }

    pub fn queries_are_well_formed(&self) -> bool {
        self.queries.iter().all(|(key, _)| {
            let mut nodes = heapless::Vec::<QueryNode, { QueryNode::MAX_COUNT }>::new();
            self.query_nodes(Query(key)).for_each(|node| _ = nodes.push(node));
            nodes.len() == self.query_nodes.get(key.index).len() && self.check_nodes(&nodes, "").is_ok()
        })
    }
}
