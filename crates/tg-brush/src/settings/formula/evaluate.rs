//! The value of an expression at one vertex.

use super::functions::{Body, Function};
use super::parser::Expression;
use super::value::{CellValue, NoValue, finite};

/// What the variables and `RAND()` stand for.
pub(super) struct Scope<'a> {
    pub(super) h: f64,
    pub(super) v: f64,
    pub(super) radius: f64,
    pub(super) random: &'a mut fastrand::Rng,
}

impl Scope<'_> {
    pub(super) fn number(&mut self, expression: &Expression) -> Result<f64, NoValue> {
        self.value(expression)?.number()
    }

    fn numbers(&mut self, expressions: &[Expression]) -> Result<Vec<f64>, NoValue> {
        expressions.iter().map(|expression| self.number(expression)).collect()
    }

    fn value(&mut self, expression: &Expression) -> Result<CellValue, NoValue> {
        match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::H => Ok(CellValue::Number(self.h)),
            Expression::V => Ok(CellValue::Number(self.v)),
            Expression::Radius => Ok(CellValue::Number(self.radius)),
            Expression::Chain(first, rest) => rest
                .iter()
                .try_fold(self.value(first)?, |left, (operator, right)| operator.apply(&left, &self.value(right)?)),
            Expression::Call(function, arguments) => self.call(function, arguments),
        }
    }

    /// The parser has checked the number of arguments.
    fn call(&mut self, function: &Function, arguments: &[Expression]) -> Result<CellValue, NoValue> {
        let checked = |result: f64, numbers: &[f64]| finite(result, || function.quote(numbers));
        match function.body {
            Body::One(body) => self.number(&arguments[0]).and_then(|x| checked(body(x), &[x])),
            Body::Many(body) | Body::Step(body) | Body::Single(body) => {
                self.numbers(arguments).and_then(|numbers| checked(body(&numbers), &numbers))
            }
            Body::Logic(body) => Ok(CellValue::Boolean(body(&self.numbers(arguments)?))),
            Body::Random(body) => {
                let numbers = self.numbers(arguments)?;
                let fraction = f64::from(self.random.u32(..)) / (1_u64 << 32) as f64;
                checked(body(fraction, &numbers), &numbers)
            }
            Body::If => {
                let branch = if self.number(&arguments[0])? == 0.0 { 2 } else { 1 };
                arguments.get(branch).map_or(Ok(CellValue::Boolean(false)), |chosen| self.value(chosen))
            }
            Body::Choose => {
                let choice = self.number(&arguments[0])?;
                let chosen = arguments.get(choice as usize).filter(|_| choice >= 1.0);
                self.value(chosen.ok_or_else(|| NoValue::Undefined(function.quote(&[choice])))?)
            }
            Body::IfError => self.value(&arguments[0]).or_else(|_| self.value(&arguments[1])),
            Body::IsError => Ok(CellValue::Boolean(self.value(&arguments[0]).is_err())),
        }
    }
}
