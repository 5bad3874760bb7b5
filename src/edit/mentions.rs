//! The places where a file may use a selector, each with its receiver and the tokens that spell it.

use memchr::memmem;

use super::codebase::{CodeFile, Codebase};
use super::receivers::{Receiver, Typer};
use crate::frontend::selectors::{Access, first_keyword, with_small_initial};
use crate::frontend::syntax::{TokenKind, Tokens};
use crate::model::{Property, Side};
use crate::source::Place;

pub struct Mention<'c, 's> {
    pub file: &'c CodeFile<'s>,
    pub form: Form,
    pub receiver: Receiver<'s>,
    /// The tokens of the keywords, or the one token that stands for them all. There is at least one.
    pub keywords: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Send,
    Selector,
    Dot(Access),
    /// `@dynamic name`.
    Dynamic,
    String,
    /// A name given to a macro, which may make anything of it.
    MacroArgument,
    /// A message with an `#if` among its keywords.
    SplitSend,
    /// A keyword that touches a space outside ASCII, which clang accepts and the lexer takes for a letter.
    OddlySpaced,
}

impl Mention<'_, '_> {
    /// Whether this assigns to a getter's name. A rename must change that too, but it sends only the setter.
    pub fn assigns_to_getter(&self, selector: &str) -> bool {
        self.form == Form::Dot(Access::Write) && !selector.contains(':')
    }

    pub fn place(&self) -> Place {
        self.file.written.tokens[self.keywords[0]].place()
    }
}

/// The property that a setter sets: `name` for `setName:`, and `URL` for `setURL:`.
pub fn property_of_setter(selector: &str) -> Option<String> {
    let name = selector.strip_prefix("set")?.strip_suffix(':').filter(|name| !name.contains(':'))?;
    let rest = name.strip_prefix(|first: char| !first.is_lowercase())?;
    let is_acronym = rest.starts_with(char::is_uppercase);
    Some(if is_acronym { name.to_owned() } else { with_small_initial(name) })
}

/// Every mention of a selector, in the order of the files. For a getter, that includes assignments to its name.
pub fn mentions<'c, 's>(codebase: &'c Codebase<'s>, selector: &str) -> Vec<Mention<'c, 's>> {
    mentions_in(codebase, codebase.files.iter(), selector)
}

/// The mentions in some of the codebase's files.
pub fn mentions_in<'c, 's>(
    codebase: &'c Codebase<'s>,
    files: impl Iterator<Item = &'c CodeFile<'s>>,
    selector: &str,
) -> Vec<Mention<'c, 's>> {
    let keyword = first_keyword(selector);
    let property = property_of_setter(selector);
    // A setter and its property differ in the case of one letter.
    let common = property.as_ref().map_or(keyword, |name| name.get(1..).unwrap_or_default());
    let is_set = |word: &str| {
        property.is_some() && word.ends_with(common) && Property::default_setter(word) == selector
    };
    let (finder, mut found) = (memmem::Finder::new(common), Vec::new());
    for file in files.filter(|file| finder.find(file.written.text.as_bytes()).is_some()) {
        let typer = Typer::new(codebase, file);
        for (at, token) in file.written.tokens.iter().enumerate() {
            let mention = match token.kind {
                TokenKind::Word if token.text == keyword => of_keyword(file, typer, at, selector),
                TokenKind::Word if is_set(token.text) => {
                    of_property(file, typer, at).filter(|it| it.form != Form::Dot(Access::Read))
                }
                TokenKind::Word if !token.text.is_ascii() && token.text.contains(char::is_whitespace) => {
                    let is_part = |word: &str| is_set(word) || selector.split(':').any(|part| part == word);
                    token
                        .text
                        .split_whitespace()
                        .any(is_part)
                        .then(|| unresolved(file, Form::OddlySpaced, at))
                }
                TokenKind::String => {
                    let mut keys = file.written.keys(at);
                    keys.any(|key| key == selector || is_set(key)).then(|| unresolved(file, Form::String, at))
                }
                _ => None,
            };
            found.extend(mention);
        }
    }
    found
}

fn unresolved<'c, 's>(file: &'c CodeFile<'s>, form: Form, at: usize) -> Mention<'c, 's> {
    Mention { file, form, receiver: Receiver::Unknown, keywords: vec![at] }
}

