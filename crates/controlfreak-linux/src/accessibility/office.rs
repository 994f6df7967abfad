//! What LibreOffice needs done its own way: its positions, and Calc's sheets.

use controlfreak_core::backend::{Children, Page};
use controlfreak_core::geometry::{Point, Rect};
use futures_util::future::join_all;
use futures_util::join;

use super::LISTED;
use super::listing::MOST_ANCESTORS;
use super::object::{ACCESSIBLE, Object, Place, TEXT};
use super::vocabulary::{Flag, native};

/// The most rows, and the most columns, that are read from a sheet that is zoomed far out.
const MOST_LINES: usize = 120;

/// The direction in which to cross a sheet.
#[derive(Clone, Copy)]
enum Way {
    Down,
    Across,
}

impl Object<'_> {
    /// How far this object is from where it says that it is, in the application's units.
    ///
    /// What LibreOffice draws itself is placed in a frame of its own, which lacks GTK's menu bar.
    pub(super) async fn shift(&self) -> Option<Point> {
        if !self.application.is_office {
            return Some(Point::new(0, 0));
        }
        let mut object = self.clone();
        for _ in 0..MOST_ANCESTORS {
            let (attributes, role, parent) =
                join!(object.attributes(), object.native_role(), object.parent());
            let is_gtk = attributes.is_some_and(|attributes| attributes.contains_key("toolkit"));
            match parent.filter(|_| !is_gtk) {
                None => return Some(Point::new(0, 0)),
                Some(frame) if role? == native::ROOT_PANE => return frame.missing_height().await,
                Some(parent) => object = parent,
            }
        }
        None
    }

    /// What this frame lacks of the window's own.
    async fn missing_height(&self) -> Option<Point> {
        let outline = async |frame: &Self| {
            let (name, extents) =
                join!(frame.property::<String>(ACCESSIBLE, "Name"), frame.extents());
            let Rect { left, top, width, height } = extents?;
            Some(((name?, left, top, width), i32::try_from(height).ok()?))
        };
        let (mine, height) = outline(self).await?;
        let windows = self.application.root().children().await?;
        let mut windows = join_all(windows.iter().map(outline)).await.into_iter().flatten();
        windows.find_map(|(theirs, whole)| (theirs == mine).then(|| Point::new(0, whole - height)))
    }

    pub(super) async fn is_sheet(&self) -> bool {
        let is_in_spreadsheet = async { self.parent().await?.native_role().await };
        self.application.is_office
            && self.flags().await.is_some_and(|flags| flags.has(Flag::ManagesDescendants))
            && is_in_spreadsheet.await == Some(native::SPREADSHEET)
    }

    /// Of this sheet's billions of cells, those on screen that are filled or have the cursor.
    pub(super) async fn list_cells(&self, page: &Page) -> Option<Children> {
        let edges = self.extents().await?;
        let (rows, columns) = join!(self.cross(edges, Way::Down), self.cross(edges, Way::Across));
        let places = rows.iter().flat_map(|&(row, _)| columns.iter().map(move |it| (row, it.1)));
        let cells = places.map(async |place| {
            let cell = self.cell_at(place).await?;
            let (length, flags) = join!(cell.property::<i32>(TEXT, "CharacterCount"), cell.flags());
            (length? > 0 || flags?.has(Flag::Focused)).then_some(cell)
        });
        let cells: Vec<_> = join_all(cells).await.into_iter().flatten().collect();
        let nodes = cells[page.range(cells.len(), None)].iter().map(|cell| cell.describe(LISTED));
        let nodes = join_all(nodes).await.into_iter().flatten().collect();
        Some(Children { nodes, total: cells.len() })
    }

    /// The cells along the right or the bottom edge, where few are merged. Going by points passes
    /// over hidden rows and columns.
    async fn cross(&self, edges: Rect, way: Way) -> Vec<Place> {
        let corner = Point::new(edges.right() - 2, edges.bottom() - 2);
        let beyond = |x, y| match way {
            Way::Down => Point::new(corner.x, y + 1),
            Way::Across => Point::new(x + 1, corner.y),
        };
        let (mut places, mut point) = (Vec::new(), beyond(edges.left, edges.top));
        while places.len() < MOST_LINES
            && edges.contains(point)
            && let Some(cell) = self.below(point).await
            && let (Some(name), Some(extents)) =
                join!(cell.property::<String>(ACCESSIBLE, "Name"), cell.extents())
        {
            places.extend(place_of(&name).filter(|place| places.last() != Some(place)));
            point = beyond(extents.right().max(point.x), extents.bottom().max(point.y));
        }
        places
    }
}

/// The place in a name such as `B7`. A cell's index would overflow after 131,072 rows.
fn place_of(name: &str) -> Option<Place> {
    let address = name.rsplit(' ').next()?;
    let (letters, digits) = address.split_at(address.find(|c: char| !c.is_ascii_uppercase())?);
    let column = letters.bytes().try_fold(0i32, |column, letter| {
        column.checked_mul(26)?.checked_add(i32::from(letter - b'A') + 1)
    })?;
    let row: i32 = digits.parse().ok()?;
    (row > 0 && column > 0).then(|| (row - 1, column - 1))
}

#[cfg(test)]
mod tests {
    use super::place_of;

    #[test]
    fn a_cell_is_placed_by_its_name() {
        assert_eq!(place_of("A1"), Some((0, 0)));
        assert_eq!(place_of("Cell XFD1048576"), Some((1_048_575, 16_383)));
        assert_eq!(["", "7", "B", "B0", "Chart"].map(place_of), [None; 5]);
    }
}
