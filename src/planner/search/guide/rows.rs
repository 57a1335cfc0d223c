//! The rows of the linear program that counts actions.

use rustc_hash::FxHashMap;

use super::graph::{ALWAYS, Graph};
use super::simplex::Row;
use crate::planner::ground::FactId;
use crate::planner::search::relax::{GOAL, Item, Linear, Meaning, Role, Shift, Test};

const MOST_MILESTONES: usize = 1_024;
/// A row whose factors differ by more than this is left out, as rounding would spoil it.
const WIDEST_SPREAD: f64 = 1e6;
/// The most facts that are counted as they are made and used up.
const MOST_SUPPLIES: usize = 96;

pub(super) enum Floor {
    /// Minus the room that an amount has before this sum falls below 0.
    Room(Linear),
    /// The shortfall of a test that must pass at the end.
    Final(Item),
    /// The shortfall of a milestone, if it is due.
    Due(Item),
    /// Minus 1 if the fact of this item holds, as it can then be used up once more than it is made.
    Supply(Item),
    /// A weighted sum of earlier floors, rounded up.
    Rounded(Vec<(usize, f64)>),
}

/// An item, and those that must hold before it can come to, whichever rule gives it.
pub(super) struct Milestone {
    pub item: Item,
    pub earlier: Vec<Item>,
}

/// The rows while they are being gathered.
#[derive(Default)]
pub(super) struct Rows {
    pub rows: Vec<Row>,
    pub sources: Vec<(Floor, f64)>,
    pub rules: Vec<u32>,
    columns: FxHashMap<u32, usize>,
}

impl Rows {
    /// Adds a row over rules, unless it has a factor that is not known or says nothing.
    fn add(&mut self, floor: Floor, factors: impl Iterator<Item = (u32, f64)>) {
        let factors: Vec<_> = factors.filter(|own| own.1 != 0.0).collect();
        let largest = factors.iter().fold(0.0, |most: f64, own| most.max(own.1.abs()));
        if largest > 0.0
            && largest.is_finite()
            && factors.iter().all(|own| own.1.abs() * WIDEST_SPREAD > largest)
        {
            let mut column = |rule: u32| {
                *self.columns.entry(rule).or_insert_with(|| {
                    self.rules.push(rule);
                    self.rules.len() - 1
                })
            };
            self.rows.push(
                factors
                    .into_iter()
                    .map(|(rule, factor)| (column(rule), factor / largest))
                    .collect(),
            );
            self.sources.push((floor, largest));
        }
    }
}

/// The milestones, latest first, and the items that must hold when the plan ends.
pub(super) fn milestones(graph: &Graph) -> (Vec<Milestone>, Vec<Item>) {
    let (mut items, mut all, mut finals) = (vec![GOAL], Vec::new(), Vec::new());
    let mut is_listed = vec![false; graph.items()];
    is_listed[ALWAYS as usize] = true;
    while let Some(&item) = items.get(all.len()) {
        let givers = graph.given_by.of(item);
        let is_shared =
            |need: &Item| givers.iter().all(|rule| graph.needs.of(*rule).contains(need));
        let needs = givers.first().map_or(&[][..], |rule| graph.needs.of(*rule));
        let earlier: Vec<Item> = needs.iter().copied().filter(is_shared).collect();
        let is_instant = !givers.is_empty()
            && givers.iter().all(|rule| graph.roles[*rule as usize] == Role::Condition);
        if item == GOAL || (is_instant && finals.contains(&item)) {
            finals.extend(&earlier);
        }
        let room = MOST_MILESTONES.saturating_sub(items.len());
        items.extend(
            earlier
                .iter()
                .filter(|own| !std::mem::replace(&mut is_listed[**own as usize], true))
                .take(room),
        );
        all.push(Milestone { item, earlier });
    }
    (all, finals)
}

/// The rows, with each shift taken to be what `view` makes of it.
pub(super) fn draft(
    graph: &Graph,
    milestones: &[Milestone],
    finals: &[Item],
    view: fn(&Shift) -> Shift,
) -> Rows {
    let mut movers: FxHashMap<FactId, Vec<u32>> = FxHashMap::default();
    graph.shifts.pairs().for_each(|(rule, shift)| movers.entry(shift.fact).or_default().push(rule));
    let net = |sum: &Linear| {
        let mut rules: Vec<u32> =
            sum.terms.iter().filter_map(|term| movers.get(&term.0)).flatten().copied().collect();
        rules.sort_unstable();
        rules.dedup();
        rules
            .into_iter()
            .map(|rule| (rule, sum.gain(graph.shifts.of(rule).iter().map(view))))
            .collect::<Vec<_>>()
    };
    let mut draft = Rows::default();
    for &(fact, least, most) in &graph.ranges {
        for (line, sign) in [(least, 1.0), (most, -1.0)].into_iter().filter(|own| own.0.is_finite())
        {
            let room =
                Linear::default().plus(sign, &Linear { constant: -line, ..Linear::amount(fact) });
            let factors = net(&room);
            if factors.iter().any(|own| own.1 < 0.0) {
                draft.add(Floor::Room(room), factors.into_iter());
            }
        }
    }
    for &Milestone { item, .. } in milestones {
        let givers = graph.given_by.of(item).iter().copied();
        match graph.meanings[item as usize] {
            Meaning::Test(index) if let Test::Sum(sum) = &graph.tests[index as usize] => {
                match finals.contains(&item) {
                    true => draft.add(Floor::Final(item), net(sum).into_iter()),
                    false => {
                        draft.add(Floor::Due(item), net(sum).into_iter().filter(|own| own.1 > 0.0))
                    }
                }
            }
            Meaning::Fact(..) if givers.clone().any(|rule| !graph.shifts.of(rule).is_empty()) => {
                draft.add(Floor::Due(item), givers.map(|rule| (rule, 1.0)));
            }
            _ => {}
        }
    }
    add_supplies(graph, &mut draft);
    draft
}

/// A gem can be sold once. This adds a row for each fact that a counted rule uses up, and the rules
/// that make that fact are then counted too.
fn add_supplies(graph: &Graph, draft: &mut Rows) {
    let (mut supplies, mut next) = (Vec::new(), 0);
    while let Some(&rule) = draft.rules.get(next) {
        next += 1;
        for &item in graph.consumes.of(rule) {
            if supplies.len() < MOST_SUPPLIES && !supplies.contains(&item) {
                supplies.push(item);
                let mut makers = graph.given_by.of(item).to_vec();
                makers.dedup();
                let users = graph
                    .needed_by
                    .of(item)
                    .iter()
                    .filter(|own| graph.consumes.of(**own).contains(&item));
                draft.add(
                    Floor::Supply(item),
                    makers.into_iter().map(|own| (own, 1.0)).chain(users.map(|own| (*own, -1.0))),
                );
            }
        }
    }
}
