use npc::tools::{TokenKind, tokens};

/// Each token but the spaces, as its kind and its text.
fn cut(text: &str) -> String {
    let kept = tokens(text).filter(|token| token.kind != TokenKind::Space);
    kept.map(|token| format!("{:?}<{}>", token.kind, &text[token.range]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn tokens_are_those_of_the_language() {
    assert_eq!(cut("É =.. 1.5e3."), "Variable<É> Symbol<=..> Number<1.5e3> FullStop<.>");
    assert_eq!(cut("0'. 16'ff 'it''s'"), "Number<0'.> Number<16'ff> Quoted<'it''s'>");
    assert_eq!(cut("é([]) % a."), "Name<é> Open<(> Open<[> Close<]> Close<)> Comment<% a.>");
}

#[test]
fn a_quote_ends_with_its_line_unless_a_backslash_continues_it() {
    assert_eq!(cut("'a.\nb'c'"), "Quoted<'a.> Name<b> Quoted<'c'>");
    assert_eq!(cut("'a\\\r\nb' c"), "Quoted<'a\\\r\nb'> Name<c>");
    assert_eq!(cut("'a\\\\\nb"), "Quoted<'a\\\\> Name<b>");
    assert_eq!(cut("/* a.\nb"), "Comment</* a.\nb>");
}

#[test]
fn spaces_of_any_kind_make_one_token() {
    assert_eq!(tokens("a \u{a0}\u{200b}\n b").count(), 3);
}

#[test]
fn the_tokens_of_any_text_cover_it_exactly() {
    let parts =
        ["'", "\"", "\\", "\n", "0", "a", ".", "/", "*", "%", "[", "]", "“", "é", "\u{a0}", "\0"];
    for number in 0..parts.len().pow(4) {
        let part = |place| parts[number / parts.len().pow(place) % parts.len()];
        let text: String = (0..4).map(part).collect();
        let pieces = tokens(&text).take(text.len() + 1).map(|token| &text[token.range]);
        let pieces: Vec<_> = pieces.collect();
        assert!(pieces.concat() == text && !pieces.contains(&""), "{text:?} gave {pieces:?}");
    }
}
