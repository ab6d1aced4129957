// The window in which a picture lies. The picture fits it if it stays legible, and can be zoomed and scrolled.

const ZOOM_STEP = 1.4;

function viewport(label, content) {
  return html("div", { class: "viewport", tabindex: 0, role: "group", "aria-label": label }, content);
}

/** Give a viewport's picture its natural size, and the `least` and `most` scale at which it opens. */
function fit(element, width, height, { least = 0, most }) {
  element.classList.add("fitted");
  const sizes = {
    ratio: width / height,
    share: width,
    narrowest: `${width * least}px`,
    widest: `${width * most}px`,
  };
  for (const [name, value] of Object.entries(sizes)) element.style.setProperty(`--${name}`, value);
  return element;
}

/** Say what was clicked, in the model's words. A position that is being played passes it on. */
function announce(element, ...texts) {
  element.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: texts.filter(Boolean) }));
}

/** Where a click fell, in a drawing's own units. */
function clickedPoint(drawing, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM().inverse());
}

function scrollToShow(scroller, child) {
  const [inner, outer] = [child.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const off = (low, high) => {
    const hidden = inner[low] < outer[low] + 20 || inner[high] > outer[high] - 20;
    return hidden ? (inner[low] + inner[high] - outer[low] - outer[high]) / 2 : 0;
  };
  scroller.scrollBy(off("left", "right"), off("top", "bottom"));
}

/** Zooming keeps the middle of each viewport in place. Fitting shows all, even if its text gets small. */
function zoomButtons(stage) {
  let zoom = 1;
  const change = (factor) => {
    const middles = [...stage.querySelectorAll(".viewport")].map((each) => [
      each,
      (each.scrollLeft + each.clientWidth / 2) / each.scrollWidth,
      (each.scrollTop + each.clientHeight / 2) / each.scrollHeight,
    ]);
    zoom = factor ? Math.max(0.25, Math.min(30, zoom * factor)) : 1;
    stage.style.setProperty("--zoom", zoom);
    stage.classList.toggle("zoomed", zoom > 1.5);
    if (!factor) stage.style.setProperty("--legible", 0);
    for (const [each, x, y] of middles) {
      each.scrollTo(
        x * each.scrollWidth - each.clientWidth / 2,
        y * each.scrollHeight - each.clientHeight / 2,
      );
    }
  };
  const button = (text, label, factor) => {
    const element = html("button", { "aria-label": label, title: label }, text);
    element.onclick = () => change(factor);
    return element;
  };
  const buttons = [
    button("−", "Zoom out", 1 / ZOOM_STEP),
    button("Fit", "Fit"),
    button("+", "Zoom in", ZOOM_STEP),
  ];
  return html("div", { class: "zoom", role: "group", "aria-label": "Zoom" }, buttons);
}
