//! Tells when a body is just the value that would replace it.

use syn::{Expr, ExprLit, ExprUnary, Lit, UnOp};

use super::tokens::name;

/// A simple value, however it is written.
#[derive(PartialEq)]
pub enum Simple {
    Default,
    True,
    Number(f64),
    Variant(String, Box<Self>),
}

impl Simple {
    pub fn of(expr: &Expr) -> Option<Self> {
        let number = |it: f64| Some(if it == 0.0 { Self::Default } else { Self::Number(it) });
        let is_default = |expr: &Expr| Self::of(expr) == Some(Self::Default);
        let is_default = match expr {
            Expr::Lit(ExprLit { lit, .. }) => match lit {
                Lit::Int(it) => return number(it.base10_parse().ok()?),
                Lit::Float(it) => return number(it.base10_parse().ok()?),
                Lit::Bool(it) => return Some(if it.value { Self::True } else { Self::Default }),
                Lit::Str(it) => it.value().is_empty(),
                _ => false,
            },
            Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => match Self::of(expr)? {
                Self::Number(it) => return number(-it),
                _ => false,
            },
            Expr::Return(it) => return it.expr.as_deref().map_or(Some(Self::Default), Self::of),
            Expr::Paren(it) => return Self::of(&it.expr),
            Expr::Reference(it) => is_default(&it.expr),
            Expr::Array(it) => it.elems.iter().all(is_default),
            Expr::Repeat(it) => is_default(&it.expr),
            Expr::Tuple(it) => it.elems.iter().all(is_default),
            Expr::Path(it) => matches!(name(&it.path).as_str(), "None" | "PhantomData"),
            Expr::Macro(it) => name(&it.mac.path) == "vec" && it.mac.tokens.is_empty(),
            Expr::MethodCall(it) => {
                ["into", "to_owned", "to_string"].iter().any(|name| it.method == name)
                    && is_default(&it.receiver)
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
