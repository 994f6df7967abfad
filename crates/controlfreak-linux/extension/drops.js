// Whether a Wayland window has taken a dragged item. Mutter tells that only by the item's image: it
// removes it at once after a drop, and otherwise fades it out.

/** @import Clutter from "gi://Clutter" */

/** The images of the items that are being dragged. */
export function draggedImages() {
  return images().filter((it) => !isFading(it));
}

/** @param {Clutter.Actor[]} dragged What `draggedImages` gave before the release. */
export function isDeclined(dragged) {
  return images().some((it) => dragged.includes(it) && isFading(it));
}

function images() {
  return global.compositor.get_feedback_group().get_children();
}

/** @param {Clutter.Actor} image */
function isFading(image) {
  return image.get_transition("opacity") !== null;
}
