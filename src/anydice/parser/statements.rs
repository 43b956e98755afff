//! Statements, blocks and the definitions of functions.

use std::sync::Arc;

use super::cursor::Parser;
use super::lexer::{Kind, Token, is_variable_letter};
use crate::anydice::syntax::{
    BLANK, Function, Loop, NamePart, ParameterKind, Place, Program, Setting, Statement,
};
use crate::diagnostic::{Result, Source};

const FUNCTION: &str = "function: double N:n { result: 2 * N }";
const LOOP: &str = "loop N over {1..6} { output Nd6 }";
const SET: &str = "set \"explode depth\" to 5";
const SETTINGS: [&str; 3] = ["position order", "maximum function depth", "explode depth"];

pub(in crate::anydice) fn parse(source: &Arc<Source>) -> Result<Program> {
    let (mut parser, mut body) = (Parser::new(source), Vec::new());
    while parser.peek().kind != Kind::End {
        body.push(parser.statement()?);
    }
    let gathered = parser.gathered;
    Ok(Program {
        source: source.clone(),
        body,
        functions: gathered.functions,
        variables: gathered.variables.all,
        signatures: gathered.signatures.all,
        constants: gathered.constants,
        warnings: gathered.warnings,
    })
}

impl Parser<'_> {
    fn statement(&mut self) -> Result<Statement> {
        let first = self.peek();
        if self.is_in_function && ["output", "set", "function"].iter().any(|it| first.is(it)) {
            let message = format!("`{}` cannot be used inside a function", first.text);
            return Err(self.error(message, first.place).help(
                "move it after the function's closing `}`, or add that `}` if it is missing",
            ));
        }
        if first.kind == Kind::Variable
            && !(first.text == "D" && self.ahead(1).kind == Kind::Number)
        {
            self.next();
            self.expect(":", "BONUS: 3")?;
            let slot = self.gathered.variables.number(first.text);
            Ok(Statement::Assign(slot, self.expression()?))
        } else if self.eat("if") {
            self.conditional()
        } else if self.eat("loop") {
            self.repetition()
        } else if self.eat("result") {
            self.result(first)
        } else if self.eat("output") {
            let value = self.expression()?;
            let name = self.eat("named").then(|| self.output_name()).transpose()?;
            Ok(Statement::Output(value, name))
        } else if self.eat("set") {
            self.setting().map(Statement::Set)
        } else if self.eat("function") {
            self.definition(first)
        } else {
            let example = match self.is_in_function {
                true => "result: 3d6",
                false => "output 3d6",
            };
            Err(self.unexpected("a statement", example))
        }
    }

    fn block(&mut self, example: &str) -> Result<Vec<Statement>> {
        let (opening, mut statements) = (self.peek(), Vec::new());
        self.expect("{", example)?;
        while !self.peek().is("}") && self.peek().kind != Kind::End {
            statements.push(self.nested(Self::statement)?);
        }
        self.close("}", opening, example)?;
        Ok(statements)
    }

    fn conditional(&mut self) -> Result<Statement> {
        const EXAMPLE: &str = "if N > 3 { X: 1 } else { X: 0 }";
        let mut arms = Vec::new();
        let otherwise = loop {
            arms.push((self.expression()?, self.block(EXAMPLE)?));
            if !self.eat("else") {
                break Vec::new();
            }
            if !self.eat("if") {
                break self.block(EXAMPLE)?;
            }
        };
        Ok(Statement::If { arms, otherwise })
    }

    fn repetition(&mut self) -> Result<Statement> {
        if self.peek().kind != Kind::Variable {
            return Err(self.unexpected("a variable in capitals", LOOP));
        }
        let name = self.next().text;
        self.expect("over", LOOP)?;
        let results = self.gathered.results;
        Ok(Statement::Loop(Loop {
            slot: self.gathered.variables.number(name),
            over: self.expression()?,
            body: self.block(LOOP)?,
            may_leave: self.gathered.results > results,
        }))
    }

    fn result(&mut self, keyword: Token) -> Result<Statement> {
        if !self.is_in_function {
            return Err(self
                .error(
                    "`result:` can be used only inside a function",
                    keyword.place,
                )
                .help("to show a value, write `output` before it"));
        }
        self.expect(":", "result: N + 1")?;
        let value = self.expression()?;
        if !self.peek().is("}") && self.peek().kind != Kind::End {
            return Err(self
                .unexpected("`}`", "if N = 6 { result: 1 }")
                .note("`result:` must be the last thing in its block"));
        }
        self.gathered.results += 1;
        Ok(Statement::Result(value))
    }

    fn text(&mut self, example: &str) -> Result<(String, Place)> {
        if self.peek().kind != Kind::Text {
            return Err(self.unexpected("text in double quotes", example));
        }
        let token = self.next();
        Ok((token.text.to_owned(), token.place))
    }

    /// `[X]` stands for a variable. Any other brackets are plain text.
    fn output_name(&mut self) -> Result<Vec<NamePart>> {
        let (text, place) = self.text("output 3d6 named \"strength\"")?;
        let quote = self.source.text[place.start..].chars().next();
        let mut start = place.start + quote.map_or(0, char::len_utf8);
        let mut parts = Vec::new();
        for (index, piece) in text.split('[').enumerate() {
            let name = piece.split_once(']').filter(|(name, _)| {
                index > 0 && !name.is_empty() && name.chars().all(is_variable_letter)
            });
            match name {
                Some((name, after)) => {
                    let (slot, end) = (self.gathered.variables.number(name), start + name.len());
                    parts.push(NamePart::Variable(slot, Place { start, end }));
                    parts.push(NamePart::Text(after.to_owned()));
                }
                None if index == 0 => parts.push(NamePart::Text(piece.to_owned())),
                None => parts.push(NamePart::Text(format!("[{piece}"))),
            }
            start += piece.len() + 1;
        }
        Ok(parts)
    }

    fn setting(&mut self) -> Result<Setting> {
        let (name, place) = self.text(SET)?;
        self.expect("to", SET)?;
        match name.as_str() {
            "maximum function depth" => Ok(Setting::FunctionDepth(self.expression()?)),
            "explode depth" => Ok(Setting::ExplodeDepth(self.expression()?)),
            "position order" => {
                let (order, place) = self.text("set \"position order\" to \"lowest first\"")?;
                match order.as_str() {
                    "lowest first" => Ok(Setting::LowestFirst(true)),
                    "highest first" => Ok(Setting::LowestFirst(false)),
                    _ => Err(self
                        .error(format!("\"{order}\" is no position order"), place)
                        .help("write \"highest first\" or \"lowest first\"")),
                }
            }
            _ => Err(self
                .error(format!("there is no setting called \"{name}\""), place)
                .suggest(&name, SETTINGS)
                .help(format!("the settings are \"{}\"", SETTINGS.join("\", \"")))),
        }
    }

    fn definition(&mut self, keyword: Token) -> Result<Statement> {
        self.expect(":", FUNCTION)?;
        let (mut words, mut slots, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
        while matches!(self.peek().kind, Kind::Word | Kind::Variable) {
            let part = self.next();
            if part.kind == Kind::Word {
                words.push(part.text);
            } else {
                words.push(BLANK);
                slots.push(self.gathered.variables.number(part.text));
                kinds.push(self.parameter_kind()?);
            }
        }
        let place = self.since(keyword.place);
        (self.is_in_function, self.height) = (true, 0);
        let body = self.block(FUNCTION)?;
        self.is_in_function = false;
        self.gathered.functions.push(Function {
            signature: self.gathered.signatures.number(&words.join(" ")),
            slots,
            kinds,
            body,
            height: self.height,
            place,
        });
        Ok(Statement::Define(self.gathered.functions.len() - 1))
    }

    fn parameter_kind(&mut self) -> Result<ParameterKind> {
        if !self.eat(":") || self.eat("?") {
            Ok(ParameterKind::Any)
        } else if self.eat("n") {
            Ok(ParameterKind::Number)
        } else if self.eat("s") {
            Ok(ParameterKind::Sequence)
        } else if self.eat("d") {
            Ok(ParameterKind::Die)
        } else {
            Err(self.unexpected("`n` (a number), `s` (a sequence) or `d` (dice)", FUNCTION))
        }
    }
}
