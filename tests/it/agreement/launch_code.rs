//! Random programs whose launch code has branches, loops, blocks, singletons, hazards and swizzles.
//!
//! They compile with `testdata/machine-code/Sdk.h`. Every condition is a call or a parameter, so that an optimizer
//! knows no more about it than the tracer does.

use std::fmt::Write;

use fastrand::Rng;

const CLASSES: usize = 5;
const HELPERS: usize = 3;
const HAZARDS: [&str; 5] = [
    "sleep(1);",
    "fopen(\"log\", \"r\");",
    "[UIScreen mainScreen];",
    "objc_copyClassList(0);",
    "dispatch_async(dispatch_get_global_queue(0, 0), ^{ rand(); });",
];

const SWAP: &str = "static void swap(Class owner, SEL original, SEL alias) {
    method_exchangeImplementations(class_getInstanceMethod(owner, original), class_getInstanceMethod(owner, alias));
}
";

struct Generator {
    random: Rng,
    /// How many pairs of methods have been swizzled. Each swizzle gets a pair of its own.
    pairs: usize,
}

/// Where statements stand. They call only later helpers, so that nothing recurses.
#[derive(Clone, Copy)]
struct Scope {
    first_helper: usize,
    has_flag: bool,
    depth: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), pairs: 0 };
    let mut code = String::new();
    for helper in 0..HELPERS {
        let body = generator.statements(Scope { first_helper: helper + 1, has_flag: true, depth: 0 });
        writeln!(code, "@implementation Helper{helper}\n- (void)run:(BOOL)flag {{ {body} }}").unwrap();
        code += "+ (id)shared { static id one; static dispatch_once_t token;\n\
                 dispatch_once(&token, ^{ one = [[self alloc] init]; }); return one; }\n@end\n";
    }
    let root = Scope { first_helper: 0, has_flag: false, depth: 0 };
    for class in 0..CLASSES {
        let method = if generator.random.bool() { "load" } else { "initialize" };
        let body = if method == "load" { generator.statements(root) } else { "rand();".to_owned() };
        writeln!(code, "@implementation Class{class}\n+ (void){method} {{ {body} }}\n@end").unwrap();
    }
    writeln!(
        code,
        "__attribute__((constructor)) static void start(void) {{ {} }}",
        generator.statements(root)
    )
    .unwrap();
    [declarations(generator.pairs), SWAP.to_owned(), code].concat()
}

fn declarations(pairs: usize) -> String {
    let mut text = "@interface Page : NSObject\n@end\n@implementation Page\n".to_owned();
    for pair in 0..pairs {
        writeln!(text, "- (void)show{pair} {{ rand(); }}\n- (void)my_show{pair} {{ [self my_show{pair}]; }}")
            .unwrap();
    }
    text += "@end\n";
    for class in 0..CLASSES {
        writeln!(text, "@interface Class{class} : NSObject\n@end").unwrap();
    }
    for helper in 0..HELPERS {
        writeln!(text, "@interface Helper{helper} : NSObject\n+ (id)shared;\n- (void)run:(BOOL)flag;\n@end")
            .unwrap();
    }
    text
}

impl Generator {
    fn statements(&mut self, scope: Scope) -> String {
        (0..self.random.usize(1..4)).map(|_| self.statement(scope) + "\n").collect()
    }

    fn statement(&mut self, scope: Scope) -> String {
        if scope.depth < 2 && self.random.bool() {
            return self.compound(Scope { depth: scope.depth + 1, ..scope });
        }
        match self.random.u8(..6) {
            0 => HAZARDS[self.random.usize(..HAZARDS.len())].to_owned(),
            // A helper can run more than once, which would undo its swizzle.
            1 | 2 if !scope.has_flag => self.swizzle(),
            3 | 4 if scope.first_helper < HELPERS => {
                let helper = self.random.usize(scope.first_helper..HELPERS);
                let maker = self.random.choice(["shared", "new"]).unwrap();
                format!("[[Helper{helper} {maker}] run:{}];", self.random.choice(["YES", "NO"]).unwrap())
            }
            _ => format!("[Class{} class];", self.random.usize(..CLASSES)),
        }
    }

    fn compound(&mut self, scope: Scope) -> String {
        let kind = self.random.u8(..7);
        let mut inner = || self.statements(scope);
        match kind {
            0 if scope.has_flag => format!("if (flag) {{ {} }} else {{ {} }}", inner(), inner()),
            0 | 1 => format!("if (rand()) {{ {} }} else {{ {} }}", inner(), inner()),
            2 => format!("while (rand()) {{ {} }}", inner()),
            3 => {
                let cases: String =
                    (0..5).map(|case| format!("case {case}: {{ {} }} break;\n", inner())).collect();
                format!("switch (rand()) {{ {cases} }}")
            }
            4 => format!("{{ static dispatch_once_t token; dispatch_once(&token, ^{{ {} }}); }}", inner()),
            5 => format!("{{ void (^work)(void) = ^{{ {} }}; work(); }}", inner()),
            _ => format!("@autoreleasepool {{ {} }}", inner()),
        }
    }

    fn swizzle(&mut self) -> String {
        let (first, second) = (self.pairs, self.pairs + 1);
        self.pairs += 2;
        if self.random.bool() {
            return format!("swap([Page class], @selector(show{first}), @selector(my_show{first}));");
        }
        format!(
            "for (NSString *name in @[ @\"show{first}\", @\"show{second}\" ]) swap([Page class], \
             NSSelectorFromString(name), NSSelectorFromString([NSString stringWithFormat:@\"my_%@\", name]));"
        )
    }
}
