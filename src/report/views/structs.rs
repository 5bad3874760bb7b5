//! `loadlint model --only`: a class or category as the structs that Clang emits for it.
//!
//! A field that only a compiler can fill, such as a size, is a comment and never a guess.

use std::io::{self, Write};

use crate::report::terminal::{BOLD, DIM, printable};
use crate::report::wording;
use crate::view::{CategoryView, ClassView, MembersView, MethodView, ModelView};

pub fn write_structs(out: &mut dyn Write, model: &ModelView) -> io::Result<()> {
    let mut out = InitializerWriter { out, depth: 0, is_at_start: true };
    model.classes.iter().try_for_each(|class| write_class(&mut out, class))?;
    model.categories.iter().try_for_each(|category| write_category(&mut out, category))
}

fn write_class(out: &mut InitializerWriter<'_>, class: &ClassView) -> io::Result<()> {
    let ClassView { name, members, .. } = class;
    out.introduce(members, "__objc_classlist", "__objc_nlclslist")?;
    for (sign, symbol) in [('-', "CLASS"), ('+', "METACLASS")] {
        let is_meta = sign == '+';
        out.block(&format!("struct _class_t OBJC_{symbol}_$_{name}"), ";", |out| {
            if is_meta {
                out.comment(".isa is the metaclass of the root class")?;
            } else {
                out.field("isa", &format!("&OBJC_METACLASS_$_{name}"))?;
            }
            match &class.superclass {
                Some(superclass) => out.field("superclass", &format!("&OBJC_{symbol}_$_{superclass}"))?,
                None => out.comment(".superclass: none was seen")?,
            }
            out.field("cache", "&_objc_empty_cache")?;
            out.field("vtable", "NULL")?;
            out.field("ro", &format!("&_OBJC_{symbol}_RO_$_{name}"))
        })?;
        out.block(&format!("struct _class_ro_t _OBJC_{symbol}_RO_$_{name}"), ";", |out| {
            out.comment(".flags, .instanceStart, .instanceSize and the ivar layouts depend on the build")?;
            out.field("name", &format!("\"{name}\""))?;
            out.list("baseMethods", methods(members, sign))?;
            out.list("baseProtocols", protocols(members))?;
            let ivars = class.ivars.iter().filter(|_| !is_meta);
            out.list("ivars", ivars.map(|ivar| (format!("{{ \"{ivar}\" }}"), String::new())))?;
            out.list("properties", properties(members, is_meta))
        })?;
    }
    write_direct_methods(out, members)
}

fn write_category(out: &mut InitializerWriter<'_>, category: &CategoryView) -> io::Result<()> {
    let CategoryView { class, name, members } = category;
    out.introduce(members, "__objc_catlist", "__objc_nlcatlist")?;
    out.block(&format!("struct _category_t _OBJC_$_CATEGORY_{class}_$_{name}"), ";", |out| {
        out.field("name", &format!("\"{name}\""))?;
        out.field("cls", &format!("&OBJC_CLASS_$_{class}"))?;
        out.list("instance_methods", methods(members, '-'))?;
        out.list("class_methods", methods(members, '+'))?;
        out.list("protocols", protocols(members))?;
        out.list("properties", properties(members, false))?;
        out.list("class_properties", properties(members, true))
    })?;
    write_direct_methods(out, members)
}

fn write_direct_methods(out: &mut InitializerWriter<'_>, members: &MembersView) -> io::Result<()> {
    let mut methods = members.direct_methods.iter();
    methods.try_for_each(|method| out.comment(&format!("{} is direct, so it is in no list", method.name)))
}

/// An entry of a list, and a remark on it.
type Entry = (String, String);

fn methods(members: &MembersView, sign: char) -> impl Iterator<Item = Entry> {
    members.methods.iter().filter_map(move |MethodView { name, synthesized, types, line }| {
        let selector = name.strip_prefix(sign)?;
        let remarks = [
            synthesized.then(|| "synthesized".to_owned()),
            types.clone(),
            line.map(|line| format!("line {line}")),
        ];
        Some((format!("{{ \"{selector}\" }}"), Vec::from_iter(remarks.into_iter().flatten()).join("; ")))
    })
}

fn protocols(members: &MembersView) -> impl Iterator<Item = Entry> {
    members.protocols.iter().map(|name| (format!("&_OBJC_PROTOCOL_$_{name}"), String::new()))
}

fn properties(members: &MembersView, of_class: bool) -> impl Iterator<Item = Entry> {
    members.properties.iter().filter(move |property| property.class_property == of_class).map(|property| {
        let setter = property.setter.as_ref().map_or("readonly".to_owned(), |name| format!("setter {name}"));
        (format!("{{ \"{}\" }}", property.name), format!("getter {}, {setter}", property.getter))
    })
}

/// Writes indented C initializers.
struct InitializerWriter<'a> {
    out: &'a mut dyn Write,
    depth: usize,
    is_at_start: bool,
}

impl InitializerWriter<'_> {
    fn introduce(&mut self, members: &MembersView, list: &str, nonlazy_list: &str) -> io::Result<()> {
        if !std::mem::take(&mut self.is_at_start) {
            writeln!(self.out)?;
        }
        self.comment(&wording::place(&members.location))?;
        let reason = &members.reason;
        self.comment(&match members.nonlazy {
            true => format!("Non-lazy ({reason}): listed in {list} and {nonlazy_list}"),
            false => format!("Lazy ({reason}): listed in {list} only"),
        })
    }

    fn block(
        &mut self,
        head: &str,
        end: &str,
        body: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let style = if self.depth == 0 { BOLD } else { Default::default() };
        self.line(format_args!("{style}{}{style:#} = {{", printable(head)))?;
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        self.line(format_args!("}}{end}"))
    }

    fn list(&mut self, field: &str, entries: impl Iterator<Item = Entry>) -> io::Result<()> {
        let mut entries = entries.peekable();
        if entries.peek().is_none() {
            return self.field(field, "NULL");
        }
        self.block(&format!(".{field}"), ",", |out| {
            entries.try_for_each(|(entry, remark)| match (printable(&entry), printable(&remark)) {
                (entry, remark) if remark.is_empty() => out.line(format_args!("{entry},")),
                (entry, remark) => out.line(format_args!("{entry}, {DIM}// {remark}{DIM:#}")),
            })
        })
    }

    fn field(&mut self, field: &str, value: &str) -> io::Result<()> {
        self.line(format_args!(".{field} = {},", printable(value)))
    }

    fn comment(&mut self, text: &str) -> io::Result<()> {
        self.line(format_args!("{DIM}// {}{DIM:#}", printable(text)))
    }

    fn line(&mut self, text: std::fmt::Arguments<'_>) -> io::Result<()> {
        writeln!(self.out, "{}{text}", "    ".repeat(self.depth))
    }
}
