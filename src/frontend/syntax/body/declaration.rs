//! Declarations of local variables.

use super::Parser;
use crate::frontend::syntax::cxx_type::CxxType;
use crate::frontend::syntax::declarator::{
    InitialValue, declarators, is_attribute, is_builtin_type, is_macro_like, is_qualifier, is_typeof,
    points_to_code,
};
use crate::frontend::syntax::{Limit, TokenKind, Tokens};
use crate::model::body::{Expr, Statement, Storage};

impl Parser<'_, '_> {
    /// Whether a type and then a name stand at the cursor.
    pub(super) fn starts_declaration(&self) -> bool {
        let tokens = self.tokens;
        let Some(first) = tokens.word(self.at) else { return false };
        if is_qualifier(first) || is_attribute(first) || is_typeof(first) {
            return first != "__extension__" && !first.contains("asm");
        }
        let mut index = self.at + 1;
        loop {
            match tokens.text(index) {
                "::" => index += 2,
                "<" => match tokens.skip_angles(index) {
                    Some(end) => index = end,
                    None => return false,
                },
                "*" | "&" => index += 1,
                "(" => return points_to_code(tokens, index),
                _ => break,
            }
        }
        let is_macro_statement = is_macro_like(first) && index == self.at + 1 && !is_builtin_type(first);
        tokens.kind(index) == TokenKind::Word && !is_macro_statement && !matches!(first, "new" | "delete")
    }

    pub(super) fn declaration(&mut self, out: &mut Vec<Statement>) -> Result<(), Limit> {
        let range = self.at..self.statement_end();
        self.at = range.end + 1;
        let found = declarators(self.tokens, range.clone());
        let specifiers = range.start..found.first().map_or(range.start, |first| first.name_index);
        if self.find(specifiers.clone(), "extern").is_some() {
            return Ok(());
        }
        let has = |word| self.find(specifiers.clone(), word).is_some();
        let is_const = has("const");
        let storage = match (has("static"), has("__block")) {
            (true, _) => Storage::Static,
            (false, true) => Storage::Shared,
            (false, false) => Storage::Automatic,
        };
        for declared in found {
            let variable = declared.variable(self.tokens);
            let constructor =
                variable.type_name.clone().filter(|name| !declared.is_pointer && !is_builtin_type(name));
            let value_tokens = declared.value.with_delimiters();
            let value = match (declared.value, constructor) {
                (InitialValue::Parenthesized(inside), _)
                    if inside.is_empty() && self.dialect.cxx_names().is_some() =>
                {
                    continue;
                }
                _ if self.dialect.cxx_names().is_some() => {
                    let mut written = CxxType::parse(self.tokens, specifiers.clone());
                    (written.is_indirect, written.is_array) =
                        (declared.is_pointer, self.tokens.is(declared.name_index + 1, b'['));
                    self.cxx_local(&variable.name, written, value_tokens, self.place(declared.name_index))?
                }
                (InitialValue::Assigned(range) | InitialValue::Braced(range), _) => {
                    Some(self.within(range, Self::sequence)?)
                }
                (InitialValue::Parenthesized(range), Some(class)) => {
                    let place = self.place(declared.name_index);
                    let arguments = self.within(range, Self::list)?;
                    Some(Expr::Call { callee: Box::new(Expr::Name(class, place)), arguments, place })
                }
                (InitialValue::Parenthesized(_), None) => continue,
                (InitialValue::None, _) => None,
            };
            let is_reference = !is_const && self.tokens.is(declared.name_index.wrapping_sub(1), b'&');
            let alias = Statement::alias(&variable, value.as_ref().filter(|_| is_reference));
            out.push(Statement::Declare { variable, storage, value });
            out.extend(alias);
        }
        Ok(())
    }
}
