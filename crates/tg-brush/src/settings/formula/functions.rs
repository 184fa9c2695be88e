//! The table of functions.

use std::f64::consts::PI;

use super::error::FormulaError;
use super::maths::{self, to_digits, to_multiple};

/// The most arguments of any function, as in Excel.
const MANY: usize = 255;

#[derive(Debug)]
pub(super) struct Function {
    name: &'static str,
    least: usize,
    most: usize,
    pub(super) body: Body,
}

/// What a function does. A result that is not finite is a fault.
#[derive(Clone, Copy, Debug)]
pub(super) enum Body {
    One(fn(f64) -> f64),
    Many(fn(&[f64]) -> f64),
    /// Like `Many`, but a second argument that is left out is 1.
    Step(fn(&[f64]) -> f64),
    /// Like `Many`, but takes no `{1,2}`, since Excel would pair the members of its arrays.
    Single(fn(&[f64]) -> f64),
    Logic(fn(&[f64]) -> bool),
    /// Gets a random number from 0 up to 1.
    Random(fn(f64, &[f64]) -> f64),
    // These four decide for themselves which arguments to evaluate.
    If,
    Choose,
    IfError,
    IsError,
}

impl Function {
    pub(super) fn check_takes_lists(&self, column: usize) -> Result<(), FormulaError> {
        if self.most == MANY && !matches!(self.body, Body::Single(_)) {
            return Ok(());
        }
        Err(FormulaError::at(column, format!("{} is not available for arrays: give it single numbers", self.name)))
    }

    /// The value of an argument that is left out, as in `IF(H,,1)`.
    pub(super) fn omitted(&self, index: usize) -> f64 {
        f64::from(index == 1 && matches!(self.body, Body::Step(_)))
    }

    pub(super) fn check_count(&self, count: usize, column: usize) -> Result<(), FormulaError> {
        let fault = |text: String| Err(FormulaError::at(column, text));
        let Self { name, least, most, .. } = *self;
        match (least, most) {
            _ if (least..=most).contains(&count) => Ok(()),
            (1, 1) => fault(format!("{name} takes 1 argument, not {count}")),
            _ if least == most => fault(format!("{name} takes {least} arguments, not {count}")),
            _ => fault(format!("{name} takes {least} to {most} arguments, not {count}")),
        }
    }

    /// The call as a message shows it.
    pub(super) fn quote(&self, arguments: &[f64]) -> String {
        let arguments: Vec<String> = arguments.iter().map(|number| format!("{number:?}")).collect();
        format!("{}({})", self.name, arguments.join(", "))
    }
}

/// The function with this name, in upper case.
pub(super) fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

/// The rest of Excel's Math and Trigonometry group.
const NOT_FOR_NUMBERS: &str = "AGGREGATE ARABIC BASE DECIMAL LET MDETERM MINVERSE MMULT MUNIT PERCENTOF RANDARRAY \
                               ROMAN SEQUENCE SUBTOTAL SUMIF SUMIFS";

/// Like [`find`], for a call at `column`.
pub(super) fn called(name: &str, column: usize) -> Result<&'static Function, FormulaError> {
    find(name).ok_or_else(|| {
        if NOT_FOR_NUMBERS.split(' ').any(|known| known == name) {
            FormulaError::at(column, format!("{name} is not available: it works on ranges, arrays, names or text"))
        } else {
            FormulaError::at(column, format!("unknown function {name}"))
        }
    })
}

const fn function(name: &'static str, least: usize, most: usize, body: Body) -> Function {
    Function { name, least, most, body }
}

const fn one(name: &'static str, body: fn(f64) -> f64) -> Function {
    function(name, 1, 1, Body::One(body))
}

const fn two(name: &'static str, body: fn(&[f64]) -> f64) -> Function {
    function(name, 2, 2, Body::Many(body))
}

const fn list(name: &'static str, body: fn(&[f64]) -> f64) -> Function {
    function(name, 1, MANY, Body::Many(body))
}

