//! Tokens to an expression, with a spreadsheet's precedence.

use super::error::FormulaError;
use super::functions::{self, Function};
use super::lexer::Token;
use super::value::{CellValue, Operator};

/// How deep brackets and calls may nest, as in Excel.
const MAX_DEPTH: usize = 64;

/// The operators, from the loosest to the tightest. Each level goes from left to right, `^` too.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[
        ("=", Operator::Equal),
        ("<>", Operator::Unequal),
        ("<", Operator::Less),
        (">", Operator::Greater),
        ("<=", Operator::AtMost),
        (">=", Operator::AtLeast),
    ],
    &[("&", Operator::Join)],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide)],
    &[("^", Operator::Power)],
];

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Constant(CellValue),
    H,
    V,
    Radius,
    /// A list, not a tree, so that a long sum needs no deep stack.
    Chain(Box<Self>, Vec<(Operator, Self)>),
    Call(&'static Function, Vec<Self>),
}

impl Expression {
    fn number(number: f64) -> Self {
        Self::Constant(CellValue::Number(number))
    }

    fn followed_by(self, rest: Vec<(Operator, Self)>) -> Self {
        if rest.is_empty() { self } else { Self::Chain(Box::new(self), rest) }
    }
}

/// Parses a whole formula, which may start with `value=` or `=`.
pub(super) fn parse(tokens: Vec<(usize, Token)>) -> Result<Expression, FormulaError> {
    let next = match &tokens[..] {
        [(_, Token::Name(name)), (_, Token::Symbol("=")), ..] if name == "VALUE" => 2,
        [(_, Token::Symbol("=")), ..] => 1,
        _ => 0,
    };
    let mut parser = Parser { tokens, next, depth: 0 };
    let expression = parser.level(0)?;
    parser.expect(&Token::End, "an operator")?;
    Ok(expression)
}

struct Parser {
    tokens: Vec<(usize, Token)>,
    next: usize,
    depth: usize,
}

impl Parser {
    fn take(&mut self, token: &Token) -> bool {
        let is_next = self.tokens[self.next].1 == *token;
        self.next += usize::from(is_next);
        is_next
    }

    fn take_symbol(&mut self, symbol: &'static str) -> bool {
        self.take(&Token::Symbol(symbol))
    }

    fn expect(&mut self, token: &Token, wanted: &str) -> Result<(), FormulaError> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    fn unexpected(&self, wanted: &str) -> FormulaError {
        let (column, token) = &self.tokens[self.next];
        let found = match token {
            Token::Number(number) => number.to_string(),
            Token::Text(text) => format!("{text:?}"),
            Token::Name(name) => name.clone(),
            Token::Symbol(symbol) => format!("'{symbol}'"),
            Token::Separator => "a separator of arguments".into(),
            Token::End => "the end".into(),
        };
        FormulaError::at(*column, format!("expected {wanted}, found {found}"))
    }

    fn level(&mut self, level: usize) -> Result<Expression, FormulaError> {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        let (first, mut rest) = (self.level(level + 1)?, Vec::new());
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.take_symbol(symbol)) {
            rest.push((operator, self.level(level + 1)?));
        }
        Ok(first.followed_by(rest))
    }

    /// Signs and `%` bind tighter than `^`, so `-2^2` is 4.
    fn signed(&mut self) -> Result<Expression, FormulaError> {
        let mut steps = Vec::new();
        loop {
            if self.take_symbol("-") {
                steps.push((Operator::Multiply, Expression::number(-1.0)));
            } else if !self.take_symbol("+") {
                break;
            }
        }
        let operand = self.operand()?;
        while self.take_symbol("%") {
            steps.push((Operator::Divide, Expression::number(100.0)));
        }
        Ok(operand.followed_by(steps))
    }

    fn operand(&mut self) -> Result<Expression, FormulaError> {
        let (column, token) = self.tokens[self.next].clone();
        if !matches!(token, Token::Number(_) | Token::Text(_) | Token::Name(_) | Token::Symbol("(")) {
            return Err(self.unexpected("a value"));
        }
        self.next += 1;
        match token {
            Token::Number(number) => Ok(Expression::number(number)),
            Token::Text(text) => Ok(Expression::Constant(CellValue::Text(text.into()))),
            Token::Name(name) if self.take_symbol("(") => self.call(&name, column),
            Token::Name(name) => variable(&name, column),
            _ => {
                let inner = self.nested(column)?;
                self.expect(&Token::Symbol(")"), "an operator or ')'")?;
                Ok(inner)
            }
        }
    }

    /// An expression inside the bracket or call at `column`.
    fn nested(&mut self, column: usize) -> Result<Expression, FormulaError> {
        if self.depth == MAX_DEPTH {
            return Err(FormulaError::at(column, format!("nested deeper than the limit of {MAX_DEPTH} levels")));
        }
        self.depth += 1;
        let inner = self.level(0);
        self.depth -= 1;
        inner
    }

    fn call(&mut self, name: &str, column: usize) -> Result<Expression, FormulaError> {
        let function = functions::called(name, column)?;
        let arguments = if self.take_symbol(")") { Vec::new() } else { self.list(")", function, column)? };
        function.check_count(arguments.len(), column)?;
        Ok(Expression::Call(function, arguments))
    }

    /// The arguments up to `close`. An array such as `{1,2}` stands for its members.
    fn list(
        &mut self,
        close: &'static str,
        function: &Function,
        column: usize,
    ) -> Result<Vec<Expression>, FormulaError> {
        let mut arguments = Vec::new();
        loop {
            if close == ")" && self.take_symbol("{") {
                function.check_takes_lists(column)?;
                arguments.extend(self.list("}", function, column)?);
            } else if matches!(self.tokens[self.next].1, Token::Separator | Token::Symbol(")")) {
                arguments.push(Expression::number(function.omitted(arguments.len())));
            } else {
                arguments.push(self.nested(column)?);
            }
            if !self.take(&Token::Separator) {
                self.expect(&Token::Symbol(close), &format!("an operator, another argument or '{close}'"))?;
                return Ok(arguments);
            }
        }
    }
}

fn variable(name: &str, column: usize) -> Result<Expression, FormulaError> {
    let fault = |text: String| Err(FormulaError::at(column, text));
    match name {
        "H" => Ok(Expression::H),
        "V" => Ok(Expression::V),
        "RADIUS" => Ok(Expression::Radius),
        "TRUE" | "FALSE" => Ok(Expression::Constant(CellValue::Boolean(name == "TRUE"))),
        _ if functions::find(name).is_some() => fault(format!("{name} is a function and needs brackets: {name}()")),
        _ => fault(format!("unknown name {name}; the variables are H, V and radius")),
    }
}
