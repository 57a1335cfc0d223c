//! The operator table, which reading and writing share and `op/3` changes.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::Atom;

/// The priority of a whole clause.
pub(crate) const CLAUSE_PRIORITY: u16 = 1200;
/// The highest priority that an argument is written with, short of brackets.
pub(crate) const ARGUMENT_PRIORITY: u16 = 999;

/// These are read as operators, like `:=`, where the text would otherwise be an error. They are in
/// no table, so a script that uses them as plain names reads and writes as it would without them.
pub(crate) const CHANGES: [&str; 2] = ["+=", "-="];
pub(crate) const CHANGE: Operator = Operator { priority: 800, kind: OperatorKind::Xfx };

/// Where an operator stands (`f`), and which operands may have its own priority (`y`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OperatorKind {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

/// Where an operator stands. A name can have one definition for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operator {
    pub priority: u16,
    pub kind: OperatorKind,
}

/// The definitions of one name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles {
    pub prefix: Option<Operator>,
    pub infix: Option<Operator>,
    pub postfix: Option<Operator>,
}

/// A table of operators. The default is that of SWI-Prolog. A clone shares it until it changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Operators(Arc<FxHashMap<Atom, Roles>>);

const STANDARD: &[(u16, OperatorKind, &str)] = {
    use OperatorKind::*;
    &[
        (1200, Xfx, ":- --> =>"),
        (1200, Fx, ":- ?-"),
        (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent"),
        (1150, Fx, "multifile public table thread_initialization thread_local volatile"),
        (1105, Xfy, "|"),
        (1100, Xfy, ";"),
        (1050, Xfy, "-> *->"),
        (1000, Xfy, ","),
        (900, Fy, r"\+"),
        (800, Xfx, ":="),
        (700, Xfx, r"= \= == \== =@= \=@= @< @> @=< @>= =.. is as =:= =\= < > =< >= >:< :<"),
        (600, Xfy, ":"),
        (500, Yfx, r"+ - /\ \/"),
        (400, Yfx, "* / // mod rem div rdiv xor << >>"),
        (200, Xfx, "**"),
        (200, Xfy, "^"),
        (200, Fy, r"- + \"),
        (1, Fx, "$"),
    ]
};

impl Operators {
    pub fn standard() -> &'static Operators {
        static TABLE: LazyLock<Operators> = LazyLock::new(|| {
            let mut table = Operators(Arc::default());
            for &(priority, kind, names) in STANDARD {
                names.split(' ').for_each(|name| table.define(priority, kind, name));
            }
            table
        });
        &TABLE
    }

    /// The standard operators and [`CHANGES`], for messages.
    pub fn for_messages() -> &'static Operators {
        static TABLE: LazyLock<Operators> = LazyLock::new(|| Operators::standard().with_changes());
        &TABLE
    }

    /// These and [`CHANGES`].
    pub fn with_changes(&self) -> Operators {
        let mut table = self.clone();
        for name in CHANGES.into_iter().filter(|name| !self.roles(&(*name).into()).any()) {
            table.define(CHANGE.priority, CHANGE.kind, name);
        }
        table
    }

    /// Replaces the definition of `name` that has the same fixity. Priority 0 removes it.
    pub fn define(&mut self, priority: u16, kind: OperatorKind, name: impl Into<Atom>) {
        let (table, name) = (Arc::make_mut(&mut self.0), name.into());
        let roles = table.entry(name.clone()).or_default();
        *match kind.fixity() {
            Fixity::Prefix => &mut roles.prefix,
            Fixity::Infix => &mut roles.infix,
            Fixity::Postfix => &mut roles.postfix,
        } = (priority > 0).then_some(Operator { priority, kind });
        if !roles.any() {
            table.remove(&name);
        }
    }

    #[inline]
    pub fn roles(&self, name: &Atom) -> Roles {
        self.0.get(name).copied().unwrap_or_default()
    }

    /// Every definition as priority, kind and name, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (u16, OperatorKind, &Atom)> {
        let mut names: Vec<_> = self.0.iter().collect();
        names.sort_by_key(|(name, _)| *name);
        names.into_iter().flat_map(|(name, roles)| {
            let operators = [roles.prefix, roles.infix, roles.postfix].into_iter().flatten();
            operators.map(move |operator| (operator.priority, operator.kind, name))
        })
    }
}

impl Default for Operators {
    fn default() -> Self {
        Operators::standard().clone()
    }
}

impl Roles {
    /// Whether the name is an operator at all.
    pub fn any(self) -> bool {
        self != Roles::default()
    }
}

impl Operator {
    /// The highest priority of its left operand.
    pub fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, OperatorKind::Yfx | OperatorKind::Yf))
    }

    /// The highest priority of its right operand.
    pub fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, OperatorKind::Xfy | OperatorKind::Fy))
    }
}

impl OperatorKind {
    /// The kind that `op/3` calls `name`.
    pub fn named(name: &str) -> Option<OperatorKind> {
        use OperatorKind::*;
        [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf].into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fx => "fx",
            Self::Fy => "fy",
            Self::Xfx => "xfx",
            Self::Xfy => "xfy",
            Self::Yfx => "yfx",
            Self::Xf => "xf",
            Self::Yf => "yf",
        }
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Self::Fx | Self::Fy => Fixity::Prefix,
            Self::Xfx | Self::Xfy | Self::Yfx => Fixity::Infix,
            Self::Xf | Self::Yf => Fixity::Postfix,
        }
    }
}
