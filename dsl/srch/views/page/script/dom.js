"use strict";
// Making elements. A string always becomes a text node, so a model's text is never read as markup.

function filled(element, attributes, children) {
  set(element, attributes);
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Call `draw` with an element's width, once it is on the page and whenever that changes. */
function onResize(element, draw) {
  let width = 0;
  new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== width) draw((width = element.clientWidth));
  }).observe(element);
}

function moveTo(element, x, y) {
  element.style.transform = `translate(${x}px, ${y}px)`;
}

/** The font size, up to `most`, at which a text fits a width. */
function fontFor(text, width, most) {
  return Math.min(most, width / (0.62 * Math.max(1, text.length)));
}

const TINTS = 20;
const tintClass = (tint) => `tint-${typeof tint === "number" ? tint % TINTS : tint}`;
const longest = (texts) => largest([0, ...texts.map((text) => text.length)]);
const range = (count) => Array.from({ length: count }, (_, at) => at);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const mean = (numbers) => sum(numbers) / numbers.length;
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (numbers) => numbers.reduce((a, b) => Math.min(a, b), Infinity);

/** Round numbers from `low` to `high`, about `count` of them, at least `finest` apart. */
function ticks(low, high, count, finest = 0) {
  const rough = Math.max((high - low) / count, finest) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step + 1e-9) - first + 1).map((at) => (first + at) * step);
}
