//! Explanations as trees of terms, which keep the places that their text leaves out.

use npc::{Explanation, Term};

use crate::game::{Callbacks, NpcGame};
use crate::outcome::place;
use crate::term::{NpcTerm, boxed, given};
use crate::world::NpcWorldRef;

/// What `npc_world_why` says, as a tree of `reason(Text, File, Line, Column, Reasons)`. `Reasons`
/// is the list of those that lie behind this one. With no place, the line is 0.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_explain(
    world: NpcWorldRef,
    npc: Option<&NpcTerm>,
) -> Option<Box<NpcTerm>> {
    boxed(|| Ok(tree(&world.enter()?.world.why(given(npc, "npc")?)?)))
}

/// What `npc_world_why_not` says, as a tree like that of `npc_world_explain`. `game` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn npc_world_explain_not(
    world: NpcWorldRef,
    game: Option<&NpcGame>,
    npc: Option<&NpcTerm>,
    thing: Option<&NpcTerm>,
) -> Option<Box<NpcTerm>> {
    boxed(|| {
        let (npc, thing) = (given(npc, "npc")?, given(thing, "thing")?);
        let mut game = Callbacks::new(&world, game)?;
        Ok(tree(&world.enter()?.world.why_not(&mut game, npc, thing)?))
    })
}

pub(crate) fn tree(root: &Explanation) -> Term {
    // Built from the leaves up, since a script decides how deep it is.
    let mut lines = vec![root];
    let mut next = 0;
    while let Some(&line) = lines.get(next) {
        lines.extend(&line.children);
        next += 1;
    }
    let mut built = std::collections::VecDeque::new();
    for line in lines.into_iter().rev() {
        let behind = Term::list(built.split_off(built.len() - line.children.len()));
        let parts = [Term::string(&*line.text)].into_iter().chain(place(line.place.as_ref()));
        built.push_front(Term::compound("reason", parts.chain([behind])));
    }
    built.pop_front().expect("the root is left")
}
