//! Shows where two long values differ, working from their `Debug` text alone. The values are the
//! sides of a failed `assert_eq!` or law, or the old and new values of a stale saved case.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::layout::Layout;
use super::outline::{Item, Outline, characters};
use super::pretty::WIDTH;

/// Two values are compared only if one has more characters than this. A reader needs no help with
/// shorter ones.
const MAX_SHORT: usize = 60;
/// At most this many differences are listed.
const MAX_LISTED: usize = 5;
/// The number of equal characters that are shown on each side of a difference between two strings.
const CONTEXT: usize = 12;
/// What is shown for a part that one side lacks.
const NOTHING: &str = "(nothing)";

/// One place at which two values differ.
struct Difference {
    path: String,
    /// The index of the first character that differs, if the values at `path` are long strings.
    character: Option<usize>,
    sides: [String; 2],
}

/// Returns a failure's `message` with its two sides folded, and a list of their differences to follow it. The list is empty
/// unless the message is that of an `assert_eq!` or a law, with long sides.
pub(super) fn of_message(message: &str, shows_bytes: bool) -> (String, String) {
    let Some([left, right]) = assertion_sides(message).or_else(|| law_sides(message)) else {
        return (message.to_owned(), String::new());
    };
    let layout = Layout { free_parts: &[], shows_bytes, max_chars: usize::MAX };
    let shown = |side: &Side<'_>| match &message[side.value.clone()] {
        short if short.chars().count() <= WIDTH => short.to_owned(),
        long => layout.line(&Outline::of(long)),
    };
    let between = &message[left.value.end..right.value.start];
    let folded = [
        &message[..left.value.start],
        &shown(&left),
        between,
        &shown(&right),
        &message[right.value.end..],
    ]
    .concat();
    let differences =
        listed([left.name, right.name], [&message[left.value], &message[right.value]], &layout);
    (folded, if differences.is_empty() { differences } else { format!("\n{differences}") })
}

/// Lists the differences between the `old` and the `new` comment of a saved case. Each line of the
/// list begins with a line break.
pub(crate) fn of_comments(old: &str, new: &str) -> String {
    let layout = Layout { free_parts: &[], shows_bytes: false, max_chars: usize::MAX };
    listed(["was", "now"], [&format!("({old})"), &format!("({new})")], &layout)
}

/// One side of a comparison in a message.
struct Side<'a> {
    name: &'a str,
    /// Where the message has the side's `Debug` text.
    value: Range<usize>,
}

/// Finds the sides in the message of an `assert_eq!`, or of proptest's `prop_assert_eq!`, which puts them in backticks.
fn assertion_sides(message: &str) -> Option<[Side<'_>; 2]> {
    const LEFT: &str = "\n  left: ";
    const RIGHT: &str = "\n right: ";
    let between = message.rfind(RIGHT).filter(|_| message.contains("left == right"))?;
    let left = message[..between].rfind(LEFT)? + LEFT.len()..between;
    let right = between + RIGHT.len()..message.len();
    let side = |name, value: Range<usize>| {
        let quoted = message[value.clone()].strip_prefix('`').and_then(|rest| rest.rfind('`'));
        Side {
            name,
            value: quoted.map_or(value.clone(), |len| value.start + 1..value.start + 1 + len),
        }
    };
    Some([side("left", left), side("right", right)])
}

/// Finds the sides in the message of a law that claims `a == b`. They are its last lines that begin with those names.
fn law_sides(message: &str) -> Option<[Side<'_>; 2]> {
    let claim =
        message.lines().next()?.strip_prefix("the law `")?.split_once(" does not hold: ")?.1;
    let (before, last) = message.rsplit_once('\n')?;
    let (_, second_last) = before.rsplit_once('\n')?;
    let [left, right] = [(second_last, before.len()), (last, message.len())].map(|(line, end)| {
        line.split_once(": ")
            .map(|(name, value)| Side { name: name.trim_start(), value: end - value.len()..end })
    });
    Some([left?, right?])
        .filter(|[left, right]| claim == format!("{} == {}", left.name, right.name))
}

/// Lists the differences between two `texts`, which have these `names`. The list is empty if both texts are short.
fn listed(names: [&str; 2], texts: [&str; 2], layout: &Layout<'_>) -> String {
    if texts.iter().all(|text| text.chars().count() <= MAX_SHORT) {
        return String::new();
    }
    let mut comparison = Comparison { layout, differences: Vec::new() };
    comparison.compare("", &Outline::of(texts[0]), &Outline::of(texts[1]));
    if comparison.differences.is_empty() && texts[0] != texts[1] {
        return "\nBoth print alike but for the order within a set or a map. They differ in that order, in a NaN, or in \
                something that `Debug` does not show.".to_owned();
    } else if comparison.differences.is_empty() {
        return "\nBoth print alike, so they differ in a NaN or in something that `Debug` does not show.".to_owned();
    }
    let width = names[0].len().max(names[1].len());
    let mut list = String::new();
    for Difference { path, character, sides } in comparison.differences.iter().take(MAX_LISTED) {
        list += &match (path.trim_start_matches('.'), character) {
            ("", None) => "\nThey differ:".to_owned(),
            ("", Some(index)) => format!("\nThey differ at character {index}:"),
            (path, None) => format!("\nThey differ at `{path}`:"),
            (path, Some(index)) => format!("\nThey differ at `{path}`, character {index}:"),
        };
        list.extend(
            names
                .iter()
                .zip(sides)
                .map(|(name, side)| format!("\n    {name:>width$}: {}", cut(side))),
        );
    }
    match comparison.differences.len().saturating_sub(MAX_LISTED) {
        0 => list,
        rest => format!("{list}\n... and at {rest} more"),
    }
}

