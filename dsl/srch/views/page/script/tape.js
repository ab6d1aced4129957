// The looks of numbered cells over time, wound forwards and backwards through each frame's changes.

class Tape {
  constructor({ looks, changes }) {
    this.looks = looks.map(([role, text, small, tint, struck]) => ({ role, text, small, tint, struck }));
    this.changes = changes;
    this.undoings = [];
    this.cells = new Map();
    this.frame = -1;
  }

  look(cell) {
    return this.looks[this.cells.get(cell) ?? 0];
  }

  /** Wind to a frame, and return the cells touched on the way. A short tape holds its last frame. */
  seek(frame) {
    const touched = new Set();
    const target = Math.min(frame, this.changes.length - 1);
    while (this.frame < target) {
      this.frame += 1;
      this.undoings[this.frame] = this.apply(this.changes[this.frame], touched);
    }
    while (this.frame > target) this.apply(this.undoings[this.frame--], touched);
    return touched;
  }

  apply(pairs, touched) {
    const undoing = [];
    for (let at = 0; at < pairs.length; at += 2) {
      const cell = pairs[at];
      undoing.push(cell, this.cells.get(cell) ?? 0);
      this.cells.set(cell, pairs[at + 1]);
      touched.add(cell);
    }
    return undoing;
  }

  /** The cells that the current frame changed. */
  changed() {
    return new Set(this.frame > 0 ? this.changes[this.frame].filter((_, at) => at % 2 === 0) : []);
  }
}
