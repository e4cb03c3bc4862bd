//! Bugs in the handling of small languages, given as text or as syntax trees.

/// An HTTP request gives the length of its body in at most one way.
pub fn request_header(request: String) -> bool {
    let mut lines = request.split('\n');
    if !lines.next().is_some_and(|line| line.starts_with("POST /")) {
        return true;
    }
    let mut has_length = false;
    let mut is_chunked = false;
    for (name, value) in lines.map_while(|line| line.split_once(':')) {
        match name.to_ascii_lowercase().as_str() {
            "content-length" => has_length = value.trim().parse::<u32>().is_ok(),
            "transfer-encoding" => is_chunked = value.trim() == "chunked",
            _ => {}
        }
    }
    // Bug: a request with both a length and chunked encoding is not refused.
    !(has_length && is_chunked)
}

/// No setting makes the reader panic.
pub fn setting_range(line: String) -> bool {
    fn read(line: &str) -> Option<u32> {
        let (key, value) = line.split_once('=')?;
        let (number, unit) = value.split_at(value.find(|symbol: char| !symbol.is_ascii_digit())?);
        match (key.trim(), number.parse::<u32>().ok()?, unit) {
            // Bug: this timeout is treated as "never", for which no default is set.
            ("timeout", 86_399, "ms") => panic!("no default"),
            ("timeout", millis, "ms") => Some(millis),
            ("retries", count, "x") => Some(count),
            _ => None,
        }
    }
    read(&line).is_none_or(|value| value.to_string().len() < line.len())
}

/// Brackets that match are accepted.
pub fn nested_brackets(text: String) -> bool {
    let mut open = Vec::new();
    let mut deepest = 0;
    for symbol in text.chars() {
        match symbol {
            '(' => open.push(')'),
            '[' => open.push(']'),
            '{' => open.push('}'),
            ')' | ']' | '}' if open.pop() == Some(symbol) => {}
            _ => return true,
        }
        deepest = deepest.max(open.len());
    }
    // Bug: the checker's stack has room for only ten open brackets.
    !open.is_empty() || deepest <= 10
}

#[derive(Debug, proptest_core::Arbitrary)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Expression {
    Number(i32),
    Variable(u8),
    Negate(Box<Expression>),
    Add(Box<Expression>, Box<Expression>),
    Multiply(Box<Expression>, Box<Expression>),
    Shift(Box<Expression>, Box<Expression>),
}

/// A peephole rule keeps the value of an expression.
pub fn folded_expression(expression: Expression) -> bool {
    use Expression::*;
    let Add(left, right) = expression else { return true };
    let (Multiply(x, factor), Negate(negated)) = (*left, *right) else { return true };
    let Shift(y, places) = *negated else { return true };
    match (*x, *factor, *y, *places) {
        // Bug: `x * (2^n + 1) - (x << n)` is folded to 0.
        (Variable(x), Number(factor), Variable(y), Number(places @ 9..30)) if x == y => {
            factor != (1 << places) + 1
        }
        _ => true,
    }
}
