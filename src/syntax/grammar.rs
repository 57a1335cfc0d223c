// auto-generated: "lalrpop 0.23.2"
// sha3: a89406de76f256d7a0001d0d116674aebc2275ccef8736d23120cbcb3db0e695
// features: 
use crate::syntax::declaration::{Keyword, Section};
use crate::syntax::precedence::{Builder, Misfit, Piece};
use crate::syntax::scanner::{NamedOperator, Token};
use crate::syntax::tree::{Extent, Sentence, Tree};
use crate::term::{Atom, Term};
#[allow(unused_extern_crates)]
extern crate lalrpop_util as __lalrpop_util;
#[allow(unused_imports)]
use self::__lalrpop_util::state_machine as __state_machine;
#[allow(unused_extern_crates)]
extern crate alloc;

#[rustfmt::skip]
#[allow(explicit_outlives_requirements, non_snake_case, non_camel_case_types, unused_mut, unused_variables, unused_imports, unused_parens, clippy::needless_lifetimes, clippy::type_complexity, clippy::needless_return, clippy::too_many_arguments, clippy::match_single_binding, clippy::clone_on_copy, clippy::unit_arg)]
mod __parse__Sentence {

use crate::syntax::declaration::{Keyword, Section};
use crate::syntax::precedence::{Builder, Misfit, Piece};
use crate::syntax::scanner::{NamedOperator, Token};
use crate::syntax::tree::{Extent, Sentence, Tree};
use crate::term::{Atom, Term};
#[allow(unused_extern_crates)]
extern crate lalrpop_util as __lalrpop_util;
#[allow(unused_imports)]
use self::__lalrpop_util::state_machine as __state_machine;
#[allow(unused_extern_crates)]
extern crate alloc;
use super::__ToTriple;
#[allow(dead_code)]
pub(crate) enum __Symbol<>
 {
Variant0(Keyword),
Variant1(Section),
Variant2(Term),
Variant3(Atom),
Variant4(NamedOperator),
Variant5(Token),
Variant6(u32),
Variant7((Token, Extent)),
Variant8((NamedOperator, Extent)),
Variant9((Term, Extent)),
Variant10((Section, Extent)),
Variant11(usize),
Variant12(Tree),
Variant13((Section, Extent, Tree)),
Variant14(alloc::vec::Vec<(Section, Extent, Tree)>),
Variant15(Sentence),
Variant16(Option<Tree>),
}
const __ACTION: &[i8] = &[
// State 0
7,0,20,8,21,0,0,0,0,5,0,6,0,9,0,0,
// State 1
0,0,20,8,21,0,0,0,0,5,0,6,0,9,0,0,
// State 2
0,-36,0,0,0,24,0,23,25,0,-36,0,0,0,-36,-36,
// State 3
0,-13,0,0,0,-13,27,-13,-13,0,-13,0,-13,0,-13,-13,
// State 4
0,0,20,8,21,0,0,0,0,5,0,6,0,9,0,0,
// State 5
0,0,20,8,21,0,0,0,0,5,0,6,30,9,0,0,
// State 6
0,0,20,8,21,0,0,0,0,5,0,6,0,9,0,0,
// State 7
0,0,20,8,21,0,0,0,0,5,0,6,0,9,0,0,
// State 8
0,0,20,8,21,0,0,0,0,5,0,6,0,9,32,0,
// State 9
0,0,20,8,21,0,0,0,0,5,0,6,0,9,0,0,
// State 10
0,0,0,0,0,24,0,23,25,0,0,0,35,0,0,0,
// State 11
0,15,0,0,0,0,0,0,0,0,0,0,0,0,0,37,
// State 12
0,0,0,0,0,24,0,23,25,0,38,0,0,0,0,0,
// State 13
0,15,0,0,0,0,0,0,0,0,0,0,0,0,0,41,
// State 14
0,0,20,8,21,0,0,0,0,5,0,6,0,9,0,0,
// State 15
0,-24,0,0,0,-24,0,-24,-24,0,-24,0,-24,0,-24,-24,
// State 16
0,-34,0,0,0,-34,-34,-34,-34,0,-34,0,-34,0,-34,-34,
// State 17
0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,
// State 18
0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,28,
// State 19
0,-17,0,0,0,-17,-17,-17,-17,0,-17,0,-17,0,-17,-17,
// State 20
0,0,-16,-16,-16,0,0,0,0,-16,0,-16,0,-16,0,0,
// State 21
0,-14,0,0,0,-14,0,-14,-14,0,-14,0,-14,0,-14,-14,
// State 22
0,0,-11,-11,-11,0,0,0,0,-11,0,-11,0,-11,0,0,
// State 23
0,0,-10,-10,-10,0,0,0,0,-10,0,-10,0,-10,0,0,
// State 24
0,0,-12,-12,-12,0,0,0,0,-12,0,-12,0,-12,0,0,
// State 25
0,-35,0,0,0,-35,-35,-35,-35,0,-35,0,-35,0,-35,-35,
// State 26
0,-15,0,0,0,-15,-15,-15,-15,0,-15,0,-15,0,-15,-15,
// State 27
0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,
// State 28
0,0,0,0,0,0,0,0,0,0,34,0,0,0,0,0,
// State 29
0,-21,0,0,0,-21,-21,-21,-21,0,-21,0,-21,0,-21,-21,
// State 30
0,0,0,0,0,0,0,0,0,0,0,0,0,0,39,0,
// State 31
0,-23,0,0,0,-23,-23,-23,-23,0,-23,0,-23,0,-23,-23,
// State 32
0,-25,0,0,0,-25,0,-25,-25,0,-25,0,-25,0,-25,-25,
// State 33
0,-19,0,0,0,-19,-19,-19,-19,0,-19,0,-19,0,-19,-19,
// State 34
0,-20,0,0,0,-20,-20,-20,-20,0,-20,0,-20,0,-20,-20,
// State 35
0,-29,0,0,0,0,0,0,0,0,0,0,0,0,0,-29,
// State 36
0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,
// State 37
0,-18,0,0,0,-18,-18,-18,-18,0,-18,0,-18,0,-18,-18,
// State 38
0,-22,0,0,0,-22,-22,-22,-22,0,-22,0,-22,0,-22,-22,
// State 39
0,-30,0,0,0,0,0,0,0,0,0,0,0,0,0,-30,
// State 40
0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,
// State 41
0,-26,0,0,0,0,0,0,0,0,0,0,0,0,0,-26,
];
fn __action(state: i8, integer: usize) -> i8 {
__ACTION[(state as usize) * 16 + integer]
}
const __EOF_ACTION: &[i8] = &[
// State 0
0,
// State 1
0,
// State 2
0,
// State 3
0,
// State 4
0,
// State 5
0,
// State 6
0,
// State 7
0,
// State 8
0,
// State 9
0,
// State 10
0,
// State 11
0,
// State 12
0,
// State 13
0,
// State 14
0,
// State 15
0,
// State 16
0,
// State 17
-39,
// State 18
0,
// State 19
0,
// State 20
0,
// State 21
0,
// State 22
0,
// State 23
0,
// State 24
0,
// State 25
0,
// State 26
0,
// State 27
-31,
// State 28
0,
// State 29
0,
// State 30
0,
// State 31
0,
// State 32
0,
// State 33
0,
// State 34
0,
// State 35
0,
// State 36
-32,
// State 37
0,
// State 38
0,
// State 39
0,
// State 40
-33,
// State 41
0,
];
fn __goto(state: i8, nt: usize) -> i8 {
match nt {
9 => 9,
10 => match state {
1 => 21,
9 => 32,
_ => 15,
},
11 => 25,
12 => 1,
13 => 16,
14 => match state {
5 => 10,
7 => 12,
_ => 2,
},
15 => match state {
13 => 39,
_ => 35,
},
17 => 13,
18 => 17,
19 => 3,
20 => match state {
0 => 18,
4 => 28,
8 => 30,
14 => 41,
_ => 11,
},
_ => 0,
}
}
#[allow(clippy::needless_raw_string_hashes)]
const __TERMINAL: &[&str] = &[
r###""keyword""###,
r###""section""###,
r###""leaf""###,
r###""name(""###,
r###""prefix""###,
r###""infix""###,
r###""postfix""###,
r###"",""###,
r###""|""###,
r###""(""###,
r###"")""###,
r###""[""###,
r###""]""###,
r###""{""###,
r###""}""###,
r###"".""###,
];
fn __expected_tokens(__state: i8) -> alloc::vec::Vec<alloc::string::String> {
__TERMINAL.iter().enumerate().filter_map(|(index, terminal)| {
let next_state = __action(__state, index);
if next_state == 0 {
None
} else {
Some(alloc::string::ToString::to_string(terminal))
}
}).collect()
}
fn __expected_tokens_from_states<
    'b,
>(
__states: &[i8],
_: core::marker::PhantomData<(&'b ())>,
) -> alloc::vec::Vec<alloc::string::String>
{
__TERMINAL.iter().enumerate().filter_map(|(index, terminal)| {
if __accepts(None, __states, Some(index), core::marker::PhantomData::<(&())>) {
Some(alloc::string::ToString::to_string(terminal))
} else {
None
}
}).collect()
}
struct __StateMachine<'b>
where 
{
builder: &'b mut Builder,
__phantom: core::marker::PhantomData<(&'b ())>,
}
impl<'b> __state_machine::ParserDefinition for __StateMachine<'b>
where 
{
type Location = u32;
type Error = Misfit;
type Token = Token;
type TokenIndex = usize;
type Symbol = __Symbol<>;
type Success = Sentence;
type StateIndex = i8;
type Action = i8;
type ReduceIndex = i8;
type NonterminalIndex = usize;

#[inline]
fn start_location(&self) -> Self::Location {
  Default::default()
}

#[inline]
fn start_state(&self) -> Self::StateIndex {
  0
}

#[inline]
fn token_to_index(&self, token: &Self::Token) -> Option<usize> {
__token_to_integer(token, core::marker::PhantomData::<(&())>)
}

#[inline]
fn action(&self, state: i8, integer: usize) -> i8 {
__action(state, integer)
}

#[inline]
fn error_action(&self, state: i8) -> i8 {
__action(state, 16 - 1)
}

#[inline]
fn eof_action(&self, state: i8) -> i8 {
__EOF_ACTION[state as usize]
}

#[inline]
fn goto(&self, state: i8, nt: usize) -> i8 {
__goto(state, nt)
}

fn token_to_symbol(&self, token_index: usize, token: Self::Token) -> Self::Symbol {
__token_to_symbol(token_index, token, core::marker::PhantomData::<(&())>)
}

fn expected_tokens(&self, state: i8) -> alloc::vec::Vec<alloc::string::String> {
__expected_tokens(state)
}

fn expected_tokens_from_states(&self, states: &[i8]) -> alloc::vec::Vec<alloc::string::String> {
__expected_tokens_from_states(states, core::marker::PhantomData::<(&())>)
}

#[inline]
fn uses_error_recovery(&self) -> bool {
false
}

#[inline]
fn error_recovery_symbol(
&self,
recovery: __state_machine::ErrorRecovery<Self>,
) -> Self::Symbol {
panic!("error recovery not enabled for this grammar")
}

fn reduce(
&mut self,
action: i8,
start_location: Option<&Self::Location>,
states: &mut alloc::vec::Vec<i8>,
symbols: &mut alloc::vec::Vec<__state_machine::SymbolTriple<Self>>,
) -> Option<__state_machine::ParseResult<Self>> {
__reduce(
self.builder,
action,
start_location,
states,
symbols,
core::marker::PhantomData::<(&())>,
)
}

fn simulate_reduce(&self, action: i8) -> __state_machine::SimulatedReduce<Self> {
__simulate_reduce(action, core::marker::PhantomData::<(&())>)
}
}
fn __token_to_integer<
    'b,
>(
__token: &Token,
_: core::marker::PhantomData<(&'b ())>,
) -> Option<usize>
{
#[warn(unused_variables)]
match __token {
Token::Keyword(_) if true => Some(0),
Token::Section(_) if true => Some(1),
Token::Leaf(_) if true => Some(2),
Token::Functor(_) if true => Some(3),
Token::Prefix(_) if true => Some(4),
Token::Infix(_) if true => Some(5),
Token::Postfix(_) if true => Some(6),
Token::Comma if true => Some(7),
Token::Bar if true => Some(8),
Token::Open('(') if true => Some(9),
Token::Close(')') if true => Some(10),
Token::Open('[') if true => Some(11),
Token::Close(']') if true => Some(12),
Token::Open('{') if true => Some(13),
Token::Close('}') if true => Some(14),
Token::FullStop if true => Some(15),
_ => None,
}
}
fn __token_to_symbol<
    'b,
>(
__token_index: usize,
__token: Token,
_: core::marker::PhantomData<(&'b ())>,
) -> __Symbol<>
{
#[allow(clippy::manual_range_patterns)]match __token_index {
0 => match __token {
Token::Keyword(__tok0) if true => __Symbol::Variant0(__tok0),
_ => unreachable!(),
},
1 => match __token {
Token::Section(__tok0) if true => __Symbol::Variant1(__tok0),
_ => unreachable!(),
},
2 => match __token {
Token::Leaf(__tok0) if true => __Symbol::Variant2(__tok0),
_ => unreachable!(),
},
3 => match __token {
Token::Functor(__tok0) if true => __Symbol::Variant3(__tok0),
_ => unreachable!(),
},
4 | 5 | 6 => match __token {
Token::Prefix(__tok0) | Token::Infix(__tok0) | Token::Postfix(__tok0) if true => __Symbol::Variant4(__tok0),
_ => unreachable!(),
},
7 | 8 | 9 | 10 | 11 | 12 | 13 | 14 | 15 => __Symbol::Variant5(__token),
_ => unreachable!(),
}
}
fn __simulate_reduce<
    'b,
>(
__reduce_index: i8,
_: core::marker::PhantomData<(&'b ())>,
) -> __state_machine::SimulatedReduce<__StateMachine<'b>>
{
match __reduce_index {
0 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 0,
nonterminal_produced: 0,
}
}
1 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 0,
nonterminal_produced: 1,
}
}
2 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 2,
}
}
3 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 3,
}
}
4 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 4,
}
}
5 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 5,
}
}
6 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 6,
}
}
7 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 7,
}
}
8 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 8,
}
}
9 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 9,
}
}
10 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 9,
}
}
11 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 9,
}
}
12 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 10,
}
}
13 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 2,
nonterminal_produced: 10,
}
}
14 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 11,
}
}
15 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 12,
}
}
16 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 13,
}
}
17 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 3,
nonterminal_produced: 13,
}
}
18 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 3,
nonterminal_produced: 13,
}
}
19 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 3,
nonterminal_produced: 13,
}
}
20 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 2,
nonterminal_produced: 13,
}
}
21 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 3,
nonterminal_produced: 13,
}
}
22 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 2,
nonterminal_produced: 13,
}
}
23 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 14,
}
}
24 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 3,
nonterminal_produced: 14,
}
}
25 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 2,
nonterminal_produced: 15,
}
}
26 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 0,
nonterminal_produced: 16,
}
}
27 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 16,
}
}
28 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 17,
}
}
29 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 2,
nonterminal_produced: 17,
}
}
30 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 2,
nonterminal_produced: 18,
}
}
31 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 3,
nonterminal_produced: 18,
}
}
32 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 4,
nonterminal_produced: 18,
}
}
33 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 19,
}
}
34 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 2,
nonterminal_produced: 19,
}
}
35 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 20,
}
}
36 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 1,
nonterminal_produced: 21,
}
}
37 => {
__state_machine::SimulatedReduce::Reduce {
states_to_pop: 0,
nonterminal_produced: 21,
}
}
38 => __state_machine::SimulatedReduce::Accept,
_ => panic!("invalid reduction index {__reduce_index}")
}
}
pub(crate) struct SentenceParser {
_priv: (),
}

