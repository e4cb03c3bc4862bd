//! Makes `{:#?}` text compact: what fits on a line goes on one, and short list items share lines.

/// The number of columns that a value may fill on one line.
pub(super) const WIDTH: usize = 88;
/// List items of up to this many bytes are put several to a line.
pub(super) const SHORT_ITEM: usize = 24;

/// Lays out the `{:#?}` `text` of a value in as few lines as fit [`WIDTH`].
pub(super) fn refill(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    // The index in `lines` of each line whose bracket is still open.
    let mut open: Vec<usize> = Vec::new();
    for line in text.lines() {
        let closes = line.trim_start().starts_with([')', ']', '}']);
        match open.pop_if(|start| closes && indent(&lines[*start]) == indent(line)) {
            Some(start) => {
                let inside = lines.split_off(start + 1);
                close(&mut lines, inside, line);
            }
            None => lines.push(line.to_owned()),
        }
        if line.ends_with(['(', '[', '{']) {
            open.push(lines.len() - 1);
        }
    }
    lines.join("\n")
}

/// Appends the lines `inside` a pair of brackets, and the `closing` line, to the opening line at
/// the end of `lines`. They are joined onto one line if they fit.
fn close(lines: &mut Vec<String>, inside: Vec<String>, closing: &str) {
    let opening = lines.pop().unwrap_or_default();
    let items: Vec<_> = inside.iter().map(|item| item.trim_start()).collect();
    let is_flat = inside.iter().all(|item| indent(item) == indent(&inside[0]));
    let pad =
        if opening.ends_with(" {") && !opening.trim_start().starts_with('{') { " " } else { "" };
    let joined = items.join(" ");
    let joined =
        format!("{opening}{pad}{}{pad}{}", joined.trim_end_matches(','), closing.trim_start());
    if is_flat && joined.chars().count() <= WIDTH {
        return lines.push(joined);
    }
    let shares_lines =
        is_flat && pad.is_empty() && items.iter().all(|item| item.len() <= SHORT_ITEM);
    lines.push(opening);
    for (nth, item) in inside.iter().enumerate() {
        match lines.last_mut() {
            Some(last) if shares_lines && nth > 0 && last.len() + items[nth].len() < WIDTH => {
                *last += " ";
                *last += items[nth];
            }
            _ => lines.push(item.clone()),
        }
    }
    lines.push(closing.to_owned());
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
