//! URIs as editors write them. Many leave brackets, spaces or accents as they are, which the
//! standard forbids and `lsp_types::Uri` refuses.

use std::collections::BTreeMap;

use serde_json::Value;

use super::places::escaped;

/// The editor's own spelling of each URI that had to be escaped. Answers use it, because an editor
/// may compare URIs as text.
#[derive(Default)]
pub struct Spellings(BTreeMap<String, String>);

impl Spellings {
    /// Makes the URI of the document that a message is about a valid one.
    pub fn take_in(&mut self, params: &mut Value) {
        let Some(Value::String(uri)) = params.pointer_mut("/textDocument/uri") else { return };
        let valid = escaped(uri, b"/:@!$&'()*+,;=%?#");
        if valid != *uri {
            self.0.insert(valid.clone(), std::mem::replace(uri, valid));
        }
    }

    /// Spells every URI in an answer as the editor did.
    pub fn give_back(&self, value: &mut Value) {
        match value {
            _ if self.0.is_empty() => {}
            Value::Array(items) => items.iter_mut().for_each(|item| self.give_back(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.give_back(field));
                if let Some(Value::String(uri)) = fields.get_mut("uri") {
                    self.0.get(uri).inspect(|own| uri.clone_from(own));
                }
            }
            _ => {}
        }
    }
}
