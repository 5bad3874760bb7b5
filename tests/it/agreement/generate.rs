//! Random Objective-C programs that need no SDK. Few selectors are shared by many owners, so that
//! most programs have contested methods and categories that a linker merges.

use std::fmt::Write;

use fastrand::Rng;

const CLASS_NAMES: [&str; 6] = ["Zed", "apple", "B_x", "Alpha", "Bz", "Own"];
const METHODS: [&str; 6] = [
    "- (void)run",
    "- (void)put:(int)value at:(id)key",
    "+ (void)run",
    "+ (void)prepare",
    "+ (void)initialize",
    "+ (void)load",
];

const ROOT: &str = "
__attribute__((objc_root_class)) @interface NSObject { Class isa; }
+ (void)load; + (void)initialize; + (Class)class; + (instancetype)new;
@end
@interface NSObject (Declared)
- (void)run; - (void)put:(int)value at:(id)key; + (void)run; + (void)prepare;
@end
@protocol Named @end
#define DEFINE(header, ...) header { __VA_ARGS__ }
";

pub struct Program {
    pub header: String,
    /// The text of each source, in link order. The first has `main`.
    pub sources: Vec<String>,
    /// How many of the last sources are in an archive, which is linked with `-ObjC`.
    pub archived: usize,
    /// Whether it has attributes that `-rewrite-objc` ignores.
    pub has_attributes: bool,
}

struct Generator {
    random: Rng,
    classes: Vec<&'static str>,
    has_attributes: bool,
}

pub fn program(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let mut classes = CLASS_NAMES.to_vec();
    random.shuffle(&mut classes);
    classes.truncate(random.usize(2..=CLASS_NAMES.len()));
    let has_attributes = seed % 3 == 2;
    let mut generator = Generator { random, classes, has_attributes };

    let mut header = ROOT.to_owned();
    let mut blocks = Vec::new();
    for index in 0..generator.classes.len() {
        header += &generator.interface(index);
        blocks.push(generator.class(index));
    }
    blocks.extend((0..generator.random.usize(3..12)).map(|number| generator.category(number)));
    blocks.extend((0..generator.random.usize(..4)).map(|number| generator.constructor(number)));

    let mut random = generator.random;
    random.shuffle(&mut blocks);
    let mut sources = vec!["#import \"All.h\"\n".to_owned(); random.usize(2..5)];
    sources[0] += "int main(void) { return 0; }\n";
    for block in blocks {
        let file = random.usize(..sources.len());
        sources[file] += &block;
    }
    let archived = if seed % 4 == 3 { random.usize(1..sources.len()) } else { 0 };
    Program { header, sources, archived, has_attributes }
}

impl Generator {
    fn one_in(&mut self, odds: u8) -> bool {
        self.random.u8(..odds) == 0
    }

    fn any_class(&mut self) -> &'static str {
        self.classes[self.random.usize(..self.classes.len())]
    }

    fn attribute(&mut self, name: &str) -> String {
        if self.has_attributes && self.one_in(5) {
            format!("__attribute__(({name})) ")
        } else {
            String::new()
        }
    }

    fn interface(&mut self, index: usize) -> String {
        let name = self.classes[index];
        let superclass =
            self.classes[..index].get(self.random.usize(..=index)).copied().unwrap_or("NSObject");
        let attributes = self.attribute("objc_nonlazy_class");
        let protocols = if self.random.bool() { "<Named>" } else { "" };
        let mut text = format!("{attributes}@interface {name} : {superclass} {protocols}\n");
        let properties = [
            format!("@property int count{name};"),
            format!("@property (readonly) int total{name};"),
            format!("@property (getter=is{name}, setter=make{name}:) int open{name};"),
        ];
        for property in properties.iter().filter(|_| self.random.bool()) {
            writeln!(text, "{property}").unwrap();
        }
        text + "@end\n"
    }

    fn class(&mut self, index: usize) -> String {
        let name = self.classes[index];
        let extension = format!("@interface {name} ()\n@property int hidden{name};\n@end\n");
        let direct = self.attribute("objc_direct");
        format!(
            "{}@implementation {name}\n{}- (void)only{name} {direct}{{}}\n@end\n",
            if self.random.bool() { &extension } else { "" },
            self.methods(),
        )
    }

    fn category(&mut self, number: usize) -> String {
        let class = if self.one_in(4) { "NSObject" } else { self.any_class() };
        let accessor =
            if self.one_in(4) { format!("- (int)count{class} {{ return 1; }}\n") } else { String::new() };
        let attributes = self.attribute("objc_nonlazy_class");
        format!("{attributes}@implementation {class} (K{number})\n{}{accessor}@end\n", self.methods())
    }

    fn constructor(&mut self, number: usize) -> String {
        let priority =
            if self.random.bool() { format!("({})", self.random.u32(101..104)) } else { String::new() };
        format!(
            "__attribute__((constructor{priority})) static void start{number}(void) {{ {} }}\n",
            self.statements()
        )
    }

    fn methods(&mut self) -> String {
        let mut text = String::new();
        for header in METHODS {
            let statements = self.statements();
            match self.random.u8(..10) {
                0..3 => writeln!(text, "{header} {{ {statements} }}").unwrap(),
                3 => writeln!(text, "DEFINE({header}, {statements})").unwrap(),
                4 => writeln!(text, "#ifdef DEBUG\n{header} {{ {statements} }}\n#endif").unwrap(),
                _ => {}
            }
        }
        text
    }

    fn statements(&mut self) -> String {
        let statement = |_| {
            let class = self.any_class();
            match self.random.u8(..6) {
                0 => format!("[{class} class];"),
                1 => format!("[{class} prepare];"),
                2 => format!("[[{class} new] run];"),
                3 => format!("{{ {class} *made = [{class} new]; if (made) [made put:1 at:made]; }}"),
                _ => String::new(),
            }
        };
        (0..2).map(statement).collect()
    }
}
