//! An AnyDice program's text to its syntax.
//!
//! ```text
//! statement = VARIABLE ":" expr | "if" expr block ("else" "if" expr block)* ("else" block)?
//!           | "loop" VARIABLE "over" expr block
//!           | "result" ":" expr                                      only in a function, last in its block
//!           | "output" expr ("named" TEXT)? | "set" TEXT "to" (expr | TEXT)      only outside functions
//!           | "function" ":" (word | VARIABLE (":" ("n"|"s"|"d"|"?"))?)* block   likewise
//! expr      = operand (operator operand)*      tightest first: d, @, ^, * /, + -, comparisons, & |
//! operand   = ("d" | "+" | "-" | "!" | "#")* (NUMBER | VARIABLE | "(" expr ")" | sequence | call)
//! sequence  = "{" (expr (".." expr)? (":" expr)?),* "}"
//! call      = "[" (word | expr)* "]"
//! ```

mod cursor;
mod expressions;
mod hints;
mod lexer;
mod resemblance;
mod statements;

pub(super) use resemblance::resembles_a_program;
pub(super) use statements::parse;
