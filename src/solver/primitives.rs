//! The built-ins that reach into the machine: control, all solutions and the database.
//!
//! Those named `$...` serve `control.pl` and compiled code. A script can call them too, so each
//! checks its arguments and can disturb only its own goal.

use super::choices::{HIDING, READ_ONLY};
use super::paths::Searches;
use super::{Access, AtomId, Builtin, Cell, Fault, FaultKind, Kind, Machine, PredId, View};
use crate::facts::Tag;
use crate::term::Term;

pub(super) const ALL: &[(&str, usize, Builtin)] = &[
    ("throw", 1, |m| Err(ball(m)?)),
    ("$raise", 1, raise),
    ("halt", 1, halt),
    ("compare", 3, compare),
    ("now", 1, now),
    ("myself", 1, myself),
    ("assert", 1, |m| assert(m, false)),
    ("assertz", 1, |m| assert(m, false)),
    ("asserta", 1, |m| assert(m, true)),
    ("retractall", 1, |m| {
        m.require(Access::Full).and_then(|()| m.remove_matches(m.arg(0))).map(|()| true)
    }),
    ("abolish", 1, abolish),
    ("$dynamic", 1, dynamic),
    ("$is_dynamic", 1, is_dynamic),
    ("$is_defined", 2, is_defined),
    ("$predicates", 1, predicates),
    ("$cut", 1, |m| Ok(own_level(m).map(|level| m.cut_to(level)).is_some())),
    ("$exit_catch", 1, exit_catch),
    ("$bag_open", 0, bag_open),
    ("$bag_add", 1, bag_add),
    ("$bag_close", 2, bag_close),
    ("$capture_begin", 0, capture_begin),
    ("$capture_end", 1, capture_end),
    ("$stop_hiding", 1, stop_hiding),
    ("$set_lens", 1, set_lens),
    ("$judge_hiding", 1, judge_hiding),
    ("$withheld", 0, withheld),
    ("$imagined", 1, |m| m.is_imagined(m.arg(0))),
];

/// The solutions of the open `findall/3` goals, the text of the open `with_output_to/2` goals, and
/// the open searches for paths.
#[derive(Clone, Default)]
pub(super) struct Gathered {
    /// Each bag's solutions, as a flattened list.
    pub items: Vec<Cell>,
    bags: Vec<Bag>,
    pub captures: Vec<String>,
    captured_bytes: usize,
    pub searches: Searches,
}

#[derive(Clone)]
struct Bag {
    /// The choice points that there were when it was opened.
    level: usize,
    start: usize,
    /// The cell that is the list's end so far.
    tail: usize,
}

impl Gathered {
    /// The memory in use, in cells.
    pub fn cells(&self) -> usize {
        let bytes = self.captured_bytes + self.searches.bytes();
        self.items.len() + 3 * (self.bags.len() + self.captures.len()) + bytes / 8
    }

    pub fn capture(&mut self, text: &str) {
        if let Some(captured) = self.captures.last_mut() {
            captured.push_str(text);
            self.captured_bytes += text.len();
        }
    }

    #[inline]
    pub fn depth(&self) -> (usize, usize, usize) {
        (self.bags.len(), self.captures.len(), self.searches.depth())
    }

    /// Drops what a goal left open.
    #[inline]
    pub fn return_to(&mut self, (bags, captures, searches): (usize, usize, usize)) {
        self.searches.return_to(searches);
        if let Some(bag) = self.bags.get(bags) {
            self.items.truncate(bag.start);
            self.bags.truncate(bags);
        }
        while self.captures.len() > captures {
            self.end_capture();
        }
    }

    /// Drops the bags and the searches that were opened after the choice point at `level`.
    pub fn drop_above(&mut self, level: usize) {
        let bags = self.bags.partition_point(|bag| bag.level <= level);
        self.return_to((bags, usize::MAX, self.searches.depth_at(level)));
    }

    fn end_capture(&mut self) -> Option<String> {
        self.captures.pop().inspect(|text| self.captured_bytes -= text.len())
    }
}

fn ball(m: &mut Machine) -> Result<Fault, Fault> {
    match m.view(m.arg(0)) {
        View::Var => Err(Fault::instantiation()),
        _ => m.get_fresh(m.arg(0)).map(Fault::thrown),
    }
}

