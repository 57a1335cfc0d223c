//! The web page that shows a recording, as one file.

const PAGE: &str = include_str!("page.html");
const STYLE: &str =
    concat!(include_str!("colours.css"), include_str!("viewer.css"), include_str!("panels.css"));

/// Each comes after those that it imports. They are joined into one module, so each `import` must be
/// on one line and rename nothing, and no two may have the same name at their top level.
const MODULES: &[&str] = &[
    include_str!("lists.js"),
    include_str!("terms.js"),
    include_str!("dom.js"),
    include_str!("history.js"),
    include_str!("recording.js"),
    include_str!("connection.js"),
    include_str!("view.js"),
    include_str!("address.js"),
    include_str!("pen.js"),
    include_str!("chart.js"),
    include_str!("paint.js"),
    include_str!("timeline.js"),
    include_str!("header.js"),
    include_str!("rows.js"),
    include_str!("story.js"),
    include_str!("reasons.js"),
    include_str!("details.js"),
    include_str!("past.js"),
    include_str!("character.js"),
    include_str!("graph.js"),
    include_str!("facts.js"),
    include_str!("layout.js"),
    include_str!("rooms.js"),
    include_str!("grid.js"),
    include_str!("map.js"),
    include_str!("live.js"),
    include_str!("side.js"),
    include_str!("viewer.js"),
    include_str!("page.js"),
];

/// The page over a finished recording, given as JSON, or else over the world of whoever serves it.
pub(super) fn html(recording: Option<&str>) -> String {
    // All of a script's text is in this JSON, and without `<` it cannot leave its element.
    let data = recording.unwrap_or("null").replace('<', "\\u003c");
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = PAGE.replacen("/*style*/", STYLE, 1).replacen("/*script*/", &script, 1);
    page.replacen("\"data\":0", &format!("\"data\":{data}"), 1)
}
