//! Which of the words in `{Count#loaf#loaves}` a number takes, by the rules of the Unicode CLDR.

use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use unic_langid::LanguageIdentifier;

use crate::term::Term;

/// In the order in which a template has their words.
const CATEGORIES: [PluralCategory; 6] = {
    use PluralCategory::*;
    [ZERO, ONE, TWO, FEW, MANY, OTHER]
};
/// In every language, the numbers below this show all the categories that a template needs.
const ENOUGH: u64 = 200;

pub(super) struct Plurals {
    rules: PluralRules,
    /// The categories that whole numbers have, each with the least such number.
    used: Vec<(PluralCategory, u64)>,
}

impl Plurals {
    /// The rules for a code such as `fr`, `pt_BR` or `sr@latin`.
    pub fn of(code: &str) -> Option<Plurals> {
        let whole: LanguageIdentifier = code.split(['@', '.']).next()?.parse().ok()?;
        let bare = LanguageIdentifier::from_parts(whole.language, None, None, &[]);
        let create = |language| PluralRules::create(language, PluralRuleType::CARDINAL).ok();
        let rules = create(whole).or_else(|| create(bare))?;
        let used = CATEGORIES.into_iter().filter_map(|category| {
            let is_it = |number: &u64| rules.select(*number).is_ok_and(|own| own == category);
            (0..ENOUGH).find(is_it).map(|least| (category, least))
        });
        Some(Plurals { used: used.collect(), rules })
    }

    /// For each word that a template needs, a number that takes it.
    pub fn examples(&self) -> Vec<u64> {
        self.used.iter().map(|(_, least)| *least).collect()
    }

    /// The position of the word for `count`. It is past the last for a fraction that has its own.
    pub fn position(&self, count: &Term) -> usize {
        let category = self.rules.select(count.to_string().trim_start_matches('-'));
        let is_it = |(own, _): &(PluralCategory, u64)| category.as_ref() == Ok(own);
        self.used.iter().position(is_it).unwrap_or(self.used.len())
    }
}