/// The library's `throw/1`, whose errors get a context as a built-in's do.
fn raise(m: &mut Machine) -> Result<bool, Fault> {
    let mut fault = ball(m)?;
    fault.wants_context = true;
    Err(fault)
}

fn halt(m: &mut Machine) -> Result<bool, Fault> {
    let View::Int(status) = m.view(m.arg(0)) else { return Err(m.wrong_type("integer", m.arg(0))) };
    m.require(Access::Full)?;
    Err(Fault::new(FaultKind::Halt(status as i32)))
}

fn compare(m: &mut Machine) -> Result<bool, Fault> {
    const ORDERS: [AtomId; 3] = [AtomId::LESS, AtomId::EQUAL, AtomId::GREATER];
    match m.view(m.arg(0)) {
        View::Var => {}
        View::Atom(order) if ORDERS.contains(&order) => {}
        View::Atom(_) => return Err(Fault::domain_error("order", m.get_fresh(m.arg(0))?)),
        _ => return Err(m.wrong_type("atom", m.arg(0))),
    }
    let order = m.compare(m.arg(1), m.arg(2))?;
    Ok(m.unify_constant(m.arg(0), Cell::atom(ORDERS[(order as i8 + 1) as usize])))
}

fn now(m: &mut Machine) -> Result<bool, Fault> {
    m.note_volatile();
    let tick = m.new_int(m.now);
    m.unify(m.arg(0), tick)
}

fn myself(m: &mut Machine) -> Result<bool, Fault> {
    let Some(npc) = m.viewer().cloned() else { return Ok(false) };
    let npc = m.put_fresh(&npc)?;
    m.unify(m.arg(0), npc)
}

fn assert(m: &mut Machine, at_front: bool) -> Result<bool, Fault> {
    m.require(Access::Full)?;
    m.assert(m.arg(0), at_front).map(|()| true)
}

/// The predicate that `Name/Arity` or `Name//Arity` names.
fn indicated(m: &mut Machine, indicator: Cell) -> Result<PredId, Fault> {
    let hidden_arguments = match m.view(indicator) {
        View::Compound { name, arity: 2 } if m.text(name).as_str() == "/" => 0,
        View::Compound { name, arity: 2 } if m.text(name).as_str() == "//" => 2,
        _ => return Err(m.wrong_type("predicate_indicator", indicator)),
    };
    let (name, arity) = (m.child(indicator, 0), m.child(indicator, 1));
    match (m.view(name), m.view(arity)) {
        (View::Atom(name), View::Int(arity @ 0..=0xFFFF)) => {
            m.resolve(Cell::functor(name, arity as usize + hidden_arguments))
        }
        (View::Atom(_), View::Int(arity @ ..0)) => {
            Err(Fault::domain_error("not_less_than_zero", Term::Int(arity)))
        }
        (View::Atom(_), View::Int(_)) => Err(Fault::representation_error("max_procedure_arity")),
        (View::Atom(_), _) => Err(m.wrong_type("integer", arity)),
        _ => Err(m.wrong_type("atom", name)),
    }
}

fn abolish(m: &mut Machine) -> Result<bool, Fault> {
    let id = indicated(m, m.arg(0))?;
    m.require(Access::Full)?;
    m.check_changeable(id)?;
    m.charge(m.clause_count(id) as u64)?;
    m.remove_clauses(id);
    Ok(true)
}

fn dynamic(m: &mut Machine) -> Result<bool, Fault> {
    let id = indicated(m, m.arg(0))?;
    m.require(Access::Full)?;
    m.declare(id, true).map(|()| true)
}

/// The script's predicate for a functor, if the script defines it.
fn defined(m: &Machine, functor: Cell) -> Option<PredId> {
    m.predicates.find_in_script(functor).filter(|id| m.predicates[*id].defined)
}

fn is_dynamic(m: &mut Machine) -> Result<bool, Fault> {
    let id = m.callable(m.arg(0)).and_then(|(functor, _)| defined(m, functor));
    Ok(id.is_some_and(|id| {
        m.is_dynamic(id) || (m.kind(id) == Kind::Facts && m.predicates[id].changed)
    }))
}

