// Where the boxes and arrows of a blueprint's diagram go, in sixteenths of a rem.
import type { Blueprint } from "./types";

/** The radius of the disc that holds a flow's number. */
export const DISC = 8;
const GAP = 44;
const LEAST = { width: 96, height: 34 };
/** From one arrow at the side to the next one out. */
const LANE = 22;
/** The least room between two ends on one side of a box. */
const PORT = 9;
const BEND = 16;
const HEAD = { length: 6, half: 3.5 };
const MARGIN = 1;

export interface Point {
  x: number;
  y: number;
}

export interface Arrow {
  number: number;
  start: Point;
  tip: Point;
  disc: Point;
  /** SVG paths. */
  line: string;
  head: string;
}

export interface Diagram {
  /** The column of boxes is centred on x = 0. */
  view: Point & { width: number; height: number };
  /** Of every box. */
  size: { width: number; height: number };
  boxes: { name: string; y: number }[];
  arrows: Arrow[];
}

/** A flow between two rows. Its side is left, straight down or right. */
interface Link {
  number: number;
  from: number;
  to: number;
  side: -1 | 0 | 1;
}

/** On the generous side, for type of size 12. */
function widthOf(name: string): number {
  const width = (letter: string) =>
    /[MWmw@%\u1100-\u{10ffff}]/u.test(letter) ? 12.5 : /[ -@a-z]/.test(letter) ? 6.8 : 8.8;
  return [...name].reduce((sum, letter) => sum + width(letter), 0);
}

/** The names of the parts that are drawn, and the links between them, shortest first. */
function linksOf({ parts, flows }: Blueprint) {
  const drawn = parts.flatMap(({ name }, at) =>
    flows.some(({ from, to }) => from === at || to === at) ? [{ name, at }] : [],
  );
  const rowOf = (part: number) => drawn.findIndex(({ at }) => at === part);
  const links = flows.map((flow, index): Link => {
    const [from, to] = [rowOf(flow.from), rowOf(flow.to)];
    const first = flows.findIndex((other) => other.from === flow.from && other.to === flow.to);
    const side = to < from ? -1 : to === from + 1 && first === index ? 0 : 1;
    return { number: index + 1, from, to, side };
  });
  links.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
  return { names: drawn.map(({ name }) => name), links };
}

/** The links that meet one side of a box, from the top, so that none crosses another there. */
function portsOf(links: Link[], row: number, side: number): Link[] {
  const own = links.filter((link) => link.side === side);
  const above = own.filter(({ from, to }) => Math.max(from, to) === row);
  const below = own.filter(({ from, to }) => Math.min(from, to) === row);
  return [...above, ...below.reverse()];
}

function straight(start: Point, tip: Point) {
  const line = `M0 ${start.y}V${tip.y - HEAD.length}`;
  return { line, head: `M0 ${tip.y}l${-HEAD.half} ${-HEAD.length}h${2 * HEAD.half}z` };
}

/** Out to the lane at `x`, along it, and back in. */
function curved(start: Point, tip: Point, x: number) {
  const [out, down] = [Math.sign(x), Math.sign(tip.y - start.y)];
  const inner = x - out * BEND;
  const leaving = `M${start.x} ${start.y}H${inner}Q${x} ${start.y} ${x} ${start.y + down * BEND}`;
  const arriving = `V${tip.y - down * BEND}Q${x} ${tip.y} ${inner} ${tip.y}`;
  return {
    line: `${leaving}${arriving}H${tip.x + out * HEAD.length}`,
    head: `M${tip.x} ${tip.y}l${out * HEAD.length} ${-HEAD.half}v${2 * HEAD.half}z`,
  };
}

/** Null if there is nothing to draw. */
export function diagramOf(blueprint: Blueprint): Diagram | null {
  const { names, links } = linksOf(blueprint);
  if (links.length === 0) return null;
  const ports = names.flatMap((_, row) => [-1, 1].map((side) => portsOf(links, row, side).length));
  const width = Math.max(LEAST.width, ...names.map((name) => Math.ceil(widthOf(name)) + 20));
  const height = Math.max(LEAST.height, (Math.max(...ports) + 1) * PORT);
  const top = (row: number) => row * (height + GAP);
  const lanes = (side: number) => links.filter((link) => link.side === side);

  function arrow(link: Link): Arrow {
    const { number, from, to, side } = link;
    if (side === 0) {
      const start = { x: 0, y: top(from) + height };
      const tip = { x: 0, y: top(to) };
      const disc = { x: 0, y: (start.y + tip.y - HEAD.length) / 2 };
      return { number, start, tip, disc, ...straight(start, tip) };
    }
    const port = (row: number): Point => {
      const ends = portsOf(links, row, side);
      const share = (ends.indexOf(link) + 1) / (ends.length + 1);
      return { x: (side * width) / 2, y: top(row) + Math.round(share * height) };
    };
    const [start, tip] = [port(from), port(to)];
    const x = side * (width / 2 + LANE * (lanes(side).indexOf(link) + 1));
    // Level with a gap between boxes, where no arrow runs across the lanes.
    const disc = { x, y: top(Math.ceil((from + to) / 2)) - GAP / 2 };
    return { number, start, tip, disc, ...curved(start, tip, x) };
  }

  const reach = (side: number) =>
    width / 2 + MARGIN + (lanes(side).length > 0 ? lanes(side).length * LANE + DISC : 0);
  return {
    view: {
      x: -reach(-1),
      y: -MARGIN,
      width: reach(-1) + reach(1),
      height: top(names.length) - GAP + 2 * MARGIN,
    },
    size: { width, height },
    boxes: names.map((name, row) => ({ name, y: top(row) })),
    arrows: links.map(arrow).sort((a, b) => a.number - b.number),
  };
}
