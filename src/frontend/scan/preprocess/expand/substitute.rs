//! Fills a macro's replacement with the arguments of one use, and applies `#`, `##` and `__VA_OPT__`.

use super::{Arguments, Expander};
use crate::frontend::scan::outline::{Role, TemplateToken};
use crate::frontend::scan::preprocess::macros::Macro;
use crate::frontend::syntax::lexer::next_token;
use crate::frontend::syntax::{Limit, MAX_MACRO_DEPTH, Token, TokenKind, Tokens};

impl<'s> Expander<'_, 's> {
    /// Appends the replacement `items` to `out`. `name` is the macro's name where it is used.
    pub(super) fn substitute(
        &mut self,
        found: Macro<'s>,
        items: &[TemplateToken],
        name: Token<'s>,
        arguments: &mut Arguments<'s>,
        out: &mut Vec<Token<'s>>,
    ) -> Result<(), Limit> {
        let template = found.template();
        let variadic =
            template.parameter_count.filter(|_| template.is_variadic).and_then(|count| count.checked_sub(1));
        let role = |index: usize| items.get(index).map_or(Role::Plain, |item| item.role);
        // Where the left operand of a `##` starts; it may be empty.
        let mut operand_start = out.len();
        let mut index = 0;
        while let Some(item) = items.get(index) {
            let follows_paste = role(index.wrapping_sub(1)) == Role::Paste;
            let token =
                Token { follows_space: item.follows_space, ..name.with(item.kind, item.span.of(found.text)) };
            let start = out.len();
            index += 1;
            match (item.role, role(index), variadic) {
                (Role::Paste, ..) => continue,
                (Role::Stringify, Role::Parameter(position), _) => {
                    index += 1;
                    out.push(token.with(TokenKind::String, self.stringify(arguments.written(position))?));
                }
                (Role::Stringify, Role::Optional, _) => {
                    let (end, mut optional) = (closing_item(items, index + 1), Vec::new());
                    let whole = &items[index..items.len().min(end + 1)];
                    self.deeper(|this| this.substitute(found, whole, name, arguments, &mut optional))?;
                    out.push(token.with(TokenKind::String, self.stringify(&optional)?));
                    index = end + 1;
                }
                (Role::Optional, _, Some(position)) => {
                    let end = closing_item(items, index);
                    if !self.expanded(arguments, position)?.is_empty() {
                        self.deeper(|this| {
                            this.substitute(found, &items[(index + 1).min(end)..end], name, arguments, out)
                        })?;
                    }
                    index = end + 1;
                }
                (Role::Parameter(position), next, _) if follows_paste || next == Role::Paste => {
                    out.extend_from_slice(arguments.written(position))
                }
                (Role::Parameter(position), ..) => out.extend_from_slice(self.expanded(arguments, position)?),
                _ => out.push(token),
            }
            self.spend(out.len() - start)?;
            if !follows_paste {
                operand_start = start;
            } else if variadic.map(Role::Parameter) == Some(item.role) && out.is(start.wrapping_sub(1), b',')
            {
                // GNU's `, ## args` drops the comma when the arguments are left out, but not when they are empty.
                let is_left_out =
                    variadic.is_some_and(|position| position == 0 || position >= arguments.ranges.len());
                out.truncate(if is_left_out && out.len() == start { start - 1 } else { out.len() });
            } else if operand_start < start && start < out.len() {
                self.paste(out, start)?;
            }
        }
        Ok(())
    }

    /// An argument with its macros expanded. That is done once for each use.
    fn expanded<'b>(
        &mut self,
        arguments: &'b mut Arguments<'s>,
        position: usize,
    ) -> Result<&'b [Token<'s>], Limit> {
        if arguments.expanded.get(position).is_none_or(Option::is_none) {
            let may_be_macro = |token: &Token<'_>| self.macros.may_define(token.text);
            if self.lookups.is_none() && !arguments.written(position).iter().any(may_be_macro) {
                return Ok(arguments.written(position));
            }
            arguments.expanded.resize_with(arguments.expanded.len().max(position + 1), || None);
            arguments.expanded[position] =
                Some(self.deeper(|this| this.rescan(arguments.written(position)))?);
        }
        Ok(arguments.expanded[position].as_ref().map_or(&[], |tokens| tokens))
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        self.argument_depth += 1;
        let result = if self.argument_depth > MAX_MACRO_DEPTH { Err(Limit::MacroDepth) } else { work(self) };
        self.argument_depth -= 1;
        result
    }

    /// Joins the token at `right` to the one before it, if the two spell one token.
    fn paste(&mut self, out: &mut Vec<Token<'s>>, right: usize) -> Result<(), Limit> {
        self.spend((out[right - 1].text.len() + out[right].text.len()) / 16)?;
        let joined = [out[right - 1].text, out[right].text].concat();
        if let Some((kind, _)) =
            next_token(joined.as_bytes(), 0).filter(|(_, range)| range.len() == joined.len())
        {
            out[right - 1] = out[right - 1].with(kind, self.files.keep(joined));
            out.remove(right);
        }
        Ok(())
    }

    fn stringify(&mut self, tokens: &[Token<'s>]) -> Result<&'s str, Limit> {
        self.spend(tokens.iter().map(|token| token.text.len() / 16 + 1).sum())?;
        let mut text =
            String::with_capacity(tokens.iter().map(|token| token.text.len() + 1).sum::<usize>() + 2);
        text.push('"');
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && token.follows_space {
                text.push(' ');
            }
            match token.kind {
                TokenKind::String | TokenKind::Character => {
                    text.push_str(&token.text.replace('\\', "\\\\").replace('"', "\\\""))
                }
                _ => text.push_str(token.text),
            }
        }
        text.push('"');
        Ok(self.files.keep(text))
    }
}

/// The index of the `)` that closes the `(` at `open`, or the end.
fn closing_item(items: &[TemplateToken], open: usize) -> usize {
    let mut depth = 0_i32;
    let closes = |item: &TemplateToken| {
        depth +=
            i32::from(item.kind == TokenKind::Punct(b'(')) - i32::from(item.kind == TokenKind::Punct(b')'));
        depth <= 0
    };
    items[open..].iter().position(closes).map_or(items.len(), |offset| open + offset)
}
