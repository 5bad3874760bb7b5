//! Findings that are true and change nothing, which are notes, beside their twins that stay loud.

use super::{ERROR, QUIET, WARNING, each, in_load};

const NOTE: &str = "// expect: note";

/// Two categories on `UIView`, the first of which wins.
fn twins<const N: usize>(mark: &str, pairs: [[&str; 2]; N]) -> [String; N] {
    pairs.map(|[first, second]| {
        format!(
            "// file: A.m\n@implementation UIView (A)\n{first} {mark}\n@end\n\
             // file: B.m\n@implementation UIView (B)\n{second}\n@end"
        )
    })
}

/// A collision between two pods, with one more file.
fn pods<const N: usize>(mark: &str, files: [&str; N]) -> [String; N] {
    let template = "// file: Pods/One/A.m
        @implementation NSData (A)
        - (id)hexText { return Upper(self); } MARK
        @end
        // file: Pods/Two/B.m
        @implementation NSData (B)
        - (id)hexText { return Lower(self); }
        @end
        // file: $";
    each(&template.replace("MARK", mark), files)
}

shapes! { collision, "category-collision";
    bodies_that_differ_in_spelling: twins(NOTE, [
        ["- (id)shp_all { return @{@1: @[a, b,],}; }", "- (id)shp_all { return @{@1: @[a, b]}; }"],
        ["- (id)shp_top { return [[self subviews] lastObject]; }", "- (UIView *)shp_top { return self.subviews.lastObject; }"],
        ["- (void)shp_dim { if (self.window) { [self setAlpha:0.50f]; } }", "- (void)shp_dim { if ([self window]) self.alpha = 0.5; }"],
        ["- (id)shp_top { id view = [self view]; return view; }", "- (id)shp_top { id top = self.view; return top; }"],
        ["- (CGFloat)shp_wide { return CGRectGetWidth([self frame]); }", "- (CGFloat)shp_wide { return self.frame.size.width; }"],
        [
            "- (void)shp_x:(CGFloat)x { self.center = CGPointMake(x, self.center.y); }",
            "- (void)shp_x:(CGFloat)to { CGPoint center = self.center; center.x = to; self.center = center; }",
        ],
    ]);
    bodies_that_only_look_alike: twins(ERROR, [
        ["- (float)shp_half { return 1 / 2; }", "- (float)shp_half { return 1.0 / 2; }"],
        ["- (float)shp_wide { return self.width; }", "- (double)shp_wide { return self.width; }"],
        ["- (id)shp_at:(id)a or:(id)b { return a; }", "- (id)shp_at:(id)b or:(id)a { return a; }"],
        ["- (id)shp_at:(id)a { return [self a]; }", "- (id)shp_at:(id)b { return [self b]; }"],
        ["- (void)shp_go { if (a) { b(); c(); } }", "- (void)shp_go { if (a) b(); c(); }"],
        ["static int Pick(void) { return 1; } - (int)shp_n { return Pick(); }", "static int Pick(void) { return 2; } - (int)shp_n { return Pick(); }"],
        ["static id key = @\"a\"; - (id)shp_key { return key; }", "static id key = @\"b\"; - (id)shp_key { return key; }"],
    ]);
    not_sent: pods(NOTE, ["App/Use.m\n// [data hexText]\nvoid Use(id hexText) {}"]);
    sent: pods(ERROR, [
        "App/Use.m\nid Use(NSData *data) { return data.hexText; }",
        "App/Use.m\nSEL Use(void) { return @selector(hexText); }",
        "App/Use.swift\nfunc use(data: NSData) { print(data.hexText()) }",
        "Pods/Three/Use.m\nid Use(id data) { return [data hexText]; }",
    ]);
    sent_by_the_system: pods(ERROR, ["App/Empty.m\n"]).map(|text| text.replace("hexText", "activityViewControllerPlaceholderItem:(id)it"));
    inside_one_dependency: pods(ERROR, ["Pods/One/Use.m\nid Use(id data) { return [data hexText]; }"])
        .map(|text| text.replace("Pods/Two", "Pods/One"));
}

