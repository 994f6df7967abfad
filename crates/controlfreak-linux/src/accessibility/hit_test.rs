//! Finding what a click would reach.

use std::time::{Duration, Instant};

use atspi_common::{Role as NativeRole, State as Flag};
use controlfreak_core::backend::{HitTest, Role, Toolkit};
use controlfreak_core::geometry::{Point, Rect};
use futures_util::future::join_all;
use futures_util::join;

use super::firefox_scroll_bars::may_be_under_scroll_bar;
use super::object::{MOST_ANCESTORS, Object};
use super::scale::Scale;

/// How long Chromium's page gets to answer at all, and then for the point. The second wait runs
/// out whenever the point is on the bare page.
const PAGE_ANSWER: Duration = Duration::from_secs(2);
const POINT_ANSWER: Duration = Duration::from_millis(150);
const BETWEEN_QUESTIONS: Duration = Duration::from_millis(1);

/// More pixels to a unit than any display has.
const MOST_SCALE: i32 = 5;

/// A parent with more children than this is a list, whose rows do not lie over each other.
pub(super) const MOST_SIBLINGS: usize = 100;

/// An object and then its ancestors.
pub(super) type Path<'a> = Vec<(Object<'a>, Role)>;

impl<'a> Object<'a> {
    /// `None` where the toolkit's positions cannot be relied on for this.
    pub(super) async fn hit_test(&self, point: Point) -> Option<HitTest> {
        let (application, own) = (self.application, self.path_up(|_| false).await?);
        let document = own.iter().rfind(|(_, role)| *role == Role::Document);
        let is_widget = matches!(application.toolkit, Toolkit::Gtk3 | Toolkit::Qt);
        let (hit, may_lag) = match document {
            _ if application.is_libreoffice => return None,
            // An open drop-down is a window of its own, and the page would answer for what is below.
            Some(_) if own[1..].iter().any(|(_, role)| *role == Role::ComboBox) => return None,
            Some(_) if Box::pin(may_be_under_scroll_bar(&own, point)).await => (Path::new(), false),
            Some((document, _)) => {
                let point = Box::pin(document.point_for_page(point)).await?;
                let hit = if application.toolkit == Toolkit::Chromium {
                    document.ask_chromium(point).await?
                } else {
                    document.descendant_at(point).await?
                };
                let is_own = |object: &Self| own.iter().any(|(it, _)| it.is(object));
                let is_part = is_own(&hit) && !hit.is(self) && hit.has_part_at(self, point).await;
                let hit = if is_part { self.clone() } else { hit };
                let mut path = hit.path_up(is_own).await?;
                let shared =
                    path.pop().and_then(|(top, _)| own.iter().position(|(it, _)| it.is(&top)))?;
                path.extend_from_slice(&own[shared..]);
                (path, application.toolkit != Toolkit::Chromium)
            }
            None if is_widget => {
                (widget_at(&own, self.placement().await?.to_units(point)).await, false)
            }
            None if application.toolkit == Toolkit::Gtk4 => {
                (Box::pin(Self::gtk4_widget_at(&own, point)).await, false)
            }
            None => return None,
        };
        let is_behind_popover = match application.toolkit {
            Toolkit::Gtk3 => Box::pin(is_behind_popover(&own)).await == Some(true),
            Toolkit::Gtk4 => Box::pin(Self::is_behind_inner_popover(&own)).await,
            _ => false,
        };
        let ids = |path: Path<'_>| path.iter().map(|(object, role)| (object.id(), *role)).collect();
        let is_estimate = application.toolkit == Toolkit::Gtk4;
        Some(HitTest { hit: ids(hit), own: ids(own), may_lag, is_estimate, is_behind_popover })
    }

    /// A point of the screen as this page's hit test takes it. Where GTK scales it, Firefox gives
    /// positions in units, but takes pixels. How far it answers shows how many there are to a unit.
    async fn point_for_page(&self, point: Point) -> Option<Point> {
        let (application, placement) = (self.application, self.placement().await?);
        let point = placement.to_units(point);
        let is_unscaled = placement.scale == Scale::ONE
            && application.system.as_ref().is_none_or(|it| it.counts_in_pixels());
        if application.toolkit != Toolkit::Firefox || is_unscaled {
            return Some(point);
        }
        let page = self.extents().await?;
        let scale = if application.is_on_wayland.get() {
            self.measure_down(page).await?
        } else {
            self.whole_scale(page).await
        };
        Some(scale.to_screen(Rect::new(point.x, point.y, 1, 1)).origin())
    }

    /// On X11 the scale is whole, and the page may be far from where positions count from.
    async fn whole_scale(&self, page: Rect) -> Scale {
        for whole in (2..MOST_SCALE).rev() {
            let corner = Point::new((page.right() - 1) * whole, (page.bottom() - 1) * whole);
            if self.descendant_at(corner).await.is_some() {
                return Scale::between(1, whole.unsigned_abs());
            }
        }
        Scale::ONE
    }

    async fn measure_down(&self, page: Rect) -> Option<Scale> {
        let (x, mut inside, mut outside) =
            (page.right() - 1, page.bottom() - 1, page.bottom() * MOST_SCALE);
        self.descendant_at(Point::new(x, inside)).await?;
        while outside - inside > 1 {
            let middle = inside.midpoint(outside);
            match self.descendant_at(Point::new(x, middle)).await {
                Some(_) => inside = middle,
                None => outside = middle,
            }
        }
        Some(Scale::between(page.bottom().try_into().ok()?, outside.try_into().ok()?))
    }

