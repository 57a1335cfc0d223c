//! Follows each path in a crate, through re-exports, to the module that defines what it names.

use crate::modules::{Crate, Names};

/// No chain of re-exports is longer than this, unless it goes round through globs.
const LONGEST_CHAIN: usize = 8;

pub struct Import {
    pub from: Names,
    /// As it is written.
    pub path: String,
    /// The modules that pass the name on, and last the one that defines it.
    pub route: Vec<Names>,
}

impl Import {
    pub fn target(&self) -> &Names {
        self.route.last().unwrap()
    }

    pub fn describe(&self, all: &Crate) -> String {
        let [from, to] = [&self.from, self.target()].map(|name| all.modules[name].file.display());
        format!("{from} uses {} of {to}", self.path)
    }
}

/// All that the crate's modules name of one another.
pub fn imports(all: &Crate) -> Vec<Import> {
    let mut found = Vec::new();
    for (from, module) in &all.modules {
        for path in &module.paths {
            // A lone name that is also a child module's is a variable or a function.
            if matches!(&path[..], [name] if child(all, from, name).is_some()) {
                continue;
            }
            let route = follow(all, from, path, LONGEST_CHAIN);
            let route = route.filter(|route| route.last() != Some(from));
            found.extend(route.map(|route| Import {
                from: from.clone(),
                path: path.join("::"),
                route,
            }));
        }
    }
    found
}

fn child(all: &Crate, module: &[String], name: &str) -> Option<Names> {
    Some([module, &[name.to_owned()]].concat()).filter(|child| all.modules.contains_key(child))
}

/// The route of `path` as the module `at` reads it, or `None` if it names nothing in the crate.
fn follow(all: &Crate, at: &[String], path: &[String], chain: usize) -> Option<Vec<Names>> {
    let [name, rest @ ..] = path else { return Some(vec![at.to_vec()]) };
    let module = &all.modules[at];
    let next = match name.as_str() {
        "crate" => Some(Vec::new()),
        "super" => Some(at.split_last()?.1.to_vec()),
        "self" => Some(at.to_vec()),
        // A module may re-export a function that has the name of the child that defines it.
        _ if rest.is_empty() && module.used.contains_key(name) => None,
        _ => child(all, at, name),
    };
    if let Some(next) = next {
        return follow(all, &next, rest, chain);
    }
    if module.defined.contains(name) {
        return Some(vec![at.to_vec()]);
    }
    let chain = chain.checked_sub(1)?;
    let onward = match module.used.get(name) {
        Some(source) => follow(all, at, &[source, rest].concat(), chain),
        None => {
            // A glob cannot be the source of its own first name.
            let mut globs = module.globs.iter().filter(|glob| glob.first() != Some(name));
            globs.find_map(|glob| {
                let source = follow(all, at, glob, chain)?.pop().filter(|source| source != at)?;
                follow(all, &source, path, chain)
            })
        }
    };
    Some([vec![at.to_vec()], onward?].concat())
}
