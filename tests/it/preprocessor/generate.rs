//! Valid sources that use the preprocessor in odd ways, from a seed. The source to compile is `Main.mm`.

use fastrand::Rng;

pub const UNICODE_SPACES: [char; 3] = ['\u{a0}', '\u{3000}', '\u{2009}'];
const STEPS: usize = 120;
const NESTING: usize = 2;
const SWITCHES: [&str; 4] = ["ON", "OFF", "LEVEL", "MODE"];

/// Macros that accept any arguments, so that every use of them is valid.
const TOOLS: &str = r#"
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
#define SAME(...) __VA_ARGS__
#define FIRST(first, ...) first
#define REST(first, ...) __VA_ARGS__
#define GNU(first, rest...) f(first, ## rest)
#define OPTIONAL(first, ...) first __VA_OPT__(+ (__VA_ARGS__) +) end
#define QUOTED_OPTION(first, ...) #__VA_OPT__(x first)
#define TWICE(first, ...) first first
#define PASTE(first, ...) p_ ## first ## _q
#define SELF(...) SELF(1 __VA_ARGS__)
#define PING(...) PONG(__VA_ARGS__) ping
#define PONG(...) PING(__VA_ARGS__) pong
#define NOTHING
#define DEFER(name, ...) name NOTHING
#define LATER SAME
#define HEADER "Once.h"
"#;

struct Writer {
    random: Rng,
    classes: usize,
}

pub fn macros_and_conditions(seed: u64) -> Vec<(String, String)> {
    let mut writer = Writer { random: Rng::with_seed(seed), classes: 0 };
    let steps: String = (0..STEPS).map(|_| writer.step(NESTING)).collect();
    let files = [
        ("Main.mm", writer.respell(&format!("{TOOLS}{steps}"))),
        ("Once.h", "#pragma once\n#undef MODE\n#define MODE 7\n".into()),
        ("Flip.h", "#ifdef ON\n#undef ON\n#else\n#define ON 1\n#endif\n".into()),
    ];
    files.map(|(name, text)| (name.to_owned(), text)).into()
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn step(&mut self, depth: usize) -> String {
        let switch = self.pick(&SWITCHES);
        match self.random.u8(..14) {
            0 | 1 => format!("#undef {switch}\n#define {switch} {}\n", self.constant()),
            2 => format!("#undef {switch}\n"),
            3 => format!("#pragma {}_macro(\"{switch}\")\n", self.pick(&["push", "pop"])),
            4 => format!("#{} {}\n", self.pick(&["include", "import"]), self.pick(&["\"Flip.h\"", "HEADER"])),
            // In an arm that is not taken, clang does let these open a comment.
            5 if depth == NESTING && self.random.bool() => {
                self.pick(&["#pragma mark - image/* types\n", "#warning don't /* mind\n"]).into()
            }
            5 => self.distraction().into(),
            6..10 if depth > 0 => self.conditional(depth - 1),
            _ => self.class(),
        }
    }

    fn distraction(&mut self) -> &'static str {
        self.pick(&[
            "/* #define ON 9\n#undef OFF */\n",
            "// a comment \\\n#undef LEVEL\n",
            "const char *raw = R\"x(\n#undef MODE\n)x\";\n",
            "const char *text = \"/*\", quote = '\"';\n",
            "/*\n<<<<<<< ours\n=======\n>>>>>>> theirs\n*/\n",
            "#\n",
            "/**/ # /**/ undef /**/ OFF\n",
        ])
    }

    fn conditional(&mut self, depth: usize) -> String {
        let first = match self.random.u8(..6) {
            0 => format!("{} {}", self.pick(&["ifdef", "ifndef"]), self.pick(&SWITCHES)),
            _ => format!("if {}", self.expression(3)),
        };
        let second = self.expression(2);
        let [a, b, c] = [(); 3].map(|()| self.class() + &self.step(depth));
        format!("#{first}\n{a}#elif {second}\n{b}#else\n{c}#endif\n")
    }

    fn constant(&mut self) -> &'static str {
        self.pick(&[
            "0",
            "1",
            "2",
            "-1",
            "0u",
            "3U",
            "017",
            "0b101",
            "1'000",
            "0xffffffffUL",
            "0x8000000000000000",
            "~0UL",
            "9223372036854775807LL",
            "'a'",
            "'\\n'",
            "'\\377'",
            "'\\x41'",
            "'\\''",
            "'ab'",
            "L'a'",
            "u'a'",
            "true",
            "false",
        ])
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 {
            let switch = self.pick(&SWITCHES);
            return match self.random.u8(..8) {
                0 => format!("defined {switch}"),
                1 => format!("defined ( {switch} )"),
                2 => format!("SAME({switch})"),
                3 => self.question().into(),
                _ => self.constant().into(),
            };
        }
        let [a, b] = [(); 2].map(|()| {
            let inner = self.random.usize(..depth);
            self.expression(inner)
        });
        match self.random.u8(..8) {
            0 => format!("{} {a}", self.pick(&["!", "~", "-", "+", "not", "compl"])),
            1 => format!("({a} ? {b} : {})", self.constant()),
            2 => format!("(({a}) {} (({b}) & 63 | 1))", self.pick(&["/", "%", "<<", ">>"])),
            3 => format!("({a} {} {b})", self.pick(&["<", ">", "<=", ">="])),
            _ => {
                let operators = [
                    "||", "&&", "or", "and", "|", "^", "&", "bitor", "xor", "==", "not_eq", "<", "+", "-",
                    "*",
                ];
                format!("{a} {} {b}", self.pick(&operators))
            }
        }
    }

    fn question(&mut self) -> &'static str {
        self.pick(&[
            "__has_include(HEADER)",
            "__has_include(\"Flip.h\")",
            "__has_include(<ON/Flip.h>)",
            "defined(__has_include)",
            "defined(__has_nothing)",
            "defined(__FILE__)",
            "__has_feature(__blocks__)",
            "__is_target_os(ios)",
            "__is_target_arch(x86_64)",
            "__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__",
            "__SIZEOF_LONG__",
            "__LINE__ % 2",
        ])
    }

    /// A class whose runtime name spells out what some macros expand to.
    fn class(&mut self) -> String {
        self.classes += 1;
        let (name, text) = (format!("C{}", self.classes), self.tokens(3));
        format!(
            "__attribute__((objc_runtime_name(EXPANDED({name} {text})))) @interface {name} @end @implementation {name} @end\n"
        )
    }

    fn tokens(&mut self, depth: usize) -> String {
        const CALLED: [&str; 12] = [
            "TEXT",
            "SAME",
            "FIRST",
            "REST",
            "GNU",
            "OPTIONAL",
            "QUOTED_OPTION",
            "TWICE",
            "SELF",
            "PING",
            "LATER",
            "DEFER(SAME)",
        ];
        match self.random.u8(..8) {
            _ if depth == 0 => self
                .pick(&["a", "ON", "LEVEL", "", "NOTHING", "1.5e+3", "\"s\\n\"", "'\"'", "<<=", "SAME"])
                .into(),
            0 => format!("PASTE({})", self.pick(&["a", "ON", "", "1"])),
            1 => format!("{} {}", self.tokens(depth - 1), self.tokens(0)),
            2 => format!("({}, {})", self.tokens(depth - 1), self.tokens(0)),
            3 => format!("{{ {} }}", self.tokens(depth - 1)),
            _ => {
                let arguments: Vec<_> = (0..self.random.usize(..4)).map(|_| self.tokens(depth - 1)).collect();
                format!("{}({})", self.pick(&CALLED), arguments.join(", "))
            }
        }
    }

    /// Cuts lines with continuations, and swaps in Unicode spaces. A line whose text matters is left alone.
    /// So is one with a built-in question, where clang 19 itself trips over a continuation.
    fn respell(&mut self, text: &str) -> String {
        let mut respelled = String::new();
        for line in text.split_inclusive('\n') {
            let may_change = !["__LINE__", "__has_", "__is_", "R\"x", ")x", "\\\n", "#warning"]
                .iter()
                .any(|part| line.contains(part));
            for letter in line.chars() {
                match self.random.u8(..60) {
                    0 if may_change => respelled.extend(['\\', '\n', letter]),
                    1..4 if may_change && letter == ' ' => {
                        respelled.push(UNICODE_SPACES[self.random.usize(..UNICODE_SPACES.len())])
                    }
                    _ => respelled.push(letter),
                }
            }
        }
        respelled
    }
}

