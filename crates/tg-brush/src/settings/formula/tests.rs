use std::f64::consts::PI;

use super::*;
use crate::mutation::mutants;

/// The value at H = 3, V = -4, or the message.
fn value(text: &str) -> Result<f64, String> {
    let formula: Formula = text.parse().map_err(|error: FormulaError| error.to_string())?;
    let mut scope = Scope { h: 3.0, v: -4.0, radius: 5.0, random: &mut fastrand::Rng::with_seed(1) };
    scope.number(&formula.expression).map_err(|fault| fault.to_string())
}

#[track_caller]
fn assert_values(cases: &[(&str, f64)]) {
    for &(text, right) in cases {
        assert!(value(text).is_ok_and(|found| (found - right).abs() < 1e-12), "{text} is {:?}", value(text));
    }
}

#[test]
fn operators_bind_as_in_a_spreadsheet() {
    assert_values(&[
        ("-2^2", 4.0),
        ("0-2^2", -4.0),
        ("2^3^2", 64.0),
        ("2^-1", 0.5),
        ("50%^2", 0.25),
        ("1+2*3-8/4/2", 6.0),
        ("1+1&0", 20.0),
        ("1&0=\"10\"", 1.0),
        ("--(h>v)+TRUE", 2.0),
        ("1<H<5", 0.0),
        ("0.1+0.2=0.3", 1.0),
        ("(H<>3)+(H<=3)*2+(V>=0)*4", 2.0),
        ("(-8)^(1/3)", -2.0),
        (" Value = Radius * .5e1", 25.0),
        ("=max(0,5;0,25)", 0.5),
        ("SUM({1,2;3,4})", 10.0),
        ("SUM({1,5;2};3)", 6.5),
    ]);
}

#[test]
fn only_the_chosen_branch_is_evaluated() {
    assert_values(&[("IF(V>0,SQRT(V),7)", 7.0), ("IF(0,1)", 0.0), ("IF(H,,1/0)", 0.0), ("CHOOSE(2.9,1/0,8)", 8.0)]);
    assert_values(&[("IFERROR(LN(V),9)", 9.0), ("ISERROR(1/0)", 1.0)]);
    assert!(value("OR(1,1/0)").is_err());
}

#[test]
fn rounding_goes_the_way_of_a_spreadsheet() {
    assert_values(&[("MOD(-3,2)", 1.0), ("MOD(3,-2)", -1.0), ("INT(-2.5)", -3.0), ("TRUNC(-2.57,1)", -2.5)]);
    assert_values(&[("ROUND(-2.5,0)", -3.0), ("ROUND(1.005,2)", 1.01), ("ROUND(1250,-2)", 1300.0)]);
    assert_values(&[("ROUNDUP(-2.1,0)", -3.0), ("ROUNDDOWN(2.9,0)", 2.0), ("ROUND(2,999)", 2.0)]);
    assert_values(&[("EVEN(-2.1)", -4.0), ("ODD(0)", 1.0), ("ODD(-0)", 1.0), ("ODD(-1.5)", -3.0), ("ODD(3)", 3.0)]);
    assert_values(&[("CEILING(-2.5,-2)", -4.0), ("FLOOR(-2.5,-2)", -2.0), ("FLOOR(-2.5,2)", -4.0)]);
    assert_values(&[("FLOOR(0.3,0.1)", 0.3), ("MROUND(10,4)", 12.0), ("QUOTIENT(-7,2)", -3.0)]);
}

#[test]
fn functions_take_their_arguments_in_a_spreadsheets_order() {
    assert_values(&[("ATAN2(0,1)", PI / 2.0), ("ATAN2(-1,-0)", PI), ("LOG(1000)", 3.0), ("INT(LOG(125,5))", 3.0)]);
    assert_values(&[("COMBIN(8,2)", 28.0), ("FACT(5.9)", 120.0), ("FACTDOUBLE(7)", 105.0), ("SIGN(V)", -1.0)]);
    assert_values(&[("GCD(24,36)", 12.0), ("LCM(24,36)", 72.0), ("MULTINOMIAL(2,3,4)", 1260.0)]);
    assert_values(&[("SERIESSUM(2,1,2,{1,10})", 82.0), ("SUMSQ(H,V)", 25.0), ("AVERAGE(1,{2,6})", 3.0)]);
    assert_values(&[("DEGREES(PI())", 180.0), ("RANDBETWEEN(4,4)", 4.0), ("AND(1,NOT(FALSE()))", 1.0)]);
}