    /// Chromium answers with the last object that its page reported, and only then asks the page.
    /// For a point outside it the page reports itself. So once the answer is the page, the next
    /// other answer is a new one.
    async fn ask_chromium(&self, point: Point) -> Option<Self> {
        let (outside, started) = (Point::new(-10_000, -10_000), Instant::now());
        loop {
            let last = self.descendant_at(point).await?;
            if last.is(self) {
                break;
            }
            self.descendant_at(outside).await;
            (started.elapsed() < PAGE_ANSWER).then(|| std::thread::sleep(BETWEEN_QUESTIONS))?;
        }
        let (limit, asked) = (POINT_ANSWER + 2 * started.elapsed(), Instant::now());
        let hit = loop {
            std::thread::sleep(BETWEEN_QUESTIONS);
            let hit = self.descendant_at(point).await?;
            if !hit.is(self) || asked.elapsed() >= limit {
                break hit;
            }
        };
        // This saves the next question its first wait.
        self.descendant_at(outside).await;
        Some(hit)
    }

    /// Chromium's hit test does not look inside the date fields and players that it draws itself.
    async fn has_part_at(&self, part: &Self, point: Point) -> bool {
        let (role, extents) = join!(self.native_role(), part.extents());
        matches!(role, Some(NativeRole::DateEditor | NativeRole::Video | NativeRole::Audio))
            && extents.is_some_and(|extents| extents.contains(point))
    }

    /// This object and its ancestors, up to its window or to the first that `is_last`.
    pub(super) async fn path_up(&self, is_last: impl Fn(&Self) -> bool) -> Option<Path<'a>> {
        let (mut path, mut next) = (Vec::new(), Some(self.clone()));
        let root = Self::root(self.application);
        while let Some(object) = next.filter(|_| path.len() < MOST_ANCESTORS) {
            let (role, parent) = join!(object.role(), object.parent());
            let role = role?;
            // Qt gives a window whatever role its widget has.
            let is_window = parent.as_ref().is_some_and(|it| it.is(&root))
                || (role == Role::Window && self.application.toolkit != Toolkit::Qt);
            next = parent.filter(|_| !is_window && !is_last(&object));
            path.push((object, role));
        }
        Some(path)
    }

    /// The topmost of this object's children that shows at `point`, among those after `child`.
    async fn child_over(&self, child: Option<&Self>, point: Point) -> Option<(Self, Role)> {
        self.child_count().await.filter(|&count| (1..=MOST_SIBLINGS).contains(&count))?;
        let mut children = self.children().await?;
        if let Some(child) = child {
            children.drain(..=children.iter().position(|it| it.is(child))?);
        }
        let shown_there = children.into_iter().map(async |child| {
            child.extents().await.filter(|extents| extents.contains(point))?;
            let (flags, role) = join!(child.flags(), child.role());
            let is_shown = flags?.contains(Flag::Showing | Flag::Visible);
            // A window is a child of its owner, and the check of the target sees that itself.
            // Qt lists none there, and its frames have a window's role.
            let is_window = self.application.toolkit != Toolkit::Qt
                && matches!(role?, Role::Window | Role::Dialog)
                || role? == Role::Menu;
            (is_shown && !is_window).then_some((child, role?))
        });
        join_all(shown_there).await.into_iter().flatten().next_back()
    }
}

/// GTK 3's popovers are children of their window, and modal ones close at a click elsewhere.
async fn is_behind_popover(own: &Path<'_>) -> Option<bool> {
    let (window, _) = own.last()?;
    // A menu may have opened over the popover.
    if own[1..].iter().any(|(_, role)| matches!(role, Role::Menu | Role::ComboBox)) {
        return None;
    }
    let is_open = async |child: &Object<'_>| {
        let flags = child.flags().await.filter(|it| it.contains(Flag::Modal | Flag::Showing));
        flags.is_some() && child.role().await == Some(Role::Group)
    };
    let children = window.children().await?;
    let are_open = join_all(children.iter().map(is_open)).await;
    let open: Vec<_> = children.iter().zip(are_open).filter(|&(_, is_open)| is_open).collect();
    let is_inside = |(popover, _): &(&Object<'_>, _)| own.iter().any(|(it, _)| it.is(popover));
    Some(!open.is_empty() && !open.iter().any(is_inside))
}

/// GTK and Qt answer a hit test with the first child at the point, where the last is on top. So
/// this looks for a later sibling of the widget or of an ancestor, and then for children of its own.
async fn widget_at<'a>(own: &Path<'a>, point: Point) -> Path<'a> {
    let in_window = (1..own.len()).find(|&it| matches!(own[it].1, Role::Menu | Role::ComboBox));
    // The items of a menu or a drop-down are in a window of their own.
    let top = in_window.unwrap_or(own.len() - 1);
    let covers = own[..=top]
        .array_windows()
        .map(|[child, parent]| parent.0.child_over(Some(&child.0), point));
    let covers = join_all(covers).await.into_iter().enumerate();
    if let Some((depth, cover)) =
        covers.filter_map(|(depth, cover)| Some((depth, cover?))).next_back()
    {
        return [cover].into_iter().chain(own[depth + 1..].iter().cloned()).collect();
    }
    let mut path = own.clone();
    while path.len() < MOST_ANCESTORS
        && let Some(inner) = path[0].0.child_over(None, point).await
    {
        path.insert(0, inner);
    }
    path
}
