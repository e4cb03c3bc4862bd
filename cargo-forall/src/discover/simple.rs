//! Recognises a function body that is already a simple value, so that `replace-return` makes no
//! mutant that equals the original.

use syn::{Expr, ExprLit, ExprUnary, Lit, UnOp};

use super::tokens::name;

/// A simple value, in a form that does not depend on how it was written.
#[derive(PartialEq)]
pub enum Simple {
    /// The default of its type, such as `0`, `false`, `None` or `Vec::new()`.
    Default,
    True,
    /// A number other than zero.
    Number(f64),
    /// `Ok` or `Some` of a simple value.
    Variant(String, Box<Self>),
}

impl Simple {
    /// The simple value that an expression stands for, or `None` if it is not one.
    pub fn of(expr: &Expr) -> Option<Self> {
        let number =
            |value: f64| Some(if value == 0.0 { Self::Default } else { Self::Number(value) });
        let is_default = |expr: &Expr| Self::of(expr) == Some(Self::Default);
        let is_default = match expr {
            Expr::Lit(ExprLit { lit, .. }) => match lit {
                Lit::Int(literal) => return number(literal.base10_parse().ok()?),
                Lit::Float(literal) => return number(literal.base10_parse().ok()?),
                Lit::Bool(literal) => {
                    return Some(if literal.value { Self::True } else { Self::Default });
                }
                Lit::Str(literal) => literal.value().is_empty(),
                _ => false,
            },
            Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => match Self::of(expr)? {
                Self::Number(value) => return number(-value),
                _ => false,
            },
            Expr::Return(expr) => {
                return expr.expr.as_deref().map_or(Some(Self::Default), Self::of);
            }
            Expr::Paren(expr) => return Self::of(&expr.expr),
            Expr::Reference(expr) => is_default(&expr.expr),
            Expr::Array(expr) => expr.elems.iter().all(is_default),
            Expr::Repeat(expr) => is_default(&expr.expr),
            Expr::Tuple(expr) => expr.elems.iter().all(is_default),
            Expr::Path(expr) => matches!(name(&expr.path).as_str(), "None" | "PhantomData"),
            Expr::Macro(expr) => name(&expr.mac.path) == "vec" && expr.mac.tokens.is_empty(),
            Expr::MethodCall(expr) => {
                ["into", "to_owned", "to_string"].iter().any(|name| expr.method == name)
                    && is_default(&expr.receiver)
            }
            Expr::Call(call) => {
                let Expr::Path(function) = &*call.func else { return None };
                match (name(&function.path).as_str(), call.args.first()) {
                    (variant @ ("Ok" | "Some"), Some(inner)) => {
                        return Some(Self::Variant(variant.to_owned(), Self::of(inner)?.into()));
                    }
                    ("from", Some(inner)) => is_default(inner),
                    (name, first) => matches!(name, "new" | "default") && first.is_none(),
                }
            }
            _ => false,
        };
        is_default.then_some(Self::Default)
    }
}
