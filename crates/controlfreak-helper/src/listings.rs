//! Which request listed each node. A helper that is replaced loses the elements that it held, so
//! its successor is given the same requests again.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use controlfreak_core::backend::{Host, NodeId, Page};

/// Past this many nodes, the older half is forgotten.
const MOST_NODES: usize = 50_000;

/// More than any tree is deep. It bounds the search if parents have come to form a cycle.
const MOST_ANCESTORS: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    Root(Host),
    Children(Page),
}

/// Each node's listing and the number of the helper that answered it, the newer half first.
#[derive(Default)]
pub(crate) struct Listings([HashMap<NodeId, (Arc<Listing>, u32)>; 2]);

impl Listings {
    pub(crate) fn note<'a>(
        &mut self,
        listing: Listing,
        nodes: impl IntoIterator<Item = &'a NodeId>,
        helper: u32,
    ) {
        let ([newer, older], listing) = (&mut self.0, Arc::new(listing));
        if newer.len() >= MOST_NODES / 2 {
            *older = mem::take(newer);
        }
        newer.extend(nodes.into_iter().map(|node| (node.clone(), (Arc::clone(&listing), helper))));
    }

    /// What `helper` must list before it knows `node`, from the top down.
    pub(crate) fn missing(&self, node: &NodeId, helper: u32) -> Vec<Arc<Listing>> {
        let of = |node: &NodeId| {
            let (listing, by) = self.0.iter().find_map(|half| half.get(node))?;
            (*by != helper).then(|| Arc::clone(listing))
        };
        let above = |listing: &Arc<Listing>| match &**listing {
            Listing::Root(_) => None,
            Listing::Children(page) => of(&page.parent),
        };
        let mut path: Vec<_> =
            std::iter::successors(of(node), above).take(MOST_ANCESTORS).collect();
        path.reverse();
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_helper_lists_the_way_down_from_what_it_knows() {
        let id = |name: &str| NodeId(name.into());
        let page = |parent| Listing::Children(Page { parent: id(parent), start: None, length: 9 });
        let mut listings = Listings::default();
        for (parent, child) in [("window", "group"), ("group", "list"), ("list", "row")] {
            listings.note(page(parent), [&id(child)], 0);
        }
        assert_eq!(listings.missing(&id("row"), 0), []);
        listings.note(page("window"), [&id("group")], 1);
        assert_eq!(listings.missing(&id("row"), 1), [page("group").into(), page("list").into()]);
    }
}
