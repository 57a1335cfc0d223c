//! The web page that shows a recording, as one file.

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const MODULES: [&str; 2] = [include_str!("chart.js"), include_str!("page.js")];

/// The page over a finished recording, given as JSON, or else over the world of whoever serves it.
pub(super) fn html(recording: Option<&str>) -> String {
    // All of a script's text is in this JSON, and without `<` it cannot leave its element.
    let data = recording.unwrap_or("null").replace('<', "\\u003c");
    // Joined into one module, they have nothing left to import.
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = PAGE.replacen("/*style*/", STYLE, 1).replacen("/*script*/", &script, 1);
    page.replacen("\"data\":0", &format!("\"data\":{data}"), 1)
}
