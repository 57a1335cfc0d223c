//! Reads a crate's modules: what each defines, and the paths that it writes. Unit tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprLit, Item, ItemMod, ItemUse, Lit, Macro, UseTree};

/// The parts of a path such as `super::run::Strand`.
pub type Names = Vec<String>;

pub struct Crate {
    /// By their paths from the crate's root.
    pub modules: BTreeMap<Names, Module>,
}

#[derive(Default)]
pub struct Module {
    /// From the root of the package.
    pub file: PathBuf,
    /// It has nothing but `mod` and `use`.
    pub only_declares: bool,
    pub defined: BTreeSet<String>,
    /// The names that `use` brings in, each with its path.
    pub used: BTreeMap<String, Names>,
    /// The paths before each `::*`.
    pub globs: Vec<Names>,
    /// Every path in it, those of `use` included.
    pub paths: BTreeSet<Names>,
    pub includes_code: bool,
    pub hides_items: bool,
}

impl Crate {
    /// Reads the crate that starts at the file `start` of `package`.
    pub fn read(package: &Path, start: &str) -> Crate {
        let mut all = Crate { modules: BTreeMap::new() };
        let start = Path::new(start);
        all.add(package, Vec::new(), start, start.parent().unwrap(), &parse(package, start));
        all
    }

    /// Adds a module and its children, whose files are in `folder`.
    fn add(&mut self, package: &Path, name: Names, file: &Path, folder: &Path, items: &[Item]) {
        let mut module = Module { file: file.into(), only_declares: true, ..Module::default() };
        for item in items {
            let Item::Mod(child) = item else {
                module.only_declares &= matches!(item, Item::Use(_));
                module.defined.extend(defined_name(item));
                module.visit_item(item);
                continue;
            };
            if child.attrs.iter().any(|attribute| says(attribute, "cfg", "test")) {
                continue;
            }
            child.attrs.iter().for_each(|attribute| module.visit_attribute(attribute));
            let own = child.ident.to_string();
            let (name, folder) =
                ([&name[..], std::slice::from_ref(&own)].concat(), folder.join(own));
            if let Some((_, items)) = &child.content {
                self.add(package, name, file, &folder, items);
                continue;
            }
            let usual = [folder.with_extension("rs"), folder.join("mod.rs")];
            let usual = usual.into_iter().find(|file| package.join(file).exists());
            let (file, folder) = match written_path(child, file) {
                Some(file) => (file.clone(), file.parent().unwrap().to_owned()),
                None => (usual.unwrap_or_else(|| panic!("{folder:?} has no file")), folder),
            };
            self.add(package, name, &file, &folder, &parse(package, &file));
        }
        self.modules.insert(name, module);
    }
}

fn parse(package: &Path, file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(package.join(file));
    let text = text.unwrap_or_else(|error| panic!("cannot read {file:?}: {error}"));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("cannot parse {file:?}: {error}")).items
}

/// Whether `attribute` is `#[name(word)]`.
fn says(attribute: &Attribute, name: &str, word: &str) -> bool {
    let list = attribute.meta.require_list();
    list.is_ok_and(|list| list.path.is_ident(name) && list.tokens.to_string() == word)
}

/// The file that `#[path]` names for a module declared in `parent`, with no `..` left in it.
fn written_path(module: &ItemMod, parent: &Path) -> Option<PathBuf> {
    let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
    let value = &attribute.meta.require_name_value().ok()?.value;
    let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = value else { return None };
    let mut file = parent.parent()?.to_owned();
    for part in Path::new(&text.value()).components() {
        match part {
            Component::ParentDir => _ = file.pop(),
            _ => file.push(part),
        }
    }
    Some(file)
}

fn defined_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

impl Module {
    fn add_use(&mut self, mut path: Names, tree: &UseTree) {
        let (own, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree));
            }
            UseTree::Glob(_) => {
                self.paths.insert(path.clone());
                return self.globs.push(path);
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(name) => (&name.ident, Some(name.rename.to_string())),
        };
        path.extend((own != "self").then(|| own.to_string()));
        self.used.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path.clone());
        self.paths.insert(path);
    }

    /// The arguments of a macro are not parsed, so their paths are found as names joined by `::`.
    fn add_paths_in(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Names::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(sign) if sign.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => {
                    self.paths.insert(std::mem::replace(&mut path, vec![name.to_string()]));
                }
                TokenTree::Group(group) => self.add_paths_in(group.stream()),
                _ => _ = self.paths.insert(std::mem::take(&mut path)),
            }
            colons = 0;
        }
        self.paths.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        item.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        self.add_use(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.insert(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.includes_code |= call.path.is_ident("include");
        self.visit_path(&call.path);
        self.add_paths_in(call.tokens.clone());
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        self.hides_items |= says(attribute, "doc", "hidden");
    }

    /// The path in `pub(super)` or `pub(in crate::agent)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