static FUNCTIONS: &[Function] = &[
    one("ABS", f64::abs),
    one("ACOS", libm::acos),
    one("ACOSH", libm::acosh),
    one("ACOT", |x| libm::atan2(1.0, x)),
    one("ACOTH", |x| libm::atanh(1.0 / x)),
    function("AND", 1, MANY, Body::Logic(|x| x.iter().all(|&x| x != 0.0))),
    one("ASIN", libm::asin),
    one("ASINH", libm::asinh),
    one("ATAN", libm::atan),
    two("ATAN2", |x| maths::angle(x[0], x[1])),
    one("ATANH", libm::atanh),
    list("AVERAGE", |x| x.iter().sum::<f64>() / x.len() as f64),
    two("CEILING", |x| if x[1] == 0.0 { 0.0 } else { to_multiple(x[0], x[1], f64::ceil) }),
    function("CEILING.MATH", 1, 3, Body::Step(|x| maths::to_step(x, f64::ceil))),
    function("CEILING.PRECISE", 1, 2, Body::Step(|x| maths::to_step(x, f64::ceil))),
    function("CHOOSE", 2, MANY, Body::Choose),
    two("COMBIN", |x| maths::combinations(x[0], x[1])),
    two("COMBINA", |x| maths::combinations_with_repeats(x[0], x[1])),
    one("COS", libm::cos),
    one("COSH", libm::cosh),
    one("COT", |x| 1.0 / libm::tan(x)),
    one("COTH", |x| 1.0 / libm::tanh(x)),
    one("CSC", |x| 1.0 / libm::sin(x)),
    one("CSCH", |x| 1.0 / libm::sinh(x)),
    one("DEGREES", f64::to_degrees),
    one("EVEN", |x| 2.0 * maths::away_from_zero(x / 2.0)),
    one("EXP", libm::exp),
    one("FACT", |x| maths::factorial(x, 1)),
    one("FACTDOUBLE", |x| maths::factorial(x, 2)),
    function("FALSE", 0, 0, Body::Logic(|_| false)),
    two("FLOOR", |x| to_multiple(x[0], x[1], f64::floor)),
    function("FLOOR.MATH", 1, 3, Body::Step(|x| maths::to_step(x, f64::floor))),
    function("FLOOR.PRECISE", 1, 2, Body::Step(|x| maths::to_step(x, f64::floor))),
    list("GCD", |x| maths::fold_whole(x, 0.0, maths::common_divisor)),
    function("IF", 2, 3, Body::If),
    function("IFERROR", 2, 2, Body::IfError),
    one("INT", f64::floor),
    function("ISERROR", 1, 1, Body::IsError),
    function("ISO.CEILING", 1, 2, Body::Step(|x| maths::to_step(x, f64::ceil))),
    list("LCM", |x| maths::fold_whole(x, 1.0, maths::common_multiple)),
    one("LN", libm::log),
    function("LOG", 1, 2, Body::Many(|x| maths::logarithm(x[0], x.get(1).copied().unwrap_or(10.0)))),
    one("LOG10", libm::log10),
    list("MAX", |x| x.iter().copied().fold(f64::MIN, f64::max)),
    list("MIN", |x| x.iter().copied().fold(f64::MAX, f64::min)),
    two("MOD", |x| x[0] - x[1] * (x[0] / x[1]).floor()),
    two("MROUND", |x| maths::nearest_multiple(x[0], x[1])),
    list("MULTINOMIAL", maths::multinomial),
    function("NOT", 1, 1, Body::Logic(|x| x[0] == 0.0)),
    one("ODD", |x| (2.0 * ((x.abs() + 1.0) / 2.0).ceil() - 1.0).copysign(x + 0.0)),
    function("OR", 1, MANY, Body::Logic(|x| x.iter().any(|&x| x != 0.0))),
    function("PI", 0, 0, Body::Many(|_| PI)),
    two("POWER", |x| maths::power(x[0], x[1])),
    list("PRODUCT", |x| x.iter().product()),
    two("QUOTIENT", |x| (x[0] / x[1]).trunc()),
    one("RADIANS", f64::to_radians),
    function("RAND", 0, 0, Body::Random(|fraction, _| fraction)),
    function("RANDBETWEEN", 2, 2, Body::Random(|fraction, x| maths::whole_between(fraction, x[0], x[1]))),
    two("ROUND", |x| to_digits(x[0], x[1], f64::round)),
    two("ROUNDDOWN", |x| to_digits(x[0], x[1], f64::trunc)),
    two("ROUNDUP", |x| to_digits(x[0], x[1], maths::away_from_zero)),
    one("SEC", |x| 1.0 / libm::cos(x)),
    one("SECH", |x| 1.0 / libm::cosh(x)),
    function("SERIESSUM", 4, MANY, Body::Many(|x| maths::series(x[0], x[1], x[2], &x[3..]))),
    one("SIGN", |x| if x == 0.0 { 0.0 } else { x.signum() }),
    one("SIN", libm::sin),
    one("SINH", libm::sinh),
    one("SQRT", f64::sqrt),
    one("SQRTPI", |x| (x * PI).sqrt()),
    list("SUM", |x| x.iter().sum()),
    function("SUMPRODUCT", 1, MANY, Body::Single(|x| x.iter().product())),
    list("SUMSQ", |x| x.iter().map(|x| x * x).sum()),
    two("SUMX2MY2", |x| x[0] * x[0] - x[1] * x[1]),
    two("SUMX2PY2", |x| x[0] * x[0] + x[1] * x[1]),
    two("SUMXMY2", |x| (x[0] - x[1]) * (x[0] - x[1])),
    one("TAN", libm::tan),
    one("TANH", libm::tanh),
    function("TRUE", 0, 0, Body::Logic(|_| true)),
    function("TRUNC", 1, 2, Body::Many(|x| to_digits(x[0], x.get(1).copied().unwrap_or(0.0), f64::trunc))),
];