/// An umbrella header, and a source that imports a few of its headers first. Some headers share macros, so
/// that the order of the imports matters.
pub fn umbrella(seed: u64) -> Vec<(String, String)> {
    const HEADERS: usize = 60;
    let mut random = Rng::with_seed(seed);
    let directive = if random.bool() { "import" } else { "include" };
    let import = |index: usize| format!("#{directive} \"H{index}.h\"\n");
    // A header with few includes is an umbrella if it is long.
    let (includes, defines) = if directive == "include" && random.bool() { (40, 1000) } else { (HEADERS, 0) };
    let lines = (0..includes).map(import).chain((0..defines).map(|index| format!("#define L{index}\n")));
    let mut files = vec![("All.h".to_owned(), format!("#pragma once\n{}", lines.collect::<String>()))];
    let mut line = || {
        let other = random.usize(..HEADERS);
        match random.u8(..12) {
            0 => format!("#undef M{other}\n#define M{other} V{}\n", random.u8(..)),
            1 => format!("#ifdef M{other}\n#define SAW{other} yes\n#endif\n"),
            2 => format!("#if !defined(M{other}) && !OWN\n#define M{other} fallback\n#endif\n"),
            3 => import(other),
            4 => format!("#{directive} \"All.h\"\n"),
            _ => String::new(),
        }
    };
    for index in 0..HEADERS {
        let (before, after) = (line(), line());
        let declaration = format!(
            "@interface C{index} : M{} @end\n@interface D{index} : SAW{index} @end",
            index * 7 % HEADERS
        );
        let text = format!(
            "#ifndef H{index}\n#define H{index}\n{before}#undef M{index}\n#define M{index} B{index}\n{declaration}\n{after}#endif\n"
        );
        files.push((format!("H{index}.h"), text));
    }
    let uses = |index| {
        format!(
            "@implementation C{index} @end @implementation D{index} @end @implementation E{index} : M{index} @end\n"
        )
    };
    let (own, before, after) = (import(seed as usize * 13 % HEADERS), line(), line());
    let source = format!(
        "{own}{before}@implementation Early : M1 @end\n#{directive} \"All.h\"\n{after}{}",
        (0..HEADERS).map(uses).collect::<String>()
    );
    files.push(("Main.mm".to_owned(), source));
    files
}