/// Cuts `text` off if it would fill more than a line.
fn cut(text: &str) -> String {
    text.char_indices()
        .nth(WIDTH)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{} ...", &text[..end]))
}

struct Comparison<'a> {
    layout: &'a Layout<'a>,
    differences: Vec<Difference>,
}

impl Comparison<'_> {
    fn add(&mut self, path: String, sides: [String; 2]) {
        self.differences.push(Difference { path, character: None, sides });
    }

    /// Adds the differences between `left` and `right`, which lie at `path`.
    fn compare(&mut self, path: &str, left: &Outline<'_>, right: &Outline<'_>) {
        if left.is_same(right) {
            return;
        }
        let is_labelled =
            |outline: &Outline<'_>| outline.items.iter().all(|item| !item.label.is_empty());
        let is_same_struct = !left.items.is_empty()
            && left.opening == right.opening
            && is_labelled(left)
            && is_labelled(right);
        if left.is_list() && right.is_list() {
            self.compare_lists(path, left, right);
        } else if left.is_unordered() && right.is_unordered()
            || is_same_struct && !left.has_shape_of(right)
        {
            self.compare_by_key(path, left, right);
        } else if left.has_shape_of(right) {
            for (index, (item, other)) in left.items.iter().zip(&right.items).enumerate() {
                self.compare(
                    &format!("{path}{}", item.selector(index, left)),
                    &item.value,
                    &other.value,
                );
            }
        } else if left.items.is_empty()
            && right.items.is_empty()
            && left.text.len().max(right.text.len()) > 3 * CONTEXT
        {
            self.compare_characters(path, left.text, right.text);
        } else {
            self.add(path.to_owned(), [left, right].map(|side| self.layout.line(side)));
        }
    }

    /// Compares two lists item by item if they are equally long. Otherwise shows what lies between their common ends.
    fn compare_lists(&mut self, path: &str, left: &Outline<'_>, right: &Outline<'_>) {
        let [own, others] =
            middles(&left.items, &right.items, |item, other| item.value.is_same(&other.value));
        if own.len() == others.len() {
            return own.for_each(|index| {
                self.compare(
                    &format!("{path}[{index}]"),
                    &left.items[index].value,
                    &right.items[index].value,
                )
            });
        }
        let path = format!("{path}[{}]", own.start);
        let sides = [(left, own), (right, others)].map(|(list, middle)| {
            let items = Vec::from_iter(list.items[middle].iter().map(|item| item.text)).join(", ");
            let line = if items.is_empty() {
                NOTHING.to_owned()
            } else {
                self.layout.line(&Outline::of(&format!("[{items}]")))
            };
            format!(
                "{:.60}{}, in a list of {}",
                line,
                if line.chars().count() > 60 { " ..." } else { "" },
                list.items.len()
            )
        });
        self.add(path, sides);
    }

    /// Compares two sets, two maps, or two structs with different fields.
    fn compare_by_key(&mut self, path: &str, left: &Outline<'_>, right: &Outline<'_>) {
        let key = |item: &Item<'_>| {
            if item.label.is_empty() { item.value.sorted() } else { item.label.to_owned() }
        };
        let path_of = |item: &Item<'_>, whole| {
            if item.label.is_empty() {
                path.to_owned()
            } else {
                format!("{path}{}", item.selector(0, whole))
            }
        };
        let others = HashMap::<_, _>::from_iter(right.items.iter().map(|item| (key(item), item)));
        for item in &left.items {
            match others.get(&key(item)) {
                Some(other) => self.compare(&path_of(item, left), &item.value, &other.value),
                None => self
                    .add(path_of(item, left), [self.layout.line(&item.value), NOTHING.to_owned()]),
            }
        }
        let own = HashSet::<_>::from_iter(left.items.iter().map(key));
        for item in right.items.iter().filter(|item| !own.contains(&key(item))) {
            self.add(path_of(item, right), [NOTHING.to_owned(), self.layout.line(&item.value)]);
        }
    }

    /// Shows the characters in which two long strings differ, and a few around them.
    fn compare_characters(&mut self, path: &str, left: &str, right: &str) {
        let [left, right] = [left, right].map(|text| Vec::from_iter(characters(text)));
        let [own, others] = middles(&left, &right, |character, other| character == other);
        let position = own.start.saturating_sub(usize::from(left.first() == Some(&"\"")));
        let sides = [(&left, own), (&right, others)].map(|(all, middle)| {
            let start = middle.start.saturating_sub(CONTEXT);
            let end = (middle.end + CONTEXT).min(middle.start + 4 * CONTEXT).min(all.len());
            let dots = |is_cut| if is_cut { "..." } else { "" };
            format!("{}{}{}", dots(start > 0), all[start..end].concat(), dots(end < all.len()))
        });
        self.differences.push(Difference {
            path: path.to_owned(),
            character: Some(position),
            sides,
        });
    }
}

/// The ranges of `left` and of `right` that remain once their common start and their common end are taken off.
fn middles<T>(left: &[T], right: &[T], is_same: impl Fn(&T, &T) -> bool) -> [Range<usize>; 2] {
    let start = left.iter().zip(right).take_while(|(own, other)| is_same(own, other)).count();
    let from_end = left[start..].iter().rev().zip(right[start..].iter().rev());
    let end = from_end.take_while(|(own, other)| is_same(own, other)).count();
    [start..left.len() - end, start..right.len() - end]
}
