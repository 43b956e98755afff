//! The built-in functions that take words: `say`, `text`, `mentions` and `require`.

use std::sync::Arc;

use crate::compile::lower::flow::Flow;
use crate::compile::lower::lowering::Lowering;
use crate::compile::narrator::Narration;
use crate::compile::values::spelling::spelling;
use crate::compile::values::value::Value;
use crate::diagnostic::Span;
use crate::language::syntax::{Expr, ExprKind};
use crate::language::{Piece, label_key, parse_template};
use crate::program::{FaultKind, Note, Phrase, Stmt, visit};

pub(super) fn require(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    let ok = this.truth(arguments[0])?;
    let message = this.fixed_text(arguments[1], "the message")?;
    this.check(ok, 0.into(), span, || FaultKind::Required(message))?;
    Ok(Value::nothing(span))
}

pub(super) fn say(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    if this.narration == Narration::None {
        return Ok(Value::nothing(span));
    }
    let before = this.stack.variables.clone();
    this.builder.open();
    let phrases = this.region(|this| {
        let phrases = each_piece(this, arguments[0], Phrase::Words, |this, value, _| {
            Ok(this.speaker().phrase(value))
        })?;
        this.speaker().note(Note::Say(phrases));
        Ok(Value::Unset)
    });
    let block = this.builder.close();
    phrases?;
    // Either would make the trial that is told differ from the trials that are counted.
    let mut rolls = false;
    visit(&block, &mut |stmt| {
        rolls |= matches!(
            stmt,
            Stmt::Roll(_) | Stmt::Order { .. } | Stmt::Deal(_) | Stmt::Choice(_)
        )
    });
    let assigns = (before.iter().zip(&this.stack.variables))
        .any(|(old, new)| old.name.is_some() && !old.value.is_same(&new.value));
    if rolls || assigns {
        let error = this.error(
            span,
            "`say` only tells, so it cannot roll dice or change a variable",
        );
        return Err(error
            .help("do that first, as in `let harm = d6`, and then say \"{harm}\"")
            .into());
    }
    block.into_iter().for_each(|stmt| this.builder.push(stmt));
    Ok(Value::nothing(span))
}

pub(super) fn text(this: &mut Lowering, arguments: &[&Expr], span: &Span) -> Flow<Value> {
    let text = filled_in(this, arguments[0], true)?;
    Ok(this.labels.value(&text.trim().into(), true, span))
}

pub(super) fn mentions(this: &mut Lowering, arguments: &[&Expr], _: &Span) -> Flow<Value> {
    let mut words = |expr: &Expr| -> Flow<Vec<String>> {
        let key = label_key(&this.fixed_text(expr, "a label to search")?);
        let words = key.split(|letter: char| !letter.is_alphanumeric());
        Ok(words
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect())
    };
    let (all, wanted) = (words(arguments[0])?, words(arguments[1])?);
    this.spend(all.len() * wanted.len() / 8, &arguments[0].span)?;
    Ok(Value::truth(
        !wanted.is_empty() && all.windows(wanted.len()).any(|run| run == wanted),
    ))
}

/// A text with the fixed values in its braces written out.
pub(super) fn filled_in(this: &mut Lowering, template: &Expr, must_be_fixed: bool) -> Flow<String> {
    /// A text that holds itself twice doubles at each step.
    const LONGEST: usize = 10_000;
    let spelt = |this: &mut Lowering, value: &Value, span: &Span| match value.is_fixed() {
        true => Ok(spelling(&this.cells, value, false)),
        false if must_be_fixed => Err(this.not_fixed("a value in a text", span)),
        false => Ok("a rolled value".to_owned()),
    };
    let text = each_piece(this, template, |words| words.to_string(), spelt)?.concat();
    if text.len() > LONGEST {
        let error = this.error(
            &template.span,
            "this text is past the limit of 10,000 letters",
        );
        return Err(error.help("put less in it").into());
    }
    this.spend(text.len() / 8, &template.span)?;
    Ok(text)
}

/// Only a label that is written in the call has its braces read, so a roster's text stays text.
fn each_piece<T>(
    this: &mut Lowering,
    template: &Expr,
    words: impl Fn(Arc<str>) -> T,
    value: impl Fn(&mut Lowering, &Value, &Span) -> Flow<T>,
) -> Flow<Vec<T>> {
    let evaluated = |this: &mut Lowering, expr: &Expr| {
        let found = this.value(expr)?;
        value(this, &found, &expr.span)
    };
    let ExprKind::Label(text) = &template.kind else {
        return Ok(vec![evaluated(this, template)?]);
    };
    let piece = |piece: Piece| match piece {
        Piece::Words(text) => Ok(words(text.into())),
        Piece::Value(expr) => evaluated(this, &expr),
    };
    parse_template(text, &template.span)?
        .into_iter()
        .map(piece)
        .collect()
}
