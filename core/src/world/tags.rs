//! Tags and tag queries. Like all definitions, they can be made on a replica too.

use super::World;
use crate::error::Result;
use crate::handle::Query;
use crate::tags::{QueryNode, Tag};

impl World<'_> {
    /// The tag with a dotted name. If it is new, it is added for good, with any parents that are missing.
    ///
    /// ASCII case and outer spaces are ignored. Worlds that exchange state must register the same names in the same
    /// order.
    pub fn register_tag(&mut self, name: &str) -> Result<Tag> {
        self.state.tags.register(name)
    }

    /// The registered tag with this name.
    pub fn find_tag(&self, name: &str) -> Result<Tag> {
        self.state.tags.find(name)
    }

    /// A tag's full name, as it was first spelt.
    pub fn tag_name(&self, tag: Tag) -> Result<&str> {
        self.state.tags.name(tag)
    }

    /// The tag that `tag` lies directly under, or [`Tag::NONE`] for a root.
    pub fn tag_parent(&self, tag: Tag) -> Result<Tag> {
        self.state.tags.check(&[tag], "tag")?;
        Ok(self.state.tags.parent(tag))
    }

    /// Whether `tag` is `parent` or lies under it: `A.B` matches `A`, but `A` does not match `A.B`.
    pub fn tag_matches(&self, tag: Tag, parent: Tag) -> Result<bool> {
        self.state.tags.check(&[tag], "tag")?;
        self.state.tags.check(&[parent], "parent")?;
        Ok(self.state.tags.is_under(tag, parent))
    }

    /// Makes a query from one group or one tag. Without nodes it is the empty query, which matches nothing.
    pub fn create_query(&mut self, nodes: &[QueryNode]) -> Result<Query> {
        self.state.tags.create_query(nodes)
    }

    /// Makes a query from text such as `all(A.B, any(C, D), none_exact(E))`. Its tags must be registered already.
    pub fn parse_query(&mut self, text: &str) -> Result<Query> {
        self.state.tags.parse_query(text)
    }

    /// Destroys a query. Wherever it is still in use, it matches nothing from now on.
    pub fn destroy_query(&mut self, query: Query) -> Result {
        self.state.tags.destroy_query(query)
    }

    /// Whether `tags` pass a query. A null query is an absent filter, which everything passes.
    pub fn query_matches(&self, query: Query, tags: &[Tag]) -> Result<bool> {
        self.state.tags.check_query(query, "query")?;
        self.state.tags.check(tags, "tags")?;
        Ok(query.is_null() || self.state.tags.matches(query, tags))
    }
}
