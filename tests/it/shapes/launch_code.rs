//! Which code counts as launch code. Opening a file stands for any hazard.

use super::{QUIET, WARNING, each, in_load};

/// A class that opens a file in several of its methods, and a `+load` elsewhere that runs each statement.
fn with_cache<const N: usize>(mark: &str, statements: [&str; N]) -> [String; N] {
    let cache = "// file: Cache.h
        static inline void OpenInline(void) { fopen(\"a\", \"r\"); }
        void OpenIndex(void);
        void RunNow(NS_NOESCAPE void (^block)(void));
        void RunLater(void (^block)(void));
        @interface Base : NSObject
        + (void)warm;
        @end
        @interface Cache : Base
        @property (class, readonly) Cache *shared;
        @property (nonatomic) id index;
        @property (nonatomic) id limit;
        - (instancetype)initWithPath:(id)path;
        - (void)fetchWithCompletion:(void (^)(void))completion;
        @end
        @interface Disk : NSObject
        + (instancetype)sharedDisk;
        @end
        // file: Cache.m
        #import \"Cache.h\"
        static void (^sLater)(void);
        void OpenIndex(void) { fopen(\"a\", \"r\"); }
        void RunNow(NS_NOESCAPE void (^block)(void)) { block(); }
        void RunLater(void (^block)(void)) { sLater = [block copy]; }
        @implementation Base
        + (void)warm { [self fill]; }
        + (void)fill {}
        + (void)reset { OpenIndex(); }
        @end
        @implementation Cache
        + (void)fill { OpenIndex(); }
        + (void)reset { [super reset]; }
        + (Cache *)shared {
            static Cache *shared;
            static dispatch_once_t once;
            dispatch_once(&once, ^{ shared = [[self alloc] init]; });
            return shared;
        }
        - (instancetype)initWithPath:(id)path { if ((self = [super init])) { [self flush]; } return self; }
        - (id)index { OpenIndex(); return nil; }
        - (void)setLimit:(id)limit { OpenIndex(); }
        - (void)flush { OpenIndex(); }
        - (void)fetchWithCompletion:(void (^)(void))completion { RunLater(completion); }
        @end
        @implementation Disk
        + (instancetype)sharedDisk { static Disk *disk; if (!disk) disk = [self new]; return disk; }
        - (instancetype)init { self = [super init]; OpenIndex(); return self; }
        @end
        // file: Boot.m
        #import \"Cache.h\"";
    in_load(mark, statements).map(|boot| format!("{cache}\n{boot}"))
}

shapes! { roots, "io-before-main";
    constructors: each("$ { fopen(\"a\", \"r\"); } // expect: warning", [
        "__attribute__((constructor)) static void Boot(void)",
        "static void __attribute__((constructor(101))) Boot()",
        "__attribute__((used, __constructor__)) void Boot(void)",
        "static void Boot(void) __attribute__((constructor));\nstatic void Boot(void)",
        "#define AT_LAUNCH(name) __attribute__((constructor)) static void name##_boot(void)\nAT_LAUNCH(cache)",
        "// file: boot.c\n__attribute__((constructor)) static void boot(void)",
        "// file: boot.cpp\nnamespace shop { void other(); }\n[[gnu::constructor]] static void boot()",
    ]);
    global_initializers: each("// file: Boot.mm
        static int Open() { return open(\"a\", 0); }
        struct Log { Log() { Open(); } explicit Log(int level) { Open(); } };
        $ // expect: warning", [
        "static int file = Open();",
        "static Log log;",
        "Log log(2);",
        "namespace { const int file = [] { return Open(); }(); }",
        "static NSString *name = [NSUserDefaults.standardUserDefaults stringForKey:@\"a\"];",
    ]);
    category_and_macro_loads: [
        "@implementation NSString (Boot)\n+ (void)load { fopen(\"a\", \"r\"); } // expect: warning\n@end",
        "#define AT_LOAD(code) + (void)load { code; }
        @implementation NSString (Boot)\nAT_LOAD(fopen(\"a\", \"r\")) // expect: warning\n@end",
    ];
    not_roots: [
        "__attribute__((destructor)) static void End(void) { fopen(\"a\", \"r\"); }",
        "// file: Boot.mm\nstruct Log { ~Log() { fopen(\"a\", \"r\"); } };\nstatic Log log;",
        "// file: Boot.mm\nint File() { static int file = open(\"a\", 0); return file; }",
        "// file: Boot.mm\nstatic auto opener = [] { return open(\"a\", 0); };",
        "@interface A : NSObject\n@end\n@implementation A\n- (void)load { fopen(\"a\", \"r\"); }\n+ (void)load:(id)x { fopen(\"a\", \"r\"); }\n@end",
        "int main(void) { fopen(\"a\", \"r\"); }",
    ];
    triggered_initialize: each("@interface Base : NSObject
        @end
        @implementation Base
        + (void)initialize { fopen(\"a\", \"r\"); } // expect: warning
        @end
        @interface Store : Base
        @end
        @implementation Store
        + (void)initialize {}
        + (void)load { $ }
        @end", ["[self class];", "Keep([Base new]);", "Keep(Store.class);"]);
    untriggered_initialize: each("@interface Store : NSObject
        @end
        @implementation Store
        + (void)initialize { fopen(\"a\", \"r\"); }
        + (void)load { $ }
        @end", ["", "Keep(self);", "Keep(NSClassFromString(@\"Store\"));", "dispatch_async(dispatch_get_main_queue(), ^{ [self class]; });"]);
}

shapes! { followed, "io-before-main";
    functions: with_cache(WARNING, ["OpenIndex();", "OpenInline();", "if (Wanted()) { for (;;) { OpenIndex(); } }", "@try { OpenIndex(); } @finally {}"]);
    class_methods: with_cache(WARNING, ["[Cache fill];", "[Cache warm];", "[Cache reset];", "[[Cache class] fill];", "Class cache = Cache.class;\n[cache fill];"]);
    new_objects: with_cache(WARNING, ["Keep([[Cache alloc] initWithPath:nil]);", "Keep([Disk new]);", "Keep(Disk.new);", "Keep([[Disk alloc] init]);"]);
    singletons: with_cache(WARNING, ["[Disk sharedDisk];", "[[Cache shared] flush];", "[Cache.shared flush];", "Cache *cache = [Cache shared];\n[cache flush];"]);
    dot_syntax: with_cache(WARNING, ["Keep(Cache.shared.index);", "Cache.shared.limit = @1;", "[Cache shared].limit = @1;"]);
    blocks_that_run_at_once: with_cache(WARNING, [
        "static dispatch_once_t once;\ndispatch_once(&once, ^{ OpenIndex(); });",
        "[@[ @1 ] enumerateObjectsUsingBlock:^(id item, NSUInteger i, BOOL *stop) { OpenIndex(); }];",
        "[Table() enumerateKeysAndObjectsUsingBlock:^(id key, id value, BOOL *stop) { OpenIndex(); }];",
        "RunNow(^{ OpenIndex(); });",
        "^{ OpenIndex(); }();",
        "void (^work)(void) = ^{ OpenIndex(); }; work();",
        "@autoreleasepool { @synchronized (self) { OpenIndex(); } }",
    ]);
    declared_noescape_block: ["void Measure(NS_NOESCAPE dispatch_block_t block);
        __attribute__((constructor)) static void Boot(void) { Measure(^{ fopen(\"a\", \"r\"); }); } // expect: warning"];
    synchronous_dispatch: ["__attribute__((constructor)) static void Boot(void) {
            dispatch_sync(dispatch_queue_create(\"q\", NULL), ^{ // expect: blocking-before-main
                fopen(\"a\", \"r\"); // expect: warning
            });
        }"];
    recursion: ["static void Odd(int n);
        static void Even(int n) { if (n) Odd(n - 1); }
        static void Odd(int n) { Even(n - 1); fopen(\"a\", \"r\"); } // expect: warning
        __attribute__((constructor)) static void Boot(void) { Even(4); }"];
    the_winning_body: [("fopen(\"a\", \"r\");", "", ""), ("", "fopen(\"a\", \"r\");", WARNING)].map(|(own, added, mark)| {
        format!("@interface Store : NSObject
            @end
            @implementation Store
            + (void)load {{ [self start]; }} {mark}
            + (void)start {{ {own} }}
            @end
            @implementation Store (Patch)
            + (void)start {{ {added} }} // expect: category-replaces-class-method
            @end")
    });
}

shapes! { not_followed, "io-before-main";
    blocks_that_run_later: with_cache(QUIET, [
        "dispatch_async(dispatch_get_main_queue(), ^{ OpenIndex(); });",
        "dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 1), dispatch_get_main_queue(), ^{ OpenIndex(); });",
        "[NSOperationQueue.mainQueue addOperationWithBlock:^{ OpenIndex(); }];",
        "[NSNotificationCenter.defaultCenter addObserverForName:Name() object:nil queue:nil usingBlock:^(id note) { OpenIndex(); }];",
        "[Cache.shared fetchWithCompletion:^{ OpenIndex(); }];",
        "[Service() startWithCompletionHandler:^{ OpenIndex(); }];",
        "RunLater(^{ OpenIndex(); });",
        "static void (^handler)(void);\nhandler = ^{ OpenIndex(); };",
        "class_addMethod(self, @selector(open), imp_implementationWithBlock(^(id object) { OpenIndex(); }), \"v@:\");",
    ]);
    names_without_calls: with_cache(QUIET, [
        "[NSNotificationCenter.defaultCenter addObserver:Cache.shared selector:@selector(flush) name:Name() object:nil];",
        "[Cache performSelector:@selector(fill) withObject:nil afterDelay:0];",
        "atexit(OpenIndex); Keep(&OpenIndex);",
        "// OpenIndex();\nNSLog(@\"OpenIndex();\");",
        "#if DEBUG\nOpenIndex();\n#endif",
    ]);
    other_methods: with_cache(QUIET, ["[Base warm];", "Cache.shared.index = nil;", "Keep(Cache.shared.limit);", "Keep([Cache new]);"]);
    unknown_receiver: with_cache(QUIET, ["id object = Unknown();\n[object flush];", "[Table()[@\"cache\"] flush];"]);
    swizzled_body: ["@implementation UIViewController (Log)
        + (void)load {
            method_exchangeImplementations(class_getInstanceMethod(self, @selector(viewDidLoad)),
                                           class_getInstanceMethod(self, @selector(log_viewDidLoad)));
        }
        - (void)log_viewDidLoad { fopen(\"a\", \"r\"); }
        @end"];
    static_function_of_another_file: ["// file: A.m
        static void Setup(void) { fopen(\"a\", \"r\"); }
        // file: B.m
        static void Setup(void) {}
        __attribute__((constructor)) static void Boot(void) { Setup(); }"];
}

/// An engine that opens a file when it starts, and a class with `members` whose `+load` calls `+boot`.
fn with_engine<const N: usize>(mark: &str, members: [&str; N]) -> [String; N] {
    let template = "@protocol Starting\n- (void)start;\n@end
        @interface Engine : NSObject <Starting>
        + (id)sharedEngine;
        @end
        @implementation Engine
        + (id)sharedEngine { static id engine; return engine ?: (engine = [[self alloc] init]); }
        + (void)prepare { fopen(\"a\", \"r\"); }
        - (void)start { fopen(\"a\", \"r\"); }
        - (void)stop {}
        - (id)objectForKeyedSubscript:(id)key { [self start]; return nil; }
        @end
        @interface Boot : NSObject { Engine *_spare; }
        @property (nonatomic, strong) Engine *engine;
        @property (nonatomic, copy) void (^handler)(void);
        @end
        static Engine *sEngine;
        static void Start(void *context) { [Engine prepare]; }
        static void StartEngine(Engine *engine) { [engine start]; }
        static void Prepare(Class engine) { [engine prepare]; }
        static void Once(void) { [Engine prepare]; }
        static void Locked(void (^block)(void)) { Lock(); if (block) block(); Unlock(); }
        @implementation Boot
        + (void)load { [self boot]; } MARK
        $
        @end";
    each(&template.replace("MARK", mark), members)
}

shapes! { receivers, "io-before-main";
    typed_storage: with_engine(WARNING, [
        "+ (void)boot { sEngine = [Engine new]; [sEngine start]; }",
        "+ (void)boot { [self new]; }\n- (id)init { _spare = [Engine new]; [_spare start]; return self; }",
        "+ (void)boot { [self new]; }\n- (id)init { self.engine = [Engine new]; [self.engine start]; return self; }",
        "+ (void)boot { [self new]; }\n- (id)init { _engine = [Engine new]; [self->_engine start]; return self; }",
        "+ (void)boot { [[self new].engine start]; }\n- (Engine *)engine { return _engine ?: (_engine = [Engine new]); }",
    ]);
    inferred_types: with_engine(WARNING, [
        "+ (void)boot { id<Starting> engine = [Engine new]; [engine start]; }",
        "+ (void)boot { __auto_type engine = [Engine new]; [engine start]; }",
        "+ (void)boot { [(Engine *)Lookup() start]; }",
        "+ (void)boot { [[[[Engine alloc] init] autorelease] start]; }",
        "+ (void)boot { [NSClassFromString(@\"Engine\") prepare]; }",
    ]);
    singleton_from_one_expression: with_engine(WARNING, ["+ (void)boot { [[Engine sharedEngine] start]; }"]);
    subscript: with_engine(WARNING, ["+ (void)boot { Keep([Engine new][@\"key\"]); }"]);
    arguments: with_engine(WARNING, [
        "+ (void)boot { StartEngine([Engine new]); }",
        "+ (void)boot { Prepare(Engine.class); }",
        "+ (void)boot { Locked(^{ [Engine prepare]; }); }",
        "+ (void)boot { [Engine performSelector:@selector(prepare)]; }",
        "+ (void)boot { static dispatch_once_t once; dispatch_once_f(&once, NULL, Start); }",
        "+ (void)boot { static pthread_once_t once = PTHREAD_ONCE_INIT; pthread_once(&once, Once); }",
    ]);
    deferred: with_engine(QUIET, [
        "+ (void)boot { [self new].handler = ^{ [Engine prepare]; }; }",
        "+ (void)boot { dispatch_async_f(dispatch_get_main_queue(), NULL, Start); }",
        "+ (void)boot { dispatch_block_t work = ^{ [Engine prepare]; }; dispatch_async(dispatch_get_main_queue(), work); }",
        "+ (void)boot { [self later:^{ [Engine prepare]; }]; }
        + (void)later:(dispatch_block_t)block { dispatch_async(dispatch_get_main_queue(), ^{ block(); }); }",
        "+ (void)boot { [Engine performSelectorOnMainThread:@selector(prepare) withObject:nil waitUntilDone:NO]; }",
        "+ (void)boot { [NSTimer scheduledTimerWithTimeInterval:1 repeats:NO block:^(id timer) { [Engine prepare]; }]; }",
        "+ (void)boot { CFRunLoopPerformBlock(CFRunLoopGetMain(), kCFRunLoopCommonModes, ^{ [Engine prepare]; }); }",
        "+ (void)boot { dispatch_source_set_event_handler(Source(), ^{ [Engine prepare]; }); }",
    ]);
    never_reached: with_engine(QUIET, [
        "+ (void)boot { [[Engine sharedEngine] stop]; }",
        "+ (void)boot { if (0) [Engine prepare]; }",
        "+ (void)boot { return; [Engine prepare]; }",
        "+ (void)boot { [self startNow:NO]; }\n+ (void)startNow:(BOOL)now { if (now) [Engine prepare]; }",
        "+ (void)boot { __typeof__([Engine prepare]) *none = NULL; Keep(sizeof(fopen(\"a\", \"r\"))); }",
    ]);
}
