//! Reads the interfaces in a header that class-dump, RuntimeBrowser, classdump-dyld or ipsw wrote.
//!
//! Such a header has no macros, so it needs only the lexer.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::framework_of;
use crate::catalog::DumpedClass;
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{Token, Tokens};
use crate::model::{Name, Property, Side};
use crate::source::FileId;

/// Dumps repeat these properties of the `NSObject` protocol in every class that adopts it.
const INHERITED_PROPERTIES: [&str; 4] = ["debugDescription", "description", "hash", "superclass"];

/// What each interface gives its class. `framework` is the one that the header's path names.
pub fn classes(text: &str, file: FileId, framework: Option<Name>) -> Vec<DumpedClass> {
    let mut tokens = Vec::new();
    Text { text, file, offset: 0, version: 0 }.lex(&mut tokens);
    let header = Header { tokens: &tokens, images: image_comments(text), framework };
    let starts = (0..tokens.len()).filter(|at| tokens.directive(*at) == Some("interface"));
    starts.flat_map(|at| header.interface(at + 2)).collect()
}

/// The comments that say which image the code after them comes from, each with its offset.
fn image_comments(text: &str) -> Vec<(usize, Name)> {
    static IMAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:Image|Source|File):[ \t]+(/[^\n*]+)").expect("the pattern is valid")
    });
    let image = |found: regex::Match<'_>| Some((found.start(), framework_of(found.as_str().trim_end())?));
    IMAGE.find_iter(text).filter_map(image).collect()
}

struct Header<'h> {
    tokens: &'h [Token<'h>],
    images: Vec<(usize, Name)>,
    framework: Option<Name>,
}

