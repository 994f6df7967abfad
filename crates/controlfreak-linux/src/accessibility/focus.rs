//! Finding the field that has the keyboard.

use std::collections::HashMap;

use futures_util::future::join_all;

use super::object::{Address, COLLECTION, Object};
use super::vocabulary::{Flag, native};

/// The most objects that a search from outside looks at.
const MOST_SEARCHED: usize = 2000;

impl Object<'_> {
    pub(super) async fn focused_field(&self) -> Option<Self> {
        // LibreOffice would go through a sheet's billions of cells, and freeze.
        let matches = if self.application.is_office { None } else { self.ask_for_focus().await };
        match matches {
            Some(mut matches) => self.at(matches.pop()?),
            None => self.search_for_focus().await,
        }
    }

    /// Has the application search its own tree, which takes one message. Qt 5 and GTK 4 cannot.
    async fn ask_for_focus(&self) -> Option<Vec<Address>> {
        const MATCH_ALL: i32 = 1;
        const IN_READING_ORDER: u32 = 1;
        let states = vec![1 << Flag::Focused as i32 | 1 << Flag::Editable as i32, 0];
        let (attributes, roles, interfaces) =
            (HashMap::<String, String>::new(), Vec::<i32>::new(), Vec::<String>::new());
        let all = MATCH_ALL;
        let rule = (states, all, attributes, all, roles, all, interfaces, all, false);
        self.call(COLLECTION, "GetMatches", &(rule, IN_READING_ORDER, 1, true)).await
    }

    /// Goes down a level at a time through what is on show, short of menus, lists and grids.
    async fn search_for_focus(&self) -> Option<Self> {
        let (mut parents, mut allowance) = (vec![self.clone()], MOST_SEARCHED);
        while !parents.is_empty() {
            let families = parents.iter().map(async |parent| {
                parent.native_role().await.filter(|&role| role != native::PASSWORD)?;
                parent.child_count().await.filter(|count| (1..MOST_SEARCHED).contains(count))?;
                parent.children().await
            });
            let level: Vec<_> = join_all(families).await.into_iter().flatten().flatten().collect();
            allowance = allowance.checked_sub(level.len())?;
            let flags = join_all(level.iter().map(Self::flags)).await;
            parents.clear();
            for (object, flags) in level.into_iter().zip(flags) {
                let has = |flag| flags.is_some_and(|flags| flags.has(flag));
                if has(Flag::Showing) && has(Flag::Focused) && has(Flag::Editable) {
                    return Some(object);
                }
                if has(Flag::Showing) && !has(Flag::ManagesDescendants) && !has(Flag::Selectable) {
                    parents.push(object);
                }
            }
        }
        None
    }
}
