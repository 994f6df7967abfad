//! What a click would reach in GTK 4, whose own hit test cannot be relied on.
//!
//! Later siblings lie over earlier ones. Many are decorations that let clicks through, and nothing
//! says which. But that setting goes for a widget's parts too, so one with a control in it takes clicks.

use std::collections::VecDeque;

use atspi_common::State as Flag;
use controlfreak_core::backend::Role;
use controlfreak_core::geometry::Point;
use futures_util::future::join_all;
use futures_util::join;

use super::hit_test::{MOST_SIBLINGS, Path};
use super::object::{MOST_ANCESTORS, Object};

/// The most widgets that are looked at in search of a control.
const MOST_PARTS: usize = 64;

/// The same in search of a popover within another.
const MOST_IN_POPOVER: usize = 256;

impl<'a> Object<'a> {
    /// What is at `point`, which is within the start of `own`.
    pub(super) async fn gtk4_widget_at(own: &Path<'a>, point: Point) -> Path<'a> {
        let are_popovers = join_all(own.iter().map(|(it, _)| it.is_gtk4_popover())).await;
        let is_top = |&depth: &usize| are_popovers[depth] || own[depth].1 == Role::Menu;
        let top = (0..own.len()).find(is_top).unwrap_or(own.len() - 1);
        let covers = own[..=top].array_windows();
        let covers = covers.map(|[(child, _), (parent, _)]| child.cover_in(parent, point));
        let mut covers = join_all(covers).await.into_iter().enumerate();
        if let Some((depth, Some(cover))) = covers.rfind(|(_, cover)| cover.is_some()) {
            return [cover].into_iter().chain(own[depth + 1..].iter().cloned()).collect();
        }
        let mut path = own.clone();
        // A row may have a switch or a button in its middle.
        while own[0].1.is_row()
            && path.len() < MOST_ANCESTORS
            && let Some(inner) = path[0].0.part_at(point).await
        {
            path.insert(0, inner);
        }
        path
    }

    /// Whether the start of `own` is in a popover, from which another widget has opened one more.
    /// Before 4.10, GTK lists closed ones too.
    pub(super) async fn is_behind_inner_popover(own: &Path<'a>) -> bool {
        let (widget, role) = &own[0];
        if !widget.application.omits_padding || matches!(role, Role::Menu | Role::MenuItem) {
            return false;
        }
        let are_popovers = join_all(own.iter().map(|(it, _)| it.is_gtk4_popover())).await;
        let Some(depth) = are_popovers.iter().position(|&it| it) else { return false };
        let (mut level, mut seen) = (vec![own[depth].0.clone()], 0);
        while !level.is_empty() && seen < MOST_IN_POPOVER {
            let parts = level.iter().filter(|it| !it.is(widget)).map(async |it| {
                it.children_at(0..it.child_count().await.unwrap_or(0).min(MOST_SIBLINGS)).await
            });
            level = join_all(parts).await.into_iter().flatten().collect();
            if join_all(level.iter().map(Self::is_gtk4_popover)).await.contains(&true) {
                return true;
            }
            seen += level.len();
        }
        false
    }

    /// The sibling that takes a click at `point` in its place.
    async fn cover_in(&self, parent: &Self, point: Point) -> Option<(Self, Role)> {
        let (index, count, own) = join!(self.index(), parent.child_count(), self.extents());
        let (next, own) = (usize::try_from(index?).ok()? + 1, own?);
        let later = parent.children_at(next..count.filter(|&it| it <= MOST_SIBLINGS)?).await;
        let places = join_all(later.iter().map(Self::extents)).await;
        let mut is_dimmed = false;
        for (sibling, place) in later.into_iter().zip(places) {
            let Some(place) = place.filter(|it| it.intersection(own).is_some()) else { continue };
            let role = sibling.role().await?;
            if !sibling.takes_clicks_in_gtk4(role).await {
                // A sheet or a sidebar comes after the empty widget that dims all the rest.
                is_dimmed |= place.encloses(own) && sibling.is_empty_widget().await;
            } else if is_dimmed || sibling.shows_at(point).await {
                return Some((sibling, role));
            }
        }
        None
    }

    async fn part_at(&self, point: Point) -> Option<(Self, Role)> {
        let parts = self.children_at(0..self.child_count().await?.min(MOST_SIBLINGS)).await;
        let are_there = join_all(parts.iter().map(|it| it.shows_at(point))).await;
        let (part, _) = parts.into_iter().zip(are_there).rfind(|&(_, is_there)| is_there)?;
        let role = part.role().await?;
        Some((part, role))
    }

    async fn shows_at(&self, point: Point) -> bool {
        self.bounds().await.is_some_and(|it| it.contains(point))
    }

    /// A popover is a window of its own, which the check of the target sees.
    async fn takes_clicks_in_gtk4(&self, role: Role) -> bool {
        if role == Role::Menu || self.is_gtk4_popover().await || !self.is_on_show().await {
            return false;
        }
        matches!(role, Role::Alert | Role::Dialog | Role::ScrollBar) || self.has_control().await
    }

    /// Among its first parts, from the outside in.
    async fn has_control(&self) -> bool {
        let mut parts = VecDeque::from([self.clone()]);
        for _ in 0..MOST_PARTS {
            let Some(part) = parts.pop_front() else { break };
            let (flags, count) = join!(part.flags(), part.child_count());
            if flags.is_some_and(|it| it.contains(Flag::Focusable)) {
                return true;
            }
            parts.extend(part.children_at(0..count.unwrap_or(0).min(MOST_PARTS)).await);
        }
        false
    }

    async fn is_empty_widget(&self) -> bool {
        self.child_count().await == Some(0) && self.is_widget().await && self.is_on_show().await
    }
}