const SILENCED: &str = "#pragma clang diagnostic push
    #pragma clang diagnostic ignored \"-Wobjc-protocol-method-implementation\"
    $";

shapes! { replaces_system_method, "category-replaces-system-method";
    under_a_pragma: each(SILENCED, [
        "@implementation UIView (A)\n- (id)maskView { return nil; } // expect: note\n@end",
        "@implementation UIView (A)\n- (void)dealloc {} // expect: error\n@end",
        "#pragma clang diagnostic pop\n@implementation UIView (A)\n- (id)maskView { return nil; } // expect: error\n@end",
    ]);
    other_frameworks: each("@implementation $ { return 0; } // expect: error\n@end", [
        "CLLocation (A)\n- (double)distanceFromLocation:(id)other", "NSManagedObject (A)\n- (BOOL)isDeleted",
        "MKMapView (A)\n- (id)annotations", "NSObject (A)\n- (void)awakeFromNib",
    ]);
    log_format: ["@implementation NSArray (Log)\n- (id)descriptionWithLocale:(id)locale {} // expect: note\n@end"];
    private_names: [
        format!("@implementation UINavigationController (A)\n- (BOOL)navigationBar:(id)a shouldPopItem:(id)b {{}} {WARNING}\n@end"),
        format!("@implementation NSObject (A)\n- (id)safeValueForKey:(id)key {{}} {NOTE}\n@end"),
        format!("@implementation UIView (A)\n- (CGSize)size {{ return self.frame.size; }} {NOTE}\n@end"),
    ];
}

