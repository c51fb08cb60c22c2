//! A diagram as SVG: a column of boxes, with straight arrows down it and curved ones at its sides.

use conclave_record::Flow;

use crate::{diagram::Diagram, html::escaped};

/// Between two boxes.
const GAP: i32 = 48;
/// Between two arrows that run side by side.
const LANE: i32 = 24;
/// The least between two arrows' ends on one side of a box.
const PORT: i32 = 12;
const BEND: i32 = 22;
const DISC: i32 = 9;
const HEAD: i32 = 8;

/// The way that a flow takes. Each at a side has a lane to itself, counted outwards from 1.
#[derive(Clone, Copy)]
struct Route {
    from: i32,
    to: i32,
    /// -1 on the left, 1 on the right, and 0 straight down.
    side: i32,
    lane: i32,
}

fn routes(flows: &[Flow]) -> Vec<Route> {
    let side = |at: usize| match flows[at] {
        Flow { from, to, .. } if to < from => -1,
        Flow { from, to, .. } => {
            let is_second = flows[..at].iter().any(|other| (other.from, other.to) == (from, to));
            i32::from(to > from + 1 || is_second)
        }
    };
    let rank = |at: usize| (flows[at].from.abs_diff(flows[at].to), at);
    let route = |at: usize| {
        let inner =
            (0..flows.len()).filter(|&other| side(other) == side(at) && rank(other) <= rank(at));
        let (from, to) = (flows[at].from as i32, flows[at].to as i32);
        Route { from, to, side: side(at), lane: inner.count() as i32 }
    };
    (0..flows.len()).map(route).collect()
}

/// The boxes begin at the top, and are centred on x = 0.
struct Column {
    routes: Vec<Route>,
    half_width: i32,
    box_height: i32,
}

impl Column {
    fn of(Diagram { names, flows }: &Diagram) -> Self {
        let widest = names.iter().map(|name| name.chars().map(advance).sum()).max().unwrap_or(0);
        let mut column =
            Self { routes: routes(flows), half_width: widest.max(140) / 2 + 12, box_height: 0 };
        let sides = (0..names.len() as i32).flat_map(|row| [(row, -1), (row, 1)]);
        let busiest = sides.map(|(row, side)| column.ends(row, side).len()).max().unwrap_or(0);
        column.box_height = PORT * (1 + busiest.max(2) as i32);
        column
    }

    fn top(&self, row: i32) -> i32 {
        row * (self.box_height + GAP)
    }

    /// The lanes that end at a box's side, from the top, so that none crosses one that it encloses.
    fn ends(&self, row: i32, side: i32) -> Vec<i32> {
        let own = self.routes.iter().filter(|route| route.side == side);
        let mut own: Vec<_> = own.filter(|route| [route.from, route.to].contains(&row)).collect();
        own.sort_by_key(|route| match route.from.max(route.to) == row {
            true => (0, route.lane),
            false => (1, -route.lane),
        });
        own.iter().map(|route| route.lane).collect()
    }

    fn port(&self, row: i32, route: Route) -> i32 {
        let ends = self.ends(row, route.side);
        let above = ends.iter().take_while(|&&lane| lane != route.lane).count() as i32;
        self.top(row) + self.box_height * (1 + above) / (1 + ends.len() as i32)
    }

    fn x(&self, route: Route) -> i32 {
        route.side * (self.half_width + HEAD + LANE * route.lane)
    }

    /// Its disc is level with a gap, where no other arrow runs across.
    fn arrow(&self, route: Route, number: u32) -> String {
        let (Route { from, to, side, .. }, x, wing) = (route, self.x(route), HEAD / 2);
        let (path, head) = if side == 0 {
            let (tip, base) = (self.top(to), self.top(to) - HEAD);
            (format!("M0 {}V{base}", tip - GAP), format!("0,{tip} -{wing},{base} {wing},{base}"))
        } else {
            let (start, end) = (self.port(from, route), self.port(to, route));
            let (tip, base) = (side * self.half_width, side * (self.half_width + HEAD));
            let (turn, bend) = (x - side * BEND, (to - from).signum() * BEND);
            let (first, last) = (start + bend, end - bend);
            (
                format!(
                    "M{tip} {start}H{turn}Q{x} {start} {x} {first}V{last}Q{x} {end} {turn} {end}H{base}"
                ),
                format!("{tip},{end} {base},{} {base},{}", end - wing, end + wing),
            )
        };
        let y = self.top((from + to + 1) / 2) - (GAP + HEAD) / 2;
        format!(
            r#"<path d="{path}" fill="none" stroke="black"/><polygon points="{head}"/><circle cx="{x}" cy="{y}" r="{DISC}" fill="white" stroke="black"/><text x="{x}" y="{y}">{number}</text>"#
        )
    }

    fn part(&self, row: i32, name: &str) -> String {
        let (half, top, height) = (self.half_width, self.top(row), self.box_height);
        let (width, middle, name) = (2 * half, top + height / 2, escaped(name));
        format!(
            r#"<rect x="-{half}" y="{top}" width="{width}" height="{height}" rx="6" fill="white" stroke="black"/><text x="0" y="{middle}">{name}</text>"#
        )
    }
}

/// A generous guess at a character's width, since the reader's font is not known.
fn advance(c: char) -> i32 {
    match c {
        'm' | 'w' | 'M' | 'W' | '\u{1100}'.. => 14,
        _ if c.is_uppercase() => 11,
        _ => 8,
    }
}

/// Its own colours serve where the page's styles do not reach it, as in some programs that print.
pub fn drawing(diagram: &Diagram) -> String {
    let column = Column::of(diagram);
    let parts = diagram.names.iter().zip(0..).map(|(name, row)| column.part(row, name));
    let arrows = column.routes.iter().zip(1..).map(|(&route, number)| column.arrow(route, number));
    let shapes = parts.chain(arrows).collect::<Vec<_>>().join("\n");
    let reach = |side: i32| {
        let lanes = column.routes.iter().map(|&route| side * column.x(route));
        lanes.fold(column.half_width, i32::max) + DISC + 1
    };
    let (left, width) = (reach(-1), reach(-1) + reach(1));
    let height = column.top(diagram.names.len() as i32) - GAP + 2;
    format!(
        r#"<svg class="diagram" role="img" aria-label="The design's parts, joined by the numbered flows that are listed below" viewBox="-{left} -1 {width} {height}" width="{width}" height="{height}" font-size="14" text-anchor="middle" dominant-baseline="central">
{shapes}
</svg>
"#
    )
}