impl Header<'_> {
    /// The class or category whose name is at `start`, then what other images add to it.
    fn interface(&self, start: usize) -> Vec<DumpedClass> {
        let tokens = self.tokens;
        let Some(name) = tokens.word(start).filter(|_| !tokens.is(start + 1, b'.')) else {
            return Vec::new();
        };
        let after = if tokens.is(start + 1, b'<') { tokens.skip_angles(start + 1) } else { None };
        let after = after.unwrap_or(start + 1);
        let part = |framework| DumpedClass { name: name.into(), framework, ..DumpedClass::default() };
        let mut parts = vec![DumpedClass {
            is_definition: !tokens.is(after, b'('),
            superclass: tokens.word(after + 1).filter(|_| tokens.is(after, b':')).map(Name::new),
            ..part(self.framework_at(start))
        }];
        let mut accessors = Vec::new();
        let mut at = after;
        while at < tokens.len() && !matches!(tokens.directive(at), Some("end" | "interface" | "protocol")) {
            let side =
                [Side::Class, Side::Instance].into_iter().find(|side| tokens.is(at, side.sign() as u8));
            if let Some(side) = side.filter(|_| tokens.is(at + 1, b'(')) {
                let declaration = self.up_to_semicolon(tokens.skip(at + 1));
                let framework = self.framework_at(at);
                if parts.last().is_some_and(|last| last.framework != framework) {
                    parts.push(part(framework));
                }
                let last = parts.len() - 1;
                parts[last]
                    .methods
                    .extend(self.selector(declaration.clone()).map(|selector| (side, selector)));
                at = declaration.end;
            } else if tokens.directive(at) == Some("property") {
                let declaration = self.up_to_semicolon(at + 2);
                accessors.extend(self.accessors(declaration.clone()));
                at = declaration.end;
            } else {
                at = tokens.skip(at);
            }
        }
        // class-dump leaves accessors out. RuntimeBrowser lists them, each under the image that has it.
        if parts.len() > 1 {
            accessors.clear();
        }
        parts[0].methods.extend(accessors);
        parts
    }

    fn framework_at(&self, token: usize) -> Option<Name> {
        let before = self.images.partition_point(|(offset, _)| *offset < self.tokens[token].offset as usize);
        self.images[..before].last().map(|(_, name)| name).or(self.framework.as_ref()).cloned()
    }

    fn up_to_semicolon(&self, start: usize) -> Range<usize> {
        let mut end = start;
        while end < self.tokens.len() && !self.tokens.is(end, b';') && !self.tokens.is(end, b'@') {
            end = self.tokens.skip(end);
        }
        start..end
    }

    /// The selector of a method whose return type has been passed.
    fn selector(&self, declaration: Range<usize>) -> Option<Name> {
        let tokens = self.tokens;
        let mut selector = tokens.word(declaration.start)?.to_owned();
        let mut at = declaration.start + 1;
        while at < declaration.end {
            if tokens.is(at, b':') {
                // A word right after a type is a parameter's name, so this part of the selector has no keyword.
                let has_keyword = at > declaration.start + 1 && !tokens.is(at - 2, b')');
                selector.push_str(tokens.word(at - 1).filter(|_| has_keyword).unwrap_or_default());
                selector.push(':');
            }
            at = tokens.skip(at);
        }
        Some(selector.into())
    }

    /// The getter and any setter of a property.
    fn accessors(&self, declaration: Range<usize>) -> Vec<(Side, Name)> {
        let tokens = self.tokens;
        let attributes =
            if tokens.is(declaration.start, b'(') { tokens.inside(declaration.start) } else { 0..0 };
        let attribute = |name| attributes.clone().find(|at| tokens.word(*at) == Some(name));
        let value = |name| tokens.word(attribute(name)? + 2);
        let block = declaration.clone().find(|at| tokens.is(*at, b'^'));
        let name = tokens.word(block.map_or(declaration.end - 1, |caret| caret + 1));
        let Some(name) = name.filter(|name| !INHERITED_PROPERTIES.contains(name)) else { return Vec::new() };

        let side = if attribute("class").is_some() { Side::Class } else { Side::Instance };
        let getter = Name::new(value("getter").unwrap_or(name));
        let setter =
            value("setter").map_or_else(|| Property::default_setter(name), |it| Name::joined(&[it, ":"]));
        let setter = attribute("readonly").is_none().then_some(setter);
        std::iter::once(getter).chain(setter).map(|selector| (side, selector)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::catalog::{Detail, write_table};
    use crate::source::Sources;

    fn table(header: &str) -> Vec<String> {
        let file = Sources::new("/".into()).id(Path::new("/A.h"));
        write_table(&classes(header, file, None), Detail::Full).lines().skip(1).map(str::to_owned).collect()
    }

    #[test]
    fn class_dump_leaves_accessors_to_its_properties() {
        let header = "@protocol P\n- (void)no;\n@end\n@interface Tab : UIView <P>\n{\n struct { int a:1; } _flags;\n}\n\
            @property(nonatomic, getter=isOn) _Bool on; // @synthesize on=_on;\n\
            @property(readonly) unsigned long long hash;\n@property(class, readonly) void (^done)(int);\n\
            - (void).cxx_destruct;\n+ (id)with:(struct { int a:1; })arg1 :(id)arg2\n and:(id)arg3; // IMP=0x1\n@end\n\
            @interface NSString (Tab)\n- (id)tab;\n@end";
        assert_eq!(table(header), ["NSString -tab", "Tab :UIView +done +with::and: -isOn -setOn:"]);
    }

    #[test]
    fn runtime_browser_names_an_image_for_each_method() {
        let header = "/* Generated by RuntimeBrowser\n   Image: /S/Base.framework/Base\n */\n@interface Text : NSObject\n\
            @property (readonly) id chat;\n// Image: /S/Base.framework/Base\n- (void)setImage:(id /* block */)arg1;\n\
            // Image: /S/PrivateFrameworks/Chat.framework/Chat\n- (id)chat;\n@end";
        assert_eq!(table(header), ["Text :NSObject @Base -setImage:", "Text @Chat -chat"]);
    }

    #[test]
    fn classdump_dyld_names_the_image_at_the_top() {
        let header = "/*\n* Image Source: /usr/lib/libobjc.A.dylib\n*/\n@interface Root {\n}\n-(void)a:(id)arg1 b:(/*^block*/id)arg2 ;\n@end";
        assert_eq!(table(header), ["Root : @libobjc -a:b:"]);
    }

    #[test]
    fn a_header_that_is_cut_short_gives_what_it_has() {
        let header = "@interface A : B\n@property (getter=x) id y;\n- (void)a:(id)b c:(id)d;\n@end";
        for length in 0..header.len() {
            assert!(table(&header[..length]).len() <= 1);
        }
    }
}