#[test]
fn reciprocal_functions_and_the_newer_roundings_agree_with_excel() {
    assert_values(&[("ACOT(-1)", 0.75 * PI), ("ACOT(0)", PI / 2.0), ("ACOTH(3)", 2_f64.ln() / 2.0)]);
    assert_values(&[("COT(PI()/4)", 1.0), ("SEC(PI()/3)", 2.0), ("CSC(PI()/6)", 2.0)]);
    assert_values(&[("COTH(LN(2))", 5.0 / 3.0), ("SECH(LN(2))", 0.8), ("CSCH(LN(2))", 4.0 / 3.0), ("CSCH(999)", 0.0)]);
    assert_values(&[("CEILING.MATH(24.3,5)", 25.0), ("CEILING.MATH(-8.1,2)", -8.0), ("CEILING.MATH(-5.5,2,-1)", -6.0)]);
    assert_values(&[("FLOOR.MATH(-8.1,2)", -10.0), ("FLOOR.MATH(-5.5,2,-1)", -4.0), ("floor.math(-5.5,,1)", -5.0)]);
    assert_values(&[
        ("CEILING.PRECISE(-4.3,-2)", -4.0),
        ("ISO.CEILING(4.3,-2)", 6.0),
        ("FLOOR.PRECISE(-3.2,-1)", -4.0),
    ]);
    assert_values(&[("FLOOR.MATH(3,0)", 0.0), ("_xlfn.SEC(0)", 1.0), ("COMBINA(10,3)", 220.0), ("COMBINA(0,0)", 1.0)]);
    assert_values(&[
        ("SUMPRODUCT(H,V)", -12.0),
        ("SUMX2MY2(H,V)", -7.0),
        ("SUMX2PY2(H,V)", 25.0),
        ("SUMXMY2(H,V)", 49.0),
    ]);
}

#[test]
fn what_a_spreadsheet_calls_an_error_is_one() {
    let errors = "1/0 MOD(1,0) ATAN2(0,0) 0^0 SQRT(V) LN(0) LOG(2,0) LOG(2,1) V^0.5 EXP(999) FACT(171) FACT(1e99) \
                  COMBIN(1e9,5e8) GCD(-1) CEILING(1,-1) CHOOSE(0,1) \"a\" MAX(1,1/0) 1/EXP(999) COT(0) \
                  CSCH(0) ACOTH(1) ACOTH(0.5) COMBINA(-1,0) COMBINA(0,1)";
    for text in errors.split_whitespace() {
        assert!(value(text).is_err_and(|message| !message.starts_with("column")), "{text} is {:?}", value(text));
    }
}

#[test]
fn a_mistake_is_pointed_at_by_column() {
    for (text, message) in [
        ("value=1+hh", "column 9: unknown name HH"),
        ("2*sine(H)", "column 3: unknown function SINE"),
        ("1+SUMIF(A1:A9,\">0\")", "column 3: SUMIF is not available"),
        ("NORM.DIST($A$1)", "column 1: unknown function NORM.DIST"),
        ("(1+2", "column 5: expected an operator or ')', found the end"),
        ("2H", "column 2: expected an operator, found H"),
        ("1+*2", "column 3: expected a value"),
        ("\"é\"&§", "column 5: '§' has no meaning"),
        ("1+ROUND(2)", "column 3: ROUND takes 2 arguments, not 1"),
        ("PI*2", "column 1: PI is a function"),
        ("1.2.3", "column 1: 1.2.3 is not a number"),
        ("1&\"a\"\"", "column 3: this quote is never closed"),
        ("", "column 1: expected a value"),
    ] {
        assert!(value(text).is_err_and(|found| found.starts_with(message)), "{text} is {:?}", value(text));
    }
}

#[test]
fn nesting_and_length_have_limits_and_chains_need_no_stack() {
    let nested = |depth| format!("{}1{}", "ABS(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(64)), Ok(1.0));
    assert!(value(&nested(65)).unwrap_err().contains("limit of 64"));
    assert_eq!(value(&"+1".repeat(4096)), Ok(4096.0));
    assert_eq!(value(&format!("{}1", "-".repeat(8191))), Ok(-1.0));
    assert!(value(&"+1".repeat(4097)).unwrap_err().contains("limit of 8192"));
}

#[test]
fn a_damaged_formula_gives_a_number_or_a_message() {
    let sample = b"value=IF(radius<1e3,-SUM({1,2},LCM(H,9))^2%,ROUND(COMBIN(9,H)/V,1))&\"5\"";
    for mutant in mutants(sample) {
        assert!(value(&String::from_utf8_lossy(&mutant)).map_or(true, f64::is_finite));
    }
}
