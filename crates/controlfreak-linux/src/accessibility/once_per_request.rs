//! Facts of objects that many parts of one request need at the same time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use controlfreak_core::backend::NodeId;
use futures_util::lock::Mutex;

pub(super) struct OncePerRequest<Fact>(RefCell<HashMap<NodeId, Arc<Mutex<Option<Fact>>>>>);

impl<Fact: Clone> OncePerRequest<Fact> {
    pub(super) fn new() -> Self {
        Self(RefCell::default())
    }

    /// Only the first to ask runs `find`. The others wait for its answer.
    pub(super) async fn get(&self, object: NodeId, find: impl AsyncFnOnce() -> Fact) -> Fact {
        let place = Arc::clone(self.0.borrow_mut().entry(object).or_default());
        let mut known = place.lock().await;
        match &*known {
            Some(fact) => fact.clone(),
            None => known.insert(Box::pin(find()).await).clone(),
        }
    }

    pub(super) fn forget(&self) {
        self.0.borrow_mut().clear();
    }
}