fn is_defined(m: &mut Machine) -> Result<bool, Fault> {
    let (View::Atom(name), View::Int(arity @ 0..=0xFFFF)) = (m.view(m.arg(0)), m.view(m.arg(1)))
    else {
        return Ok(false);
    };
    let id = m.resolve(Cell::functor(name, arity as usize))?;
    m.note_predicate(id);
    Ok(m.predicates[id].defined)
}

/// The `Name/Arity` of each of the script's predicates, in the standard order.
fn predicates(m: &mut Machine) -> Result<bool, Fault> {
    m.note_volatile();
    m.charge(m.predicates.ids().count() as u64 / 8)?;
    let named = m.predicates().into_iter().filter(|id| !m.is_helper(*id));
    let mut indicators: Vec<Term> = named.map(|id| m.indicator_term(id)).collect();
    m.charge(4 * indicators.len() as u64)?;
    indicators.sort();
    let list = m.put_fresh(&Term::list(indicators))?;
    m.unify(m.arg(0), list)
}

/// The level in the first argument, kept above the running goal's barrier.
fn own_level(m: &Machine) -> Option<usize> {
    let level = m.arg(0);
    level.is_int().then(|| level.address().max(m.run.barrier + 1))
}

fn exit_catch(m: &mut Machine) -> Result<bool, Fault> {
    m.end_catch(m.arg(0));
    Ok(true)
}

fn bag_open(m: &mut Machine) -> Result<bool, Fault> {
    let start = m.gathered.items.len();
    m.gathered.items.push(Cell::NIL);
    m.gathered.bags.push(Bag { level: m.choices.len(), start, tail: start });
    Ok(true)
}

fn bag_add(m: &mut Machine) -> Result<bool, Fault> {
    let link = m.gathered.items.len();
    let Some(bag) = m.gathered.bags.last_mut() else { return Ok(false) };
    let (start, tail) = (bag.start, std::mem::replace(&mut bag.tail, link + 1));
    let mut items = std::mem::take(&mut m.gathered.items);
    items[tail] = Cell::pointer(Tag::List, link - start);
    m.flatten_onto(&[m.arg(0), Cell::NIL], &mut items, start);
    let added = items.len() - link;
    m.gathered.items = items;
    m.reserve(added)?;
    if m.memory_used() > m.memory_limit() {
        return Err(Fault::limit(crate::limits::Limit::MemoryBytes));
    }
    Ok(true)
}

fn bag_close(m: &mut Machine) -> Result<bool, Fault> {
    let Some(bag) = m.gathered.bags.pop() else { return Ok(false) };
    let origin = m.heap.len();
    super::flatten::unflatten(&mut m.heap, &m.gathered.items[bag.start..]);
    m.gathered.items.truncate(bag.start);
    m.heap[origin + bag.tail - bag.start] = m.arg(1);
    m.unify(m.arg(0), m.heap[origin])
}

fn capture_begin(m: &mut Machine) -> Result<bool, Fault> {
    m.gathered.captures.push(String::new());
    Ok(true)
}

fn capture_end(m: &mut Machine) -> Result<bool, Fault> {
    let Some(text) = m.gathered.end_capture() else { return Ok(false) };
    let text = m.new_string(&text)?;
    m.unify(m.arg(0), text)
}

fn stop_hiding(m: &mut Machine) -> Result<bool, Fault> {
    let lens = Cell::count(m.at.lens.into());
    m.at.lens &= !HIDING;
    m.unify(m.arg(0), lens)
}

fn set_lens(m: &mut Machine) -> Result<bool, Fault> {
    let View::Int(lens) = m.view(m.arg(0)) else { return Ok(false) };
    m.at.lens = lens as u8;
    Ok(true)
}

/// If the goal is hiding, gives the NPC, and looks at the real world until backtracking.
fn judge_hiding(m: &mut Machine) -> Result<bool, Fault> {
    let was_hiding = std::mem::replace(&mut m.at.lens, READ_ONLY) & HIDING != 0;
    Ok(was_hiding && myself(m)?)
}

fn withheld(m: &mut Machine) -> Result<bool, Fault> {
    m.hides.tally.withheld += 1;
    Ok(true)
}