shapes! { replaces_class_method, "category-replaces-class-method";
    under_a_pragma: each(SILENCED, ["@implementation Store\n- (int)size { return 1; }\n@end
        @implementation Store (A)\n- (int)size { return 2; } // expect: note\n@end"]);
}

shapes! { unprefixed, "unprefixed-category-method";
    name_from_a_protocol_that_is_not_adopted: ["@implementation UIColor (A)\n- (CGFloat)alpha {} // expect: note\n@end"];
    name_from_an_adopted_protocol: ["@interface UIViewController (A) <UITableViewDelegate>\n@end
        @implementation UIViewController (A)\n- (void)scrollViewDidZoom:(id)view {}\n@end"];
}

/// A pod's base class, the app's subclass, and a category of the app or of another pod.
fn hiding(base: &str, folder: &str, category: &str) -> String {
    format!(
        "// file: Pods/Shell/Base.h\n@interface Base : NSObject\n@end
        // file: Pods/Shell/Base.m\n#import \"Base.h\"\n@implementation Base\n{base}\n@end
        // file: App/Own.m\n#import \"Base.h\"\n@interface Own : Base\n@end\n@implementation Own\n@end
        // file: {folder}/Extra.m\n@implementation Own (Extra)\n{category}\n@end"
    )
}

shapes! { hides_inherited, "category-hides-inherited-method";
    never_calls_super: [
        hiding("- (void)start { Tell(); }", "Pods/Wallet", "- (void)start { Pay(); } // expect: warning"),
        hiding("- (void)start { Tell(); }", "Pods/Wallet", "- (void)start { [super stop]; } // expect: warning"),
        hiding("- (void)start { Tell(); }", "App", "- (void)start { Pay(); } // expect: note"),
    ];
    nothing_is_lost: [
        hiding("- (void)start { Tell(); }", "Pods/Wallet", "- (void)start { Later(^{ [super start]; }); }"),
        hiding("- (void)setOn:(BOOL)on { Tell(); }", "Pods/Wallet", "- (void)setOn:(BOOL)on { super.on = on; }"),
        hiding("- (void)start { Tell(); }", "Pods/Shell", "- (void)start { Pay(); }"),
        hiding("- (BOOL)start { return NO; }", "Pods/Wallet", "- (BOOL)start { return Pay(); }"),
        hiding("- (void)start { [self doesNotRecognizeSelector:_cmd]; }", "Pods/Wallet", "- (void)start { Pay(); }"),
    ];
}

shapes! { duplicate_system_class, "duplicate-system-class";
    names_of_the_system: [
        "@implementation CKRecord // expect: warning\n@end",
        "@implementation PublicKey // expect: warning\n@end",
        "// file: A.swift\n@objc(UITab) class Tab: NSObject {} // expect: warning",
    ];
    other_names: ["@implementation NSWindow\n@end", "// file: A.swift\nclass UITab: NSObject {}"];
}

fn in_initialize<const N: usize>(mark: &str, statements: [&str; N]) -> [String; N] {
    in_load(mark, statements).map(|text| text.replace("(void)load", "(void)initialize"))
}

shapes! { blocking_in_initialize, "blocking-in-initialize";
    waits: in_initialize(WARNING, [
        "dispatch_sync(dispatch_get_main_queue(), ^{});",
        "if ([NSThread isMainThread]) Read(); else dispatch_sync(dispatch_get_main_queue(), ^{ Read(); });",
        "if (!dispatch_get_specific(key)) dispatch_sync(dispatch_get_main_queue(), ^{});",
        "[self performSelectorOnMainThread:@selector(read) withObject:nil waitUntilDone:YES];",
        "dispatch_semaphore_wait(dispatch_semaphore_create(0), DISPATCH_TIME_FOREVER);",
        "pthread_join(worker, NULL);",
    ]);
    does_not_wait: in_initialize(QUIET, [
        "dispatch_async(dispatch_get_main_queue(), ^{});",
        "[self performSelectorOnMainThread:@selector(read) withObject:nil waitUntilDone:NO];",
        "dispatch_sync(dispatch_queue_create(\"lock\", NULL), ^{});",
        "dispatch_sync(dispatch_get_global_queue(0, 0), ^{});",
        "usleep(10);",
    ]);
}

fn with_clock<const N: usize>(mark: &str, statements: [&str; N]) -> [String; N] {
    let start =
        "static double sStart;\nstatic double Now(void) { return CFAbsoluteTimeGetCurrent() * 1000; }\n";
    in_load(mark, statements).map(|text| format!("{start}{text}"))
}

shapes! { clock, "clock-before-main";
    stored: with_clock(NOTE, [
        "sStart = mach_absolute_time();",
        "sStart = [[NSDate date] timeIntervalSince1970] * 1000.0;",
        "sStart = Now();",
        "Timer.shared.start = NSDate.date;",
        "[Timer setStart:NSProcessInfo.processInfo.systemUptime];",
        "gettimeofday(&sStart, NULL);",
    ]);
    not_stored: with_clock(QUIET, [
        "double begun = Now(); Work(); sStart = Now() - begun;",
        "NSLog(@\"%@\", [NSDate date]);",
        "dispatch_async(dispatch_get_main_queue(), ^{ sStart = Now(); });",
        "sStart = Now(); getenv(\"ActivePrewarm\");",
    ]);
}

shapes! { io, "io-before-main";
    look_ups: in_load(WARNING, [
        "[[NSProcessInfo processInfo] hostName];",
        "[[NSHost currentHost] name];",
        "[NSFileManager.defaultManager containerURLForSecurityApplicationGroupIdentifier:@\"shop\"];",
        "dlopen(\"/usr/lib/libz.dylib\", RTLD_LAZY);",
    ]);
    bundle_search: in_load(NOTE, ["[NSBundle.mainBundle pathForResource:@\"a\" ofType:@\"b\"];"]);
    nothing_is_loaded: in_load(QUIET, ["dlopen(NULL, RTLD_LAZY);", "dlopen(path, RTLD_LAZY | RTLD_NOLOAD);"]);
}

shapes! { concurrency, "concurrency-before-main";
    session_callback: in_load(WARNING, ["NSURLSession *session = Session(); [session getAllTasksWithCompletionHandler:^(id all) {}];"]);
}
