//! The keys of every record in a save. These lists are the format, and each is in sorted order.

use super::extensions::Extension;
use super::fields::{Field, Fields, Writer};
use super::json::Json;
use super::refusal::Refusal;
use super::terms::Decoder;
use crate::agent::records::*;
use crate::program::Digests;
use crate::solver::{Belief, Knowledge, Told};

/// A struct is an object, whose keys are the names of its fields.
macro_rules! records {
    ($($type:ident: $($field:ident)*;)*) => {$(
        impl Field for $type {
            fn write(&self, out: &mut Writer) {
                debug_assert!([$(stringify!($field)),*].is_sorted());
                out.put("{");
                $(out.field(stringify!($field), &self.$field);)*
                out.put("}");
            }

            fn read(json: &Json, terms: &mut Decoder) -> Result<Self, Refusal> {
                let mut fields = Fields::of(json)?;
                let record = $type { $($field: fields.take(stringify!($field), terms)?),* };
                fields.finish().map(|()| record)
            }
        }
    )*};
}

/// A variant of an enum is `{"tag": {fields}}`, or `"tag"` if all its fields are left out.
macro_rules! kinds {
    ($type:ident $(or else $default:ident)?: $($tag:literal $kind:ident $($field:ident)*;)*) => {
        impl Field for $type {
            fn write(&self, out: &mut Writer) {
                match self {$(
                    $type::$kind { $($field),* } => {
                        debug_assert!(["" $(, stringify!($field))*].is_sorted());
                        let start = out.open_kind($tag);
                        $(out.field(stringify!($field), $field);)*
                        out.close_kind($tag, start);
                    }
                )*}
            }

            fn read(json: &Json, terms: &mut Decoder) -> Result<Self, Refusal> {
                let (tag, mut fields) = Fields::of_kind(json)?;
                let kind = match tag {
                    $($tag => $type::$kind { $($field: fields.take(stringify!($field), terms)?),* },)*
                    _ => return Err(Refusal::Unknown(tag.to_owned())),
                };
                fields.finish().map(|()| kind)
            }

            $(
                fn when_absent() -> Option<Self> {
                    Some($type::$default)
                }

                fn is_left_out(&self) -> bool {
                    matches!(self, $type::$default)
                }
            )?
        }
    };
}

records! {
    Digests: clauses declarations library npcs;
    Extension: added among_named file removed;
    ActionDigest: name text;
    Characters: actions cancelled cast declarations lapsed last_party last_ticket missed npcs plans players test;
    Plan: heading positions steps;
    Heading: among_named head kind later_named on when who;
    Position: argument member within;
    Declaration: among_alike among_named head needs;
    Role: npcs steps;
    Part: name values;
    Character: events is_new name pace queues resting role setbacks;
    Rest: goal until;
    Setback: goal reason tick;
    Queue: is_suspended name origin priority strand track;
    Strand: at branches doing frames is_caught line running scopes;
    Branch: exit is_dropped number strand;
    Scope: call plan results trail values;
    Binding: value variable;
    Frame: at inside trail values;
    Choice: action cost declaration values;
    Exclusion: action declaration values;
    Running: choice reason report resources result ticket turns_left;
    Line: is_away place resources;
    Lapsed: holder resources;
    Test: npc result;
    Knowledge: beliefs name;
    Belief: date fact is_in_sight told;
    Told: is_lie origin speaker tick;
}

kinds! { Origin or else Steps:
    "steps" Steps;
    "order" Order;
    "goal" Goal cooldown retry score tick trigger;
    "reaction" Reaction cooldown tick trigger;
    "party" Party leaders party;
}

kinds! { Inside:
    "while" While has_used_turn;
    "each" Each solutions variables;
    "either" Either;
    "until" Until has_fired;
    "within" Within deadline has_fired;
    "finally" Finally;
    "cleanup" Cleanup exit;
    "claim" Claim resource;
    "call" Call;
    "find_out" FindOut inquiries;
    "with" With breach members party;
    "group" Group;
}

kinds! { Exit:
    "success" Success;
    "failure" Failure reason;
    "error" Error reason;
    "abandon" Abandon found frame;
    "retake" Retake frame;
}

kinds! { Doing or else Nothing:
    "nothing" Nothing;
    "acting" Acting;
    "sleeping" Sleeping until;
    "waiting" Waiting;
    "seeking" Seeking actions earlier excluded repeats state;
    "pursuing" Pursuing avoided choices excluded lowest replans;
    "forking" Forking ending;
    "asking" Asking branch npc;
}

kinds! { Verdict or else Running:
    "running" Running;
    "passed" Passed;
    "failed" Failed reason;
}
