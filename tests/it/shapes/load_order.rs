//! Shapes of the rules about when, and how often, a `+load` runs.

use super::{WARNING, each, in_load};

shapes! { super_load, "super-load";
    nothing_above: in_load(WARNING, ["[super load];", "if (Wanted()) { [ super  load ]; }", "#define BOOT() [super load]; Work()\nBOOT();"]);
    whole_method_from_a_macro: ["#define REGISTER(name) + (void)load { [super load]; Register(self, name); }
        @interface Screen : NSObject
        @end
        @implementation Screen
        REGISTER(@\"a\") // expect: warning
        @end"];
    load_above: each("@interface Base : UIView
        @end
        @interface Middle : Base
        @end
        @interface Leaf : Middle
        @end
        @implementation Middle
        @end
        @implementation Leaf
        + (void)load { [super load]; } // expect: error
        @end
        @implementation Base
        $
        + (void)load { Work(); }
        @end", ["", "@end\n@implementation Base (Boot)", "@end\n@implementation UIView (Boot)", "@end\n@implementation NSObject (Boot)"]);
    other_class_methods: [
        "@interface A : NSObject\n@end\n@implementation A\n+ (void)start { [super load]; } // expect: warning\n@end",
        "@implementation UIButton (Boot)\n+ (void)load { [super load]; } // expect: warning\n@end",
    ];
    other_loads: each("@interface Page : NSBundle\n@end\n@implementation Page\n$\n@end", [
        "- (BOOL)load { return [super load]; }",
        "- (void)loadView { [super loadView]; }",
        "+ (void)start { [super load:nil]; [super loadAll]; }",
        "+ (void)start:(NSBundle *)bundle { [bundle load]; }",
        "+ (void)load { /* [super load]; */ }",
    ]);
}

/// A global, a `+load` or other code that writes it, and a class whose `+load` runs `read`.
fn reader(read: &str, writer: &str) -> String {
    format!(
        "// file: Shared.h
        extern NSMutableArray *gItems;
        @interface Registry : NSObject
        + (void)add:(id)item;
        @end
        @interface Reader : NSObject
        @end
        // file: Reader.m
        #import \"Shared.h\"
        @implementation Reader
        + (void)load {{
            {read}
        }}
        @end
        // file: Registry.m
        #import \"Shared.h\"
        NSMutableArray *gItems;
        @implementation Registry
        + (void)add:(id)item {{ [gItems addObject:item]; }}
        {writer}
        @end"
    )
}

const READ: &str = "[gItems addObject:self];";
const WRITING_LOAD: &str = "+ (void)load { gItems = [NSMutableArray new]; }";

shapes! { dependency, "load-order-dependency";
    unordered_writer: [READ, "[Registry add:self];", "Keep(gItems.count);", "gItems[0] = self;", "for (id item in gItems) Keep(item);"]
        .map(|read| reader(&format!("{read} // expect: warning"), WRITING_LOAD));
    writer_first_only_by_link_order: [reader(&format!("{READ} // expect: warning"), WRITING_LOAD).replace("Registry.m", "A.m")];
    writer_behind_calls: [
        "+ (void)load { [self prepare]; }\n+ (void)prepare { gItems = [NSMutableArray new]; }",
        "+ (void)load { static dispatch_once_t once; dispatch_once(&once, ^{ gItems = [NSMutableArray new]; }); }",
    ].map(|writer| reader(&format!("{READ} // expect: warning"), writer));
    constructor_writes: [READ, "[Registry add:self];"].map(|read| reader(
        &format!("{read} // expect: error"),
        "__attribute__((constructor)) static void Prepare(void) { gItems = [NSMutableArray new]; }",
    ));
    subclass_writes: ["static NSString *sName;
        @interface Base : NSObject
        @end
        @implementation Base
        + (void)load { Keep(sName); } // expect: error
        @end
        @interface Leaf : Base
        @end
        @implementation Leaf
        + (void)load { sName = Name(); }
        @end"];
    writer_surely_first: each("static NSString *sName;
        @interface Base : NSObject
        @end
        @interface Leaf : Base
        @end
        $
        @implementation Base
        + (void)load { sName = Name(); }
        @end", [
        "@implementation Leaf\n+ (void)load { Keep(sName); }\n@end",
        "@implementation Base (Boot)\n+ (void)load { Keep(sName); }\n@end",
        "@implementation NSString (Boot)\n+ (void)load { Keep(sName); }\n@end",
        "__attribute__((constructor)) static void Boot(void) { Keep(sName); }",
    ]);
    lazy_value: [
        "if (!gItems) gItems = [NSMutableArray new];\n[gItems addObject:self];",
        "if (gItems == nil) { gItems = [NSMutableArray new]; }\n[gItems addObject:self];",
        "gItems = gItems ?: [NSMutableArray new];\n[gItems addObject:self];",
        "gItems = [NSMutableArray new];\n[gItems addObject:self];",
        "dispatch_async(dispatch_get_main_queue(), ^{ [gItems addObject:self]; });",
        "NSMutableArray *gItems = Items();\n[gItems addObject:self];",
    ].map(|read| reader(read, WRITING_LOAD));
    set_by_initialize: [reader("[Registry add:self];", "+ (void)initialize { gItems = [NSMutableArray new]; }\n+ (void)load { [self add:self]; }")];
    no_root_writes: [reader(READ, "+ (void)start { gItems = [NSMutableArray new]; }")];
    lazily_made_registry: each("static NSMutableArray *sModules;
        static int sCount;
        static void Register(Class module) { $ [sModules addObject:module]; sCount++; sCount += 1; }
        @implementation NSString (Boot)
        + (void)load { Register(self); }
        @end
        @implementation NSArray (Boot)
        + (void)load { Register(self); }
        @end", [
        "static dispatch_once_t once; dispatch_once(&once, ^{ sModules = [NSMutableArray new]; });",
        "if (!sModules) sModules = [NSMutableArray new];",
    ]);
    initial_value: ["static NSString *sName = @\"shop\";
        @implementation NSString (Boot)
        + (void)load { Keep(sName); }
        @end
        __attribute__((constructor)) static void Boot(void) { sName = Name(); }"];
    statics_of_two_files: ["// file: A.m
        static id sName;
        @implementation NSString (Boot)
        + (void)load { Keep(sName); }
        @end
        // file: B.m
        static id sName;
        __attribute__((constructor)) static void Boot(void) { sName = Name(); }"];
}