impl Default for SentenceParser { fn default() -> Self { Self::new() } }
impl SentenceParser {
pub(crate) fn new() -> SentenceParser {
SentenceParser {
_priv: (),
}
}

#[allow(dead_code)]
pub(crate) fn parse<
    'b,
    __TOKEN: __ToTriple<'b, >,
    __TOKENS: IntoIterator<Item=__TOKEN>,
>(
&self,
builder: &'b mut Builder,
__tokens0: __TOKENS,
) -> Result<Sentence, __lalrpop_util::ParseError<u32, Token, Misfit>>
{
let __tokens = __tokens0.into_iter();
let mut __tokens = __tokens.map(|t| __ToTriple::to_triple(t));
__state_machine::Parser::drive(
__StateMachine {
builder,
__phantom: core::marker::PhantomData::<(&())>,
},
__tokens,
)
}
}
fn __accepts<
    'b,
>(
__error_state: Option<i8>,
__states: &[i8],
__opt_integer: Option<usize>,
_: core::marker::PhantomData<(&'b ())>,
) -> bool
{
let mut __states = __states.to_vec();
__states.extend(__error_state);
loop {
let mut __states_len = __states.len();
let __top = __states[__states_len - 1];
let __action = match __opt_integer {
None => __EOF_ACTION[__top as usize],
Some(__integer) => __action(__top, __integer),
};
if __action == 0 { return false; }
if __action > 0 { return true; }
let (__to_pop, __nt) = match __simulate_reduce(-(__action + 1), core::marker::PhantomData::<(&())>) {
__state_machine::SimulatedReduce::Reduce {
states_to_pop, nonterminal_produced
} => (states_to_pop, nonterminal_produced),
__state_machine::SimulatedReduce::Accept => return true,
};
__states_len -= __to_pop;
__states.truncate(__states_len);
let __top = __states[__states_len - 1];
let __next_state = __goto(__top, __nt);
__states.push(__next_state);
}
}
fn __reduce<
    'b,
>(
builder: &'b mut Builder,
__action: i8,
__lookahead_start: Option<&u32>,
__states: &mut alloc::vec::Vec<i8>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> Option<Result<Sentence,__lalrpop_util::ParseError<u32, Token, Misfit>>>
{
let (__pop_states, __nonterminal) = match __action {
0 => {
__reduce0(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
1 => {
__reduce1(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
2 => {
__reduce2(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
3 => {
__reduce3(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
4 => {
__reduce4(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
5 => {
__reduce5(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
6 => {
__reduce6(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
7 => {
__reduce7(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
8 => {
__reduce8(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
9 => {
__reduce9(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
10 => {
__reduce10(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
11 => {
__reduce11(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
12 => {
__reduce12(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
13 => {
__reduce13(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
14 => {
__reduce14(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
15 => {
__reduce15(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
16 => {
__reduce16(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
17 => {
// Primary = "name(", Run, ")" => ActionFn(56);
assert!(__symbols.len() >= 3);
let __sym2 = __pop_Variant5(__symbols);
let __sym1 = __pop_Variant11(__symbols);
let __sym0 = __pop_Variant3(__symbols);
let __start = __sym0.0.clone();
let __end = __sym2.2.clone();
let __nt = match super::__action56::<>(builder, __sym0, __sym1, __sym2) {
Ok(v) => v,
Err(e) => return Some(Err(e)),
};
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(3, 13)
}
18 => {
__reduce18(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
19 => {
// Primary = "[", Run, "]" => ActionFn(58);
assert!(__symbols.len() >= 3);
let __sym2 = __pop_Variant5(__symbols);
let __sym1 = __pop_Variant11(__symbols);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym2.2.clone();
let __nt = match super::__action58::<>(builder, __sym0, __sym1, __sym2) {
Ok(v) => v,
Err(e) => return Some(Err(e)),
};
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(3, 13)
}
20 => {
__reduce20(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
21 => {
__reduce21(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
22 => {
__reduce22(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
23 => {
__reduce23(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
24 => {
__reduce24(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
25 => {
__reduce25(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
26 => {
__reduce26(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
27 => {
__reduce27(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
28 => {
__reduce28(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
29 => {
__reduce29(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
30 => {
__reduce30(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
31 => {
__reduce31(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
32 => {
__reduce32(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
33 => {
__reduce33(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
34 => {
__reduce34(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
35 => {
// Term = Run => ActionFn(4);
let __sym0 = __pop_Variant11(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = match super::__action4::<>(builder, __sym0) {
Ok(v) => v,
Err(e) => return Some(Err(e)),
};
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(1, 20)
}
36 => {
__reduce36(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
37 => {
__reduce37(builder, __lookahead_start, __symbols, core::marker::PhantomData::<(&())>)
}
38 => {
// __Sentence = Sentence => ActionFn(0);
let __sym0 = __pop_Variant15(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action0::<>(builder, __sym0);
return Some(Ok(__nt));
}
_ => panic!("invalid action code {__action}")
};
let __states_len = __states.len();
__states.truncate(__states_len - __pop_states);
let __state = *__states.last().unwrap();
let __next_state = __goto(__state, __nonterminal);
__states.push(__next_state);
None
}
#[inline(never)]
fn __symbol_type_mismatch() -> ! {
panic!("symbol type mismatch")
}
fn __pop_Variant8<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, (NamedOperator, Extent), u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant8(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant10<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, (Section, Extent), u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant10(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant13<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, (Section, Extent, Tree), u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant13(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant9<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, (Term, Extent), u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant9(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant7<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, (Token, Extent), u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant7(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant3<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Atom, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant3(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant0<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Keyword, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant0(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant4<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, NamedOperator, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant4(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant16<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Option<Tree>, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant16(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant1<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Section, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant1(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant15<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Sentence, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant15(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant2<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Term, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant2(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant5<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Token, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant5(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant12<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, Tree, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant12(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant14<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, alloc::vec::Vec<(Section, Extent, Tree)>, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant14(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant6<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, u32, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant6(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __pop_Variant11<
>(
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>
) -> (u32, usize, u32)
 {
match __symbols.pop() {
Some((__l, __Symbol::Variant11(__v), __r)) => (__l, __v, __r),
_ => __symbol_type_mismatch()
}
}
fn __reduce0<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// @L =  => ActionFn(25);
let __start = __lookahead_start.cloned().or_else(|| __symbols.last().map(|s| s.2.clone())).unwrap_or_default();
let __end = __start.clone();
let __nt = super::__action25::<>(builder, &__start, &__end);
__symbols.push((__start, __Symbol::Variant6(__nt), __end));
(0, 0)
}
fn __reduce1<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// @R =  => ActionFn(24);
let __start = __lookahead_start.cloned().or_else(|| __symbols.last().map(|s| s.2.clone())).unwrap_or_default();
let __end = __start.clone();
let __nt = super::__action24::<>(builder, &__start, &__end);
__symbols.push((__start, __Symbol::Variant6(__nt), __end));
(0, 1)
}
fn __reduce2<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// At<","> = "," => ActionFn(49);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action49::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant7(__nt), __end));
(1, 2)
}
fn __reduce3<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// At<"infix"> = "infix" => ActionFn(50);
let __sym0 = __pop_Variant4(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action50::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant8(__nt), __end));
(1, 3)
}
fn __reduce4<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// At<"leaf"> = "leaf" => ActionFn(51);
let __sym0 = __pop_Variant2(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action51::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant9(__nt), __end));
(1, 4)
}
fn __reduce5<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// At<"postfix"> = "postfix" => ActionFn(52);
let __sym0 = __pop_Variant4(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action52::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant8(__nt), __end));
(1, 5)
}
fn __reduce6<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// At<"prefix"> = "prefix" => ActionFn(53);
let __sym0 = __pop_Variant4(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action53::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant8(__nt), __end));
(1, 6)
}
fn __reduce7<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// At<"section"> = "section" => ActionFn(54);
let __sym0 = __pop_Variant1(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action54::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant10(__nt), __end));
(1, 7)
}
fn __reduce8<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// At<"|"> = "|" => ActionFn(55);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action55::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant7(__nt), __end));
(1, 8)
}
fn __reduce9<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Infix = "infix" => ActionFn(62);
let __sym0 = __pop_Variant4(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action62::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 9)
}
fn __reduce10<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Infix = "," => ActionFn(61);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action61::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 9)
}
fn __reduce11<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Infix = "|" => ActionFn(67);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action67::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 9)
}
fn __reduce12<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Operand = Suffixed => ActionFn(7);
let __sym0 = __pop_Variant11(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action7::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 10)
}
fn __reduce13<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Operand = Prefix, Operand => ActionFn(8);
assert!(__symbols.len() >= 2);
let __sym1 = __pop_Variant11(__symbols);
let __sym0 = __pop_Variant11(__symbols);
let __start = __sym0.0.clone();
let __end = __sym1.2.clone();
let __nt = super::__action8::<>(builder, __sym0, __sym1);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(2, 10)
}
fn __reduce14<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Postfix = "postfix" => ActionFn(64);
let __sym0 = __pop_Variant4(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action64::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 11)
}
fn __reduce15<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Prefix = "prefix" => ActionFn(65);
let __sym0 = __pop_Variant4(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action65::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 12)
}
fn __reduce16<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Primary = "leaf" => ActionFn(63);
let __sym0 = __pop_Variant2(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action63::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(1, 13)
}
fn __reduce18<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Primary = "(", Term, ")" => ActionFn(57);
assert!(__symbols.len() >= 3);
let __sym2 = __pop_Variant5(__symbols);
let __sym1 = __pop_Variant12(__symbols);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym2.2.clone();
let __nt = super::__action57::<>(builder, __sym0, __sym1, __sym2);
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(3, 13)
}
fn __reduce20<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Primary = "[", "]" => ActionFn(59);
assert!(__symbols.len() >= 2);
let __sym1 = __pop_Variant5(__symbols);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym1.2.clone();
let __nt = super::__action59::<>(builder, __sym0, __sym1);
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(2, 13)
}
fn __reduce21<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Primary = "{", Term, "}" => ActionFn(70);
assert!(__symbols.len() >= 3);
let __sym2 = __pop_Variant5(__symbols);
let __sym1 = __pop_Variant12(__symbols);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym2.2.clone();
let __nt = super::__action70::<>(builder, __sym0, __sym1, __sym2);
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(3, 13)
}
fn __reduce22<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Primary = "{", "}" => ActionFn(71);
assert!(__symbols.len() >= 2);
let __sym1 = __pop_Variant5(__symbols);
let __sym0 = __pop_Variant5(__symbols);
let __start = __sym0.0.clone();
let __end = __sym1.2.clone();
let __nt = super::__action71::<>(builder, __sym0, __sym1);
__symbols.push((__start, __Symbol::Variant12(__nt), __end));
(2, 13)
}
fn __reduce23<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Run = Operand => ActionFn(5);
let __sym0 = __pop_Variant11(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action5::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 14)
}
fn __reduce24<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Run = Run, Infix, Operand => ActionFn(6);
assert!(__symbols.len() >= 3);
let __sym2 = __pop_Variant11(__symbols);
let __sym1 = __pop_Variant11(__symbols);
let __sym0 = __pop_Variant11(__symbols);
let __start = __sym0.0.clone();
let __end = __sym2.2.clone();
let __nt = super::__action6::<>(builder, __sym0, __sym1, __sym2);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(3, 14)
}
fn __reduce25<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Section = "section", Term => ActionFn(66);
assert!(__symbols.len() >= 2);
let __sym1 = __pop_Variant12(__symbols);
let __sym0 = __pop_Variant1(__symbols);
let __start = __sym0.0.clone();
let __end = __sym1.2.clone();
let __nt = super::__action66::<>(builder, __sym0, __sym1);
__symbols.push((__start, __Symbol::Variant13(__nt), __end));
(2, 15)
}
fn __reduce26<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Section* =  => ActionFn(33);
let __start = __lookahead_start.cloned().or_else(|| __symbols.last().map(|s| s.2.clone())).unwrap_or_default();
let __end = __start.clone();
let __nt = super::__action33::<>(builder, &__start, &__end);
__symbols.push((__start, __Symbol::Variant14(__nt), __end));
(0, 16)
}
fn __reduce27<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Section* = Section+ => ActionFn(34);
let __sym0 = __pop_Variant14(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action34::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant14(__nt), __end));
(1, 16)
}
fn __reduce28<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Section+ = Section => ActionFn(35);
let __sym0 = __pop_Variant13(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action35::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant14(__nt), __end));
(1, 17)
}
fn __reduce29<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Section+ = Section+, Section => ActionFn(36);
assert!(__symbols.len() >= 2);
let __sym1 = __pop_Variant13(__symbols);
let __sym0 = __pop_Variant14(__symbols);
let __start = __sym0.0.clone();
let __end = __sym1.2.clone();
let __nt = super::__action36::<>(builder, __sym0, __sym1);
__symbols.push((__start, __Symbol::Variant14(__nt), __end));
(2, 17)
}
fn __reduce30<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Sentence = Term, "." => ActionFn(1);
assert!(__symbols.len() >= 2);
let __sym1 = __pop_Variant5(__symbols);
let __sym0 = __pop_Variant12(__symbols);
let __start = __sym0.0.clone();
let __end = __sym1.2.clone();
let __nt = super::__action1::<>(builder, __sym0, __sym1);
__symbols.push((__start, __Symbol::Variant15(__nt), __end));
(2, 18)
}
fn __reduce31<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Sentence = "keyword", Term, "." => ActionFn(68);
assert!(__symbols.len() >= 3);
let __sym2 = __pop_Variant5(__symbols);
let __sym1 = __pop_Variant12(__symbols);
let __sym0 = __pop_Variant0(__symbols);
let __start = __sym0.0.clone();
let __end = __sym2.2.clone();
let __nt = super::__action68::<>(builder, __sym0, __sym1, __sym2);
__symbols.push((__start, __Symbol::Variant15(__nt), __end));
(3, 18)
}
fn __reduce32<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Sentence = "keyword", Term, Section+, "." => ActionFn(69);
assert!(__symbols.len() >= 4);
let __sym3 = __pop_Variant5(__symbols);
let __sym2 = __pop_Variant14(__symbols);
let __sym1 = __pop_Variant12(__symbols);
let __sym0 = __pop_Variant0(__symbols);
let __start = __sym0.0.clone();
let __end = __sym3.2.clone();
let __nt = super::__action69::<>(builder, __sym0, __sym1, __sym2, __sym3);
__symbols.push((__start, __Symbol::Variant15(__nt), __end));
(4, 18)
}
fn __reduce33<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Suffixed = Primary => ActionFn(9);
let __sym0 = __pop_Variant12(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action9::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(1, 19)
}
fn __reduce34<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Suffixed = Suffixed, Postfix => ActionFn(10);
assert!(__symbols.len() >= 2);
let __sym1 = __pop_Variant11(__symbols);
let __sym0 = __pop_Variant11(__symbols);
let __start = __sym0.0.clone();
let __end = __sym1.2.clone();
let __nt = super::__action10::<>(builder, __sym0, __sym1);
__symbols.push((__start, __Symbol::Variant11(__nt), __end));
(2, 19)
}
fn __reduce36<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Term? = Term => ActionFn(22);
let __sym0 = __pop_Variant12(__symbols);
let __start = __sym0.0.clone();
let __end = __sym0.2.clone();
let __nt = super::__action22::<>(builder, __sym0);
__symbols.push((__start, __Symbol::Variant16(__nt), __end));
(1, 21)
}
fn __reduce37<
    'b,
>(
builder: &'b mut Builder,
__lookahead_start: Option<&u32>,
__symbols: &mut alloc::vec::Vec<(u32,__Symbol<>,u32)>,
_: core::marker::PhantomData<(&'b ())>,
) -> (usize, usize)
{
// Term? =  => ActionFn(23);
let __start = __lookahead_start.cloned().or_else(|| __symbols.last().map(|s| s.2.clone())).unwrap_or_default();
let __end = __start.clone();
let __nt = super::__action23::<>(builder, &__start, &__end);
__symbols.push((__start, __Symbol::Variant16(__nt), __end));
(0, 21)
}
}
#[allow(unused_imports)]
pub(crate) use self::__parse__Sentence::SentenceParser;

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action0<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, Sentence, u32),
) -> Sentence
{
__0
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action1<
    'b,
>(
builder: &'b mut Builder,
(_, clause, _): (u32, Tree, u32),
(_, _, _): (u32, Token, u32),
) -> Sentence
{
Sentence::Clause(clause)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action2<
    'b,
>(
builder: &'b mut Builder,
(_, keyword, _): (u32, Keyword, u32),
(_, head, _): (u32, Tree, u32),
(_, sections, _): (u32, alloc::vec::Vec<(Section, Extent, Tree)>, u32),
(_, _, _): (u32, Token, u32),
) -> Sentence
{
Sentence::Declaration(keyword, head, sections)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action3<
    'b,
>(
builder: &'b mut Builder,
(_, word, _): (u32, (Section, Extent), u32),
(_, body, _): (u32, Tree, u32),
) -> (Section, Extent, Tree)
{
(word.0, word.1, body)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action4<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, usize, u32),
) -> Result<Tree,__lalrpop_util::ParseError<u32,Token,Misfit>>
{
Ok(builder.term(__0)?)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action5<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, usize, u32),
) -> usize
{
__0
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action6<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, usize, u32),
(_, _, _): (u32, usize, u32),
(_, _, _): (u32, usize, u32),
) -> usize
{
__0
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action7<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, usize, u32),
) -> usize
{
__0
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action8<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, usize, u32),
(_, _, _): (u32, usize, u32),
) -> usize
{
__0
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action9<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, Tree, u32),
) -> usize
{
builder.push(Piece::Operand(__0))
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action10<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, usize, u32),
(_, _, _): (u32, usize, u32),
) -> usize
{
__0
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action11<
    'b,
>(
builder: &'b mut Builder,
(_, it, _): (u32, (NamedOperator, Extent), u32),
) -> usize
{
builder.push(Piece::Operator(it.0, it.1))
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action12<
    'b,
>(
builder: &'b mut Builder,
(_, it, _): (u32, (NamedOperator, Extent), u32),
) -> usize
{
builder.push(Piece::Operator(it.0, it.1))
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action13<
    'b,
>(
builder: &'b mut Builder,
(_, it, _): (u32, (NamedOperator, Extent), u32),
) -> usize
{
builder.push(Piece::Operator(it.0, it.1))
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action14<
    'b,
>(
builder: &'b mut Builder,
(_, it, _): (u32, (Token, Extent), u32),
) -> usize
{
builder.push(Piece::Comma(it.1))
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action15<
    'b,
>(
builder: &'b mut Builder,
(_, it, _): (u32, (Token, Extent), u32),
) -> usize
{
builder.push(Piece::Bar(it.1))
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action16<
    'b,
>(
builder: &'b mut Builder,
(_, it, _): (u32, (Term, Extent), u32),
) -> Tree
{
builder.forest.leaf(it.0, it.1)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action17<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, name, _): (u32, Atom, u32),
(_, run, _): (u32, usize, u32),
(_, _, _): (u32, Token, u32),
(_, end, _): (u32, u32, u32),
) -> Result<Tree,__lalrpop_util::ParseError<u32,Token,Misfit>>
{
Ok(builder.compound(name, run, Extent { start, end })?)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action18<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, _, _): (u32, Token, u32),
(_, inner, _): (u32, Tree, u32),
(_, _, _): (u32, Token, u32),
(_, end, _): (u32, u32, u32),
) -> Tree
{
inner.bracketed(Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action19<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, _, _): (u32, Token, u32),
(_, run, _): (u32, usize, u32),
(_, _, _): (u32, Token, u32),
(_, end, _): (u32, u32, u32),
) -> Result<Tree,__lalrpop_util::ParseError<u32,Token,Misfit>>
{
Ok(builder.list(run, Extent { start, end })?)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action20<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, _, _): (u32, Token, u32),
(_, _, _): (u32, Token, u32),
(_, end, _): (u32, u32, u32),
) -> Tree
{
builder.forest.leaf(Term::Atom(Atom::nil()), Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action21<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, _, _): (u32, Token, u32),
(_, inner, _): (u32, Option<Tree>, u32),
(_, _, _): (u32, Token, u32),
(_, end, _): (u32, u32, u32),
) -> Tree
{
builder.forest.compound(Atom::from("{}"), inner, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action22<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, Tree, u32),
) -> Option<Tree>
{
Some(__0)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action23<
    'b,
>(
builder: &'b mut Builder,
__lookbehind: &u32,
__lookahead: &u32,
) -> Option<Tree>
{
None
}

#[allow(unused_variables)]
#[allow(clippy::needless_lifetimes)]
fn __action24<
    'b,
>(
builder: &'b mut Builder,
__lookbehind: &u32,
__lookahead: &u32,
) -> u32
{
*__lookbehind
}

#[allow(unused_variables)]
#[allow(clippy::needless_lifetimes)]
fn __action25<
    'b,
>(
builder: &'b mut Builder,
__lookbehind: &u32,
__lookahead: &u32,
) -> u32
{
*__lookahead
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action26<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, value, _): (u32, Term, u32),
(_, end, _): (u32, u32, u32),
) -> (Term, Extent)
{
(value, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action27<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, value, _): (u32, Token, u32),
(_, end, _): (u32, u32, u32),
) -> (Token, Extent)
{
(value, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action28<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, value, _): (u32, Token, u32),
(_, end, _): (u32, u32, u32),
) -> (Token, Extent)
{
(value, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action29<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, value, _): (u32, NamedOperator, u32),
(_, end, _): (u32, u32, u32),
) -> (NamedOperator, Extent)
{
(value, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action30<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, value, _): (u32, NamedOperator, u32),
(_, end, _): (u32, u32, u32),
) -> (NamedOperator, Extent)
{
(value, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action31<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, value, _): (u32, NamedOperator, u32),
(_, end, _): (u32, u32, u32),
) -> (NamedOperator, Extent)
{
(value, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action32<
    'b,
>(
builder: &'b mut Builder,
(_, start, _): (u32, u32, u32),
(_, value, _): (u32, Section, u32),
(_, end, _): (u32, u32, u32),
) -> (Section, Extent)
{
(value, Extent { start, end })
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action33<
    'b,
>(
builder: &'b mut Builder,
__lookbehind: &u32,
__lookahead: &u32,
) -> alloc::vec::Vec<(Section, Extent, Tree)>
{
alloc::vec![]
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action34<
    'b,
>(
builder: &'b mut Builder,
(_, v, _): (u32, alloc::vec::Vec<(Section, Extent, Tree)>, u32),
) -> alloc::vec::Vec<(Section, Extent, Tree)>
{
v
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action35<
    'b,
>(
builder: &'b mut Builder,
(_, __0, _): (u32, (Section, Extent, Tree), u32),
) -> alloc::vec::Vec<(Section, Extent, Tree)>
{
alloc::vec![__0]
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes, clippy::just_underscores_and_digits, clippy::extra_unused_type_parameters)]
fn __action36<
    'b,
>(
builder: &'b mut Builder,
(_, v, _): (u32, alloc::vec::Vec<(Section, Extent, Tree)>, u32),
(_, e, _): (u32, (Section, Extent, Tree), u32),
) -> alloc::vec::Vec<(Section, Extent, Tree)>
{
{ let mut v = v; v.push(e); v }
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action37<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, u32, u32),
) -> (Token, Extent)
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action28(
builder,
__temp0,
__0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action38<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
__1: (u32, u32, u32),
) -> (NamedOperator, Extent)
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action29(
builder,
__temp0,
__0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action39<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Term, u32),
__1: (u32, u32, u32),
) -> (Term, Extent)
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action26(
builder,
__temp0,
__0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action40<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
__1: (u32, u32, u32),
) -> (NamedOperator, Extent)
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action30(
builder,
__temp0,
__0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action41<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
__1: (u32, u32, u32),
) -> (NamedOperator, Extent)
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action31(
builder,
__temp0,
__0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action42<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Section, u32),
__1: (u32, u32, u32),
) -> (Section, Extent)
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action32(
builder,
__temp0,
__0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action43<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, u32, u32),
) -> (Token, Extent)
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action27(
builder,
__temp0,
__0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action44<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Atom, u32),
__1: (u32, usize, u32),
__2: (u32, Token, u32),
__3: (u32, u32, u32),
) -> Result<Tree,__lalrpop_util::ParseError<u32,Token,Misfit>>
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action17(
builder,
__temp0,
__0,
__1,
__2,
__3,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action45<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Tree, u32),
__2: (u32, Token, u32),
__3: (u32, u32, u32),
) -> Tree
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action18(
builder,
__temp0,
__0,
__1,
__2,
__3,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action46<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, usize, u32),
__2: (u32, Token, u32),
__3: (u32, u32, u32),
) -> Result<Tree,__lalrpop_util::ParseError<u32,Token,Misfit>>
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action19(
builder,
__temp0,
__0,
__1,
__2,
__3,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action47<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Token, u32),
__2: (u32, u32, u32),
) -> Tree
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action20(
builder,
__temp0,
__0,
__1,
__2,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action48<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Option<Tree>, u32),
__2: (u32, Token, u32),
__3: (u32, u32, u32),
) -> Tree
{
let __start0 = __0.0.clone();
let __end0 = __0.0.clone();
let __temp0 = __action25(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action21(
builder,
__temp0,
__0,
__1,
__2,
__3,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action49<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
) -> (Token, Extent)
{
let __start0 = __0.2.clone();
let __end0 = __0.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action37(
builder,
__0,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action50<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
) -> (NamedOperator, Extent)
{
let __start0 = __0.2.clone();
let __end0 = __0.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action38(
builder,
__0,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action51<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Term, u32),
) -> (Term, Extent)
{
let __start0 = __0.2.clone();
let __end0 = __0.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action39(
builder,
__0,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action52<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
) -> (NamedOperator, Extent)
{
let __start0 = __0.2.clone();
let __end0 = __0.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action40(
builder,
__0,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action53<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
) -> (NamedOperator, Extent)
{
let __start0 = __0.2.clone();
let __end0 = __0.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action41(
builder,
__0,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action54<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Section, u32),
) -> (Section, Extent)
{
let __start0 = __0.2.clone();
let __end0 = __0.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action42(
builder,
__0,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action55<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
) -> (Token, Extent)
{
let __start0 = __0.2.clone();
let __end0 = __0.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action43(
builder,
__0,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action56<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Atom, u32),
__1: (u32, usize, u32),
__2: (u32, Token, u32),
) -> Result<Tree,__lalrpop_util::ParseError<u32,Token,Misfit>>
{
let __start0 = __2.2.clone();
let __end0 = __2.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action44(
builder,
__0,
__1,
__2,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action57<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Tree, u32),
__2: (u32, Token, u32),
) -> Tree
{
let __start0 = __2.2.clone();
let __end0 = __2.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action45(
builder,
__0,
__1,
__2,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action58<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, usize, u32),
__2: (u32, Token, u32),
) -> Result<Tree,__lalrpop_util::ParseError<u32,Token,Misfit>>
{
let __start0 = __2.2.clone();
let __end0 = __2.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action46(
builder,
__0,
__1,
__2,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action59<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Token, u32),
) -> Tree
{
let __start0 = __1.2.clone();
let __end0 = __1.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action47(
builder,
__0,
__1,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action60<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Option<Tree>, u32),
__2: (u32, Token, u32),
) -> Tree
{
let __start0 = __2.2.clone();
let __end0 = __2.2.clone();
let __temp0 = __action24(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action48(
builder,
__0,
__1,
__2,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action61<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
) -> usize
{
let __start0 = __0.0.clone();
let __end0 = __0.2.clone();
let __temp0 = __action49(
builder,
__0,
);
let __temp0 = (__start0, __temp0, __end0);
__action14(
builder,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action62<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
) -> usize
{
let __start0 = __0.0.clone();
let __end0 = __0.2.clone();
let __temp0 = __action50(
builder,
__0,
);
let __temp0 = (__start0, __temp0, __end0);
__action13(
builder,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action63<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Term, u32),
) -> Tree
{
let __start0 = __0.0.clone();
let __end0 = __0.2.clone();
let __temp0 = __action51(
builder,
__0,
);
let __temp0 = (__start0, __temp0, __end0);
__action16(
builder,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action64<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
) -> usize
{
let __start0 = __0.0.clone();
let __end0 = __0.2.clone();
let __temp0 = __action52(
builder,
__0,
);
let __temp0 = (__start0, __temp0, __end0);
__action12(
builder,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action65<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, NamedOperator, u32),
) -> usize
{
let __start0 = __0.0.clone();
let __end0 = __0.2.clone();
let __temp0 = __action53(
builder,
__0,
);
let __temp0 = (__start0, __temp0, __end0);
__action11(
builder,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action66<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Section, u32),
__1: (u32, Tree, u32),
) -> (Section, Extent, Tree)
{
let __start0 = __0.0.clone();
let __end0 = __0.2.clone();
let __temp0 = __action54(
builder,
__0,
);
let __temp0 = (__start0, __temp0, __end0);
__action3(
builder,
__temp0,
__1,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action67<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
) -> usize
{
let __start0 = __0.0.clone();
let __end0 = __0.2.clone();
let __temp0 = __action55(
builder,
__0,
);
let __temp0 = (__start0, __temp0, __end0);
__action15(
builder,
__temp0,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action68<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Keyword, u32),
__1: (u32, Tree, u32),
__2: (u32, Token, u32),
) -> Sentence
{
let __start0 = __1.2.clone();
let __end0 = __2.0.clone();
let __temp0 = __action33(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action2(
builder,
__0,
__1,
__temp0,
__2,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action69<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Keyword, u32),
__1: (u32, Tree, u32),
__2: (u32, alloc::vec::Vec<(Section, Extent, Tree)>, u32),
__3: (u32, Token, u32),
) -> Sentence
{
let __start0 = __2.0.clone();
let __end0 = __2.2.clone();
let __temp0 = __action34(
builder,
__2,
);
let __temp0 = (__start0, __temp0, __end0);
__action2(
builder,
__0,
__1,
__temp0,
__3,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action70<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Tree, u32),
__2: (u32, Token, u32),
) -> Tree
{
let __start0 = __1.0.clone();
let __end0 = __1.2.clone();
let __temp0 = __action22(
builder,
__1,
);
let __temp0 = (__start0, __temp0, __end0);
__action60(
builder,
__0,
__temp0,
__2,
)
}

#[allow(unused_variables)]
#[allow(clippy::too_many_arguments, clippy::needless_lifetimes,
    clippy::just_underscores_and_digits, clippy::clone_on_copy, clippy::unit_arg)]
fn __action71<
    'b,
>(
builder: &'b mut Builder,
__0: (u32, Token, u32),
__1: (u32, Token, u32),
) -> Tree
{
let __start0 = __0.2.clone();
let __end0 = __1.0.clone();
let __temp0 = __action23(
builder,
&__start0,
&__end0,
);
let __temp0 = (__start0, __temp0, __end0);
__action60(
builder,
__0,
__temp0,
__1,
)
}

#[allow(clippy::type_complexity, dead_code)]
pub(crate) trait __ToTriple<'b, >
{
fn to_triple(self) -> Result<(u32,Token,u32), __lalrpop_util::ParseError<u32, Token, Misfit>>;
}

impl<'b, > __ToTriple<'b, > for (u32, Token, u32)
{
fn to_triple(self) -> Result<(u32,Token,u32), __lalrpop_util::ParseError<u32, Token, Misfit>> {
Ok(self)
}
}
impl<'b, > __ToTriple<'b, > for Result<(u32, Token, u32), Misfit>
{
fn to_triple(self) -> Result<(u32,Token,u32), __lalrpop_util::ParseError<u32, Token, Misfit>> {
self.map_err(|error| __lalrpop_util::ParseError::User { error })
}
}