fn of_keyword<'c, 's>(
    file: &'c CodeFile<'s>,
    typer: Typer<'c, 's>,
    at: usize,
    selector: &str,
) -> Option<Mention<'c, 's>> {
    let (written, open) = (&file.written, file.written.parent(at));
    if let Some(open) = open
        && let Some(inside) = written.inside(open)
    {
        if let Some(send) = written.send(open).filter(|send| send.keywords.contains(&at)) {
            if send.selector == selector && send.keywords[0] == at {
                return Some(Mention {
                    file,
                    form: Form::Send,
                    receiver: typer.of(send.receiver),
                    keywords: send.keywords,
                });
            }
            let has_all = selector.split_inclusive(':').all(|part| send.selector.contains(part));
            return (has_all && written.has_directive(inside)).then(|| unresolved(file, Form::SplitSend, at));
        }
        if written.selector_expression(open).is_some() {
            let keywords = inside.clone().filter(|at| written.tokens.word(*at).is_some()).collect();
            let is_it = at == inside.start && written.joined(inside) == selector;
            return is_it.then(|| Mention {
                file,
                form: Form::Selector,
                receiver: target_of(file, typer, open - 2),
                keywords,
            });
        }
        if selector.contains(':')
            && written.tokens.is(open, b'(')
            && written.joined(at..inside.end).starts_with(selector)
        {
            let is_argument = matches!(written.before(at, 1), "(" | ",");
            return is_argument.then(|| unresolved(file, Form::MacroArgument, at));
        }
    }
    if selector.contains(':') { None } else { of_property(file, typer, at) }
}

fn of_property<'c, 's>(file: &'c CodeFile<'s>, typer: Typer<'c, 's>, at: usize) -> Option<Mention<'c, 's>> {
    let (written, tokens) = (&file.written, &file.written.tokens[..]);
    let (before, next) = (written.before(at, 1), tokens.text(at + 1));
    if let Some(access) = written.dot_access(at) {
        return Some(Mention {
            file,
            form: Form::Dot(access),
            receiver: typer.before_dot(at - 1),
            keywords: vec![at],
        });
    }
    let list_start = (0..at).rfind(|index| tokens.word(*index).is_none() && !tokens.is(*index, b','));
    if list_start.is_some_and(|start| tokens.directive(start) == Some("dynamic")) {
        let receiver = Receiver::Object(file.declarations.container_at(at)?.name, Side::Instance);
        return Some(Mention { file, form: Form::Dynamic, receiver, keywords: vec![at] });
    }
    let definition = written.macro_at(at);
    if definition.is_some_and(|it| it.body.len() == 1 && !it.parameters.contains(&tokens.text(at))) {
        return Some(unresolved(file, Form::MacroArgument, at));
    }
    let open = written.parent(at).filter(|open| tokens.is(*open, b'(') && written.is_postfix(*open))?;
    let is_call = !matches!(written.before(open, 1), "if" | "while" | "switch" | "property");
    let is_argument = is_call && matches!(before, "(" | ",") && matches!(next, ")" | "," | ".");
    let is_variable = !typer.locals(tokens.text(at), at).is_empty()
        || definition.is_some_and(|it| it.parameters.contains(&tokens.text(at)));
    (is_argument && !is_variable).then(|| unresolved(file, Form::MacroArgument, at))
}

/// The object that the `@selector` at `start` is meant for, where the call around it tells.
fn target_of<'s>(file: &CodeFile<'s>, typer: Typer<'_, 's>, start: usize) -> Receiver<'s> {
    let written = &file.written;
    let Some(open) = written.parent(start) else { return Receiver::Unknown };
    if let Some(send) = written.send(open) {
        let keyword = written.before(start, 2);
        return match keyword {
            "respondsToSelector" | "methodForSelector" => typer.of(send.receiver),
            _ if keyword.starts_with("performSelector") => typer.of(send.receiver),
            "action" | "selector" if written.before(start, 3) == "self" => typer.of_self(start),
            _ => Receiver::Unknown,
        };
    }
    let first_argument =
        || written.arguments(open.checked_sub(1)?)?.into_iter().next().map(|it| typer.of(it));
    match (written.before(open, 1), first_argument()) {
        ("objc_getAssociatedObject" | "objc_setAssociatedObject", Some(object)) => object,
        ("class_getInstanceMethod", Some(Receiver::Object(class, _))) => {
            Receiver::Object(class, Side::Instance)
        }
        ("class_getClassMethod", Some(Receiver::Object(class, _))) => Receiver::Object(class, Side::Class),
        _ => Receiver::Unknown,
    }
}
