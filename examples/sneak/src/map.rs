//! The walls of the house, and what follows from them: lines of sight and paths.

use std::collections::{HashMap, VecDeque};

use npc::Term;

const PLAN: [&str; 17] = [
    "##############################################",
    "#          #                   #             #",
    "#          #                   #   ##   ##   #",
    "#   ####       ##   ##   ##                  #",
    "#   #      #                   #   ##   ##   #",
    "#   #      #                   #             #",
    "#   ########   ##   ##   ##    ######  #######",
    "#                              #             #",
    "#          #                                 #",
    "#####  ###########  ############   #######   #",
    "#          #                   #   #     #   #",
    "#   ##     #   ####     ####   #   #     #   #",
    "#   ##         #           #       ###  ##   #",
    "#          #   #           #   #             #",
    "######     #   ####     ####   #             #",
    "#          #                   #             #",
    "##############################################",
];

pub const WIDTH: i32 = PLAN[0].len() as i32;
pub const HEIGHT: i32 = PLAN.len() as i32;
pub const DOOR: Cell = Cell(1, 15);
pub const JEWEL: Cell = Cell(43, 1);

/// A column and a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(pub i32, pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    North,
    East,
    South,
    West,
}

impl Heading {
    pub const ALL: [Heading; 4] = [Heading::North, Heading::East, Heading::South, Heading::West];

    pub fn turned(self) -> Heading {
        Heading::ALL[(self as usize + 1) % 4]
    }

    fn offset(self) -> (i32, i32) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }
}

impl Cell {
    pub fn from_term(term: &Term) -> Option<Cell> {
        let ("cell", [x, y]) = term.parts()? else { return None };
        Some(Cell(x.as_int()?.try_into().ok()?, y.as_int()?.try_into().ok()?))
    }

    pub fn to_term(self) -> Term {
        Term::compound("cell", [self.0.into(), self.1.into()])
    }

    pub fn is_floor(self) -> bool {
        let row = usize::try_from(self.1).ok().and_then(|y| PLAN.get(y));
        row.and_then(|row| row.as_bytes().get(self.0 as usize)) == Some(&b' ')
    }

    pub fn step(self, heading: Heading) -> Cell {
        let (dx, dy) = heading.offset();
        Cell(self.0 + dx, self.1 + dy)
    }

    pub fn distance(self, other: Cell) -> i32 {
        (self.0 - other.0).abs() + (self.1 - other.1).abs()
    }

    /// Whether `other` is in the quarter that someone here faces, or next to them.
    pub fn faces(self, heading: Heading, other: Cell) -> bool {
        let (dx, dy) = heading.offset();
        let (x, y) = (other.0 - self.0, other.1 - self.1);
        self.distance(other) <= 1 || x * dx + y * dy >= (x * dy - y * dx).abs()
    }

    /// Whether the straight line to `other` meets no wall.
    pub fn has_line_to(self, other: Cell) -> bool {
        let (x, y) = (other.0 - self.0, other.1 - self.1);
        let length = x.abs().max(y.abs());
        let along = |span: i32, part: i32| (f64::from(span * part) / f64::from(length)).round();
        (1..=length).all(|part| {
            Cell(self.0 + along(x, part) as i32, self.1 + along(y, part) as i32).is_floor()
        })
    }

    /// The first step of a shortest path to another cell.
    pub fn way_to(self, target: Cell) -> Option<Heading> {
        let mut first_steps = HashMap::from([(self, None)]);
        let mut frontier = VecDeque::from([self]);
        while let Some(cell) = frontier.pop_front() {
            let first = first_steps[&cell];
            if cell == target {
                return first;
            }
            for heading in Heading::ALL {
                let next = cell.step(heading);
                if next.is_floor() && !first_steps.contains_key(&next) {
                    first_steps.insert(next, first.or(Some(heading)));
                    frontier.push_back(next);
                }
            }
        }
        None
    }
}
