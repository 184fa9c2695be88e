//! Splits the text of a formula into tokens.

use super::error::FormulaError;
use super::functions;

/// The longest formula, in characters, as in Excel.
const MAX_LENGTH: usize = 8192;

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 17] = ["<>", "<=", ">=", "<", ">", "=", "&", "+", "-", "*", "/", "^", "%", "(", ")", "{", "}"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(f64),
    Text(String),
    /// In upper case.
    Name(String),
    Symbol(&'static str),
    Separator,
    End,
}

/// The tokens of `text`, each with its column from 1. The last is [`Token::End`].
pub(super) fn split(text: &str) -> Result<Vec<(usize, Token)>, FormulaError> {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() > MAX_LENGTH {
        return Err(FormulaError::at(MAX_LENGTH + 1, format!("longer than the limit of {MAX_LENGTH} characters")));
    }
    // Where spreadsheets write a decimal comma, semicolons separate the arguments.
    let separator = if has_semicolon_between_arguments(text) { ';' } else { ',' };
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(skipped) = letters[start..].iter().position(|letter| !letter.is_whitespace()) {
        start += skipped;
        let (token, length) = first(&letters[start..], separator, start + 1)?;
        tokens.push((start + 1, token));
        start += length;
    }
    tokens.push((letters.len() + 1, Token::End));
    Ok(tokens)
}

/// A semicolon inside braces does not count: it separates the rows of an array, as in `{1,2;3,4}`.
fn has_semicolon_between_arguments(text: &str) -> bool {
    let mut is_in_list = false;
    text.split('"').step_by(2).flat_map(str::chars).any(|letter| {
        is_in_list = letter == '{' || (is_in_list && letter != '}');
        letter == ';' && !is_in_list
    })
}

/// The token that `letters` start with, and its length.
fn first(letters: &[char], separator: char, column: usize) -> Result<(Token, usize), FormulaError> {
    match letters[0] {
        letter if letter == separator || letter == ';' => Ok((Token::Separator, 1)),
        '"' => quoted(letters).ok_or_else(|| FormulaError::at(column, "this quote is never closed")),
        '0'..='9' | '.' => number(letters, separator, column),
        letter if letter.is_alphabetic() || letter == '_' => name(letters, column),
        letter => SYMBOLS
            .into_iter()
            .find(|symbol| symbol.chars().eq(letters.iter().copied().take(symbol.len())))
            .map(|symbol| (Token::Symbol(symbol), symbol.len()))
            .ok_or_else(|| FormulaError::at(column, format!("{letter:?} has no meaning here"))),
    }
}

/// An unknown function is refused here, before anything in its arguments, such as `A1:A9`, can be.
fn name(letters: &[char], column: usize) -> Result<(Token, usize), FormulaError> {
    let length = letters.iter().take_while(|&&letter| letter.is_alphanumeric() || "_.".contains(letter)).count();
    let name = String::from_iter(&letters[..length]).to_ascii_uppercase();
    // Older versions of Excel show newer functions with this prefix.
    let name = name.trim_start_matches("_XLFN.");
    if letters[length..].iter().find(|letter| !letter.is_whitespace()) == Some(&'(') {
        functions::called(name, column)?;
    }
    Ok((Token::Name(name.into()), length))
}

fn number(letters: &[char], separator: char, column: usize) -> Result<(Token, usize), FormulaError> {
    let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.' || (letter == ',' && separator != ',');
    let digits_from = |start: usize| start + letters[start..].iter().take_while(|&&letter| is_digit(letter)).count();
    let mantissa = digits_from(0);
    let length = match letters[mantissa..] {
        ['e' | 'E', '+' | '-', '0'..='9', ..] => digits_from(mantissa + 2),
        ['e' | 'E', '0'..='9', ..] => digits_from(mantissa + 1),
        _ => mantissa,
    };
    let text = String::from_iter(&letters[..length]);
    match text.replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok((Token::Number(number), length)),
        Ok(_) => Err(FormulaError::at(column, format!("{text} is too large"))),
        Err(_) => Err(FormulaError::at(column, format!("{text} is not a number"))),
    }
}

fn quoted(letters: &[char]) -> Option<(Token, usize)> {
    let (mut text, mut rest) = (String::new(), &letters[1..]);
    loop {
        rest = match rest {
            [] => return None,
            ['"', letter @ '"', rest @ ..] | [letter @ ('\0'..'"' | '#'..), rest @ ..] => {
                text.push(*letter);
                rest
            }
            ['"', rest @ ..] => return Some((Token::Text(text), letters.len() - rest.len())),
        };
    }
}
