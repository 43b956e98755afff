//! Operators, sequences and calls.

use super::cursor::Parser;
use super::lexer::{Kind, Token};
use crate::anydice::failure::Failure;
use crate::anydice::syntax::{
    Arithmetic, BLANK, Binary, Comparison, Expr, ExprKind, SequencePart, Unary,
};
use crate::diagnostic::Result;

fn binary(token: Token) -> Option<Binary> {
    let operator = match token.text {
        "d" => Binary::Roll,
        "@" => Binary::At,
        "^" => Binary::Arithmetic(Arithmetic::Power),
        "*" => Binary::Arithmetic(Arithmetic::Times),
        "/" => Binary::Arithmetic(Arithmetic::Divide),
        "+" => Binary::Arithmetic(Arithmetic::Add),
        "-" => Binary::Arithmetic(Arithmetic::Subtract),
        "&" => Binary::Arithmetic(Arithmetic::And),
        "|" => Binary::Arithmetic(Arithmetic::Or),
        "<" => Binary::Compare(Comparison::Less),
        "<=" => Binary::Compare(Comparison::AtMost),
        "=" => Binary::Compare(Comparison::Equal),
        "!=" => Binary::Compare(Comparison::Unequal),
        ">=" => Binary::Compare(Comparison::AtLeast),
        ">" => Binary::Compare(Comparison::Greater),
        _ => return None,
    };
    (token.kind != Kind::Text).then_some(operator)
}

fn unary(token: Token) -> Option<Unary> {
    let operator = match token.text {
        "d" => Unary::Die,
        "+" => Unary::Plus,
        "-" => Unary::Minus,
        "!" => Unary::Not,
        "#" => Unary::Length,
        _ => return None,
    };
    (token.kind != Kind::Text).then_some(operator)
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        self.chain(0)
    }

    /// Takes operators that bind at least as tightly as `loosest`. Each takes the tighter ones to its right.
    fn chain(&mut self, loosest: u8) -> Result<Expr> {
        let start = self.peek().place;
        let (first, mut rest) = (self.operand()?, Vec::new());
        while let Some(operator) = binary(self.peek()).filter(|it| it.binding() >= loosest) {
            self.next();
            let right = self.nested(|parser| parser.chain(operator.binding() + 1))?;
            rest.push((operator, right));
        }
        Ok(match rest.is_empty() {
            true => first,
            false => Expr {
                kind: ExprKind::Chain(Box::new(first), rest),
                place: self.since(start),
            },
        })
    }

    fn operand(&mut self) -> Result<Expr> {
        let token = self.peek();
        let kind = match token.kind {
            Kind::Number => {
                let too_large = |_| {
                    let place = token.place.span(self.source);
                    Failure::Overflow.explain().at(&place)
                };
                let number = token.text.parse().map_err(too_large)?;
                self.next();
                ExprKind::Number(number)
            }
            Kind::Variable => {
                self.next();
                self.gathered.reads_and_calls += 1;
                ExprKind::Variable(self.gathered.variables.number(token.text))
            }
            _ if self.is_at_legacy() => {
                return Err(self
                    .error("`legacy` is not supported", token.place.to(self.ahead(1).place))
                    .note("it holds a roll in the notation of AnyDice's first version, which has no documentation")
                    .help("write the roll in today's notation, such as `[highest 3 of 4d6]` for `legacy \"4d6h3\"`"));
            }
            _ => self.nested(Self::compound)?,
        };
        Ok(Expr {
            kind,
            place: self.since(token.place),
        })
    }

    fn is_at_legacy(&self) -> bool {
        self.peek().is("legacy") && self.ahead(1).kind == Kind::Text
    }

    fn compound(&mut self) -> Result<ExprKind> {
        let opening = self.peek();
        if let Some(operator) = unary(opening) {
            self.next();
            Ok(ExprKind::Unary(operator, Box::new(self.operand()?)))
        } else if self.eat("(") {
            let inner = self.expression()?;
            self.close(")", opening, "(d6 + 1) * 2")?;
            Ok(inner.kind)
        } else if self.eat("{") {
            self.sequence(opening)
        } else if self.eat("[") {
            self.call(opening)
        } else {
            Err(self.unexpected("a value", "3d6 + BONUS"))
        }
    }

    fn sequence(&mut self, opening: Token) -> Result<ExprKind> {
        let (before, mut parts) = (self.gathered.reads_and_calls, Vec::new());
        while !self.peek().is("}") {
            parts.push(SequencePart {
                first: self.expression()?,
                last: self.eat("..").then(|| self.expression()).transpose()?,
                repeats: self.eat(":").then(|| self.expression()).transpose()?,
            });
            if !self.eat(",") {
                break;
            }
        }
        self.close("}", opening, "{1, 2..4, 5:3}")?;
        let constant = (self.gathered.reads_and_calls == before).then_some(self.gathered.constants);
        self.gathered.constants += usize::from(constant.is_some());
        Ok(ExprKind::Sequence(parts, constant))
    }

    fn call(&mut self, opening: Token) -> Result<ExprKind> {
        let (mut words, mut arguments) = (Vec::new(), Vec::new());
        loop {
            let token = self.peek();
            if token.kind == Kind::Word && !token.is("d") && !self.is_at_legacy() {
                words.push(self.next().text);
            } else if matches!(token.kind, Kind::Word | Kind::Number | Kind::Variable)
                || unary(token).is_some()
                || ["(", "{", "["].iter().any(|it| token.is(it))
            {
                words.push(BLANK);
                arguments.push(self.expression()?);
            } else {
                break;
            }
        }
        self.close("]", opening, "[highest 3 of 4d6]")?;
        self.gathered.reads_and_calls += 1;
        let signature = self.gathered.signatures.number(&words.join(" "));
        Ok(ExprKind::Call(signature, arguments))
    }
}
