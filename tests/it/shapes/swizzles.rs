//! Shapes of the rules about swizzling.

mod chains;

use super::each;

const HELPERS: &str = "// file: Hooks.h
    static inline void Exchange(Class cls, SEL name, SEL alias) {
        method_exchangeImplementations(class_getInstanceMethod(cls, name), class_getInstanceMethod(cls, alias));
    }
    void AddOrExchange(Class cls, SEL name, SEL alias);
    void Override(Class cls, SEL name, id (^make)(IMP original));
    #define EXCHANGE(name, alias) Exchange([self class], @selector(name), @selector(alias))
    // file: Hooks.m
    #import \"Hooks.h\"
    void AddOrExchange(Class cls, SEL name, SEL alias) {
        Method original = class_getInstanceMethod(cls, name), hook = class_getInstanceMethod(cls, alias);
        BOOL added = class_addMethod(cls, name, method_getImplementation(hook), method_getTypeEncoding(hook));
        if (added) {
            class_replaceMethod(cls, alias, method_getImplementation(original), method_getTypeEncoding(original));
        } else {
            method_exchangeImplementations(original, hook);
        }
    }
    void Override(Class cls, SEL name, id (^make)(IMP original)) {
        Method method = class_getInstanceMethod(cls, name);
        method_setImplementation(method, imp_implementationWithBlock(make(method_getImplementation(method))));
    }
    @implementation NSObject (Hooks)
    + (void)shp_swap:(SEL)name with:(SEL)alias { Exchange(self, name, alias); }
    @end";

/// The app hooks `-[UIViewController viewDidLoad]`, and a pod's `+load` runs `hook`.
fn beside_a_hook(hook: &str, mark: &str) -> String {
    format!(
        "{HELPERS}
        // file: App/Tracking.m
        #import \"Hooks.h\"
        @implementation UIViewController (Tracking)
        + (void)load {{ AddOrExchange(self, @selector(viewDidLoad), @selector(trk_viewDidLoad)); }}
        - (void)trk_viewDidLoad {{ [self trk_viewDidLoad]; }}
        @end
        // file: Pods/Tips/Tips.m
        #import \"Hooks.h\"
        @implementation UIViewController (Tips)
        + (void)load {{ {hook} }} {mark}
        - (void)tip_hook {{ [self tip_hook]; }}
        @end"
    )
}

shapes! { conflict, "swizzle-conflict";
    shared_target: [
        "Exchange(self, @selector(viewDidLoad), @selector(tip_hook));",
        "AddOrExchange([UIViewController class], @selector(viewDidLoad), @selector(tip_hook));",
        "Class cls = [self class]; SEL name = @selector(viewDidLoad); Exchange(cls, name, @selector(tip_hook));",
        "Exchange(NSClassFromString(@\"UIViewController\"), NSSelectorFromString(@\"viewDidLoad\"), @selector(tip_hook));",
        "Exchange(objc_getClass(\"UIViewController\"), sel_registerName(\"viewDidLoad\"), @selector(tip_hook));",
        "static dispatch_once_t once; dispatch_once(&once, ^{ EXCHANGE(viewDidLoad, tip_hook); });",
        "[self shp_swap:@selector(viewDidLoad) with:@selector(tip_hook)];",
        "Override(self, @selector(viewDidLoad), ^id(IMP original) { return ^(id object) { original(object, 0); }; });",
        "method_setImplementation(class_getInstanceMethod(self, @selector(viewDidLoad)), (IMP)Hook);",
        "class_replaceMethod(self, @selector(viewDidLoad), (IMP)Hook, \"v@:\");",
    ].map(|hook| beside_a_hook(hook, "// expect: note"));
    selectors_from_a_list: [
        "for (NSString *name in @[ @\"loadView\", @\"viewDidLoad\" ]) AddOrExchange(self, NSSelectorFromString(name), Alias(name));",
    ].map(|hook| beside_a_hook(hook, "// expect: note"));
    selectors_from_a_c_array: [
        "SEL names[] = { @selector(loadView), @selector(viewDidLoad) }; for (int i = 0; i < 2; i++) AddOrExchange(self, names[i], Alias(i));",
    ].map(|hook| beside_a_hook(hook, "// expect: note"));
    class_method: each("// file: App/A.m
        @implementation UIImage (A)
        + (void)load {
            method_exchangeImplementations(class_getClassMethod(self, @selector(imageNamed:)), class_getClassMethod(self, @selector(aa_named:)));
        }
        + (id)aa_named:(id)name { return [self aa_named:name]; }
        @end
        // file: Pods/Theme/B.m
        @implementation UIImage (B)
        + (void)load { // expect: note
            Class meta = $;
            method_setImplementation(class_getInstanceMethod(meta, @selector(imageNamed:)), (IMP)Named);
        }
        @end", ["object_getClass(self)", "objc_getMetaClass(\"UIImage\")", "object_getClass((id)[UIImage class])"]);
    from_a_constructor: [format!("{}
        // file: Pods/Spy/Spy.m
        #import \"Hooks.h\"
        static IMP sOriginal;
        __attribute__((constructor)) static void Spy(void) {{ // expect: note
            Method method = class_getInstanceMethod(UIViewController.class, @selector(viewDidLoad));
            sOriginal = method_setImplementation(method, (IMP)SpyViewDidLoad);
        }}", beside_a_hook("", ""))];
    libraries: [
        "[self jr_swizzleMethod:@selector(viewDidLoad) withMethod:@selector(tip_hook) error:NULL];",
        "[UIViewController aspect_hookSelector:@selector(viewDidLoad) withOptions:0 usingBlock:^{} error:NULL];",
        "[RSSwizzle swizzleInstanceMethod:@selector(viewDidLoad) inClass:self newImpFactory:Factory() mode:0 key:NULL];",
        "RSSwizzleInstanceMethod(self, @selector(viewDidLoad), RSSWReturnType(void), RSSWArguments(), RSSWReplacement({}), 0, NULL);",
    ].map(|hook| beside_a_hook(hook, "// expect: note"));
    silenced: [
        "Override(self, @selector(viewDidLoad), ^id(IMP original) { return ^(id object) {}; });",
    ].map(|hook| beside_a_hook(hook, "// expect: warning"));
    shared_alias: [beside_a_hook("Exchange(self, @selector(loadView), @selector(trk_viewDidLoad));", "// expect: error")];
    different_or_unknown: [
        "",
        "AddOrExchange(self, @selector(loadView), @selector(tip_hook));",
        "AddOrExchange(object_getClass(self), @selector(viewDidLoad), @selector(tip_hook));",
        "Exchange(SomeClass(), @selector(viewDidLoad), @selector(tip_hook));",
        "Exchange(self, SomeSelector(), @selector(tip_hook));",
        "Keep(class_getInstanceMethod(self, @selector(viewDidLoad)));",
    ].map(|hook| beside_a_hook(hook, ""));
    undo: [format!("{HELPERS}
        // file: Spy.m
        #import \"Hooks.h\"
        @implementation UIView (Spy)
        + (void)load {{ [self spy_install]; [self spy_remove]; }}
        + (void)spy_install {{ EXCHANGE(layoutSubviews, spy_layout); }}
        + (void)spy_remove {{ EXCHANGE(spy_layout, layoutSubviews); }}
        - (void)spy_layout {{}}
        @end")];
}

/// `Leaf` has `members`, inherits `-refresh` and `+make` from `Base`, and runs `hook` in a category.
fn leaf(members: &str, hook: &str, mark: &str) -> String {
    format!(
        "{HELPERS}
        // file: Leaf.m
        #import \"Hooks.h\"
        @interface Base : NSObject
        @end
        @implementation Base
        - (void)refresh {{}}
        + (id)make {{ return nil; }}
        @end
        @interface Leaf : Base
        @property id title;
        @end
        @implementation Leaf
        {members}
        @end
        @implementation Leaf (Hook)
        + (void)load {{ {hook} }} {mark}
        - (void)shp_hook {{}}
        - (void)shp_setTitle:(id)title {{}}
        + (id)shp_make {{ return nil; }}
        @end"
    )
}

shapes! { inherited, "swizzle-inherited-method";
    proven: [
        "EXCHANGE(refresh, shp_hook);",
        "Exchange(Leaf.class, @selector(shp_hook), @selector(refresh));",
        "[self shp_swap:@selector(refresh) with:@selector(shp_hook)];",
        "Method a = class_getInstanceMethod(self, @selector(refresh)); Method b = class_getInstanceMethod(self, @selector(shp_hook)); method_exchangeImplementations(a, b);",
        "method_exchangeImplementations(class_getClassMethod(self, @selector(make)), class_getClassMethod(self, @selector(shp_make)));",
        "class_addMethod(self, @selector(other), (IMP)Other, \"v@:\"); EXCHANGE(refresh, shp_hook);",
    ].map(|hook| leaf("", hook, "// expect: error"));
    system_class: each(&format!("{HELPERS}
        // file: Hook.m
        #import \"Hooks.h\"
        @implementation $ // expect: note
        - (void)shp_hook {{}}
        @end"), [
        "UITableViewController (Hook)\n+ (void)load { EXCHANGE(viewDidLoad, shp_hook); }",
        "UILabel (Hook)\n+ (void)load { EXCHANGE(didMoveToWindow, shp_hook); }",
    ]);
    from_a_system_superclass: each(&format!("{HELPERS}
        // file: Screen.m
        #import \"Hooks.h\"
        @interface Screen : UITableViewController
        @end
        @implementation Screen
        - (void)shp_hook {{}}
        @end
        __attribute__((constructor)) static void Boot(void) {{ // expect: error
            Exchange([Screen class], @selector($), @selector(shp_hook));
        }}"), ["viewWillAppear:", "description", "touchesBegan:withEvent:"]);
    own_method: [
        leaf("- (void)refresh {}", "EXCHANGE(refresh, shp_hook);", ""),
        leaf("@end\n@implementation Leaf (Own)\n- (void)refresh {}", "EXCHANGE(refresh, shp_hook);", ""),
        leaf("", "EXCHANGE(setTitle:, shp_setTitle:);", ""),
    ];
    added_first: [
        "AddOrExchange(self, @selector(refresh), @selector(shp_hook));",
        "SEL name = @selector(refresh); class_addMethod(self, name, class_getMethodImplementation(self, name), \"v@:\"); EXCHANGE(refresh, shp_hook);",
        "[self jr_swizzleMethod:@selector(refresh) withMethod:@selector(shp_hook) error:NULL];",
        "class_replaceMethod(self, @selector(refresh), (IMP)Hook, \"v@:\");",
    ].map(|hook| leaf("", hook, ""));
    declared_or_unknown: each(&format!("{HELPERS}
        // file: Hook.m
        #import \"Hooks.h\"
        $
        - (void)shp_hook {{}}
        @end"), [
        "@implementation UIViewController (Hook)\n+ (void)load { EXCHANGE(viewDidLoad, shp_hook); }",
        "@implementation UILabel (Hook)\n+ (void)load { EXCHANGE(setText:, shp_hook); }",
        "@implementation UIView (Hook)\n+ (void)load { EXCHANGE(_privateLayout, shp_hook); }",
        "@implementation VendorView (Hook)\n+ (void)load { EXCHANGE(layoutSubviews, shp_hook); }",
        "@interface Closed : UIView\n@end\n@implementation Closed (Hook)\n+ (void)load { EXCHANGE(layoutSubviews, shp_hook); }",
    ]);
}

/// A class whose `+initialize` is `body`, in which `SWAP` exchanges two of its methods.
fn initialize(body: &str, mark: &str) -> String {
    let body = body.replace("SWAP", "Exchange([Job class], @selector(run), @selector(shp_run))");
    format!(
        "{HELPERS}
        // file: Job.m
        #import \"Hooks.h\"
        @interface Job : NSObject
        @end
        @implementation Job
        + (void)initialize {{ {body} }} {mark}
        + (void)install {{ EXCHANGE(run, shp_run); }}
        + (void)installOnce {{ static dispatch_once_t once; dispatch_once(&once, ^{{ [self install]; }}); }}
        - (void)run {{}}
        - (void)shp_run {{}}
        @end"
    )
}

shapes! { unguarded, "unguarded-swizzle-in-initialize";
    no_guard: [
        "SWAP;",
        "[self install];",
        "AddOrExchange(self, @selector(run), @selector(shp_run));",
        "if ([self isSubclassOfClass:[Job class]]) { SWAP; }",
        "if (self == [self class]) { SWAP; }",
        "if (self != [self class]) return; SWAP;",
        "if (self == [Job class]) { Work(); } SWAP;",
        "static dispatch_once_t once; dispatch_once(&once, ^{ Work(); }); SWAP;",
        "if (@available(iOS 13, *)) { SWAP; }",
        "@synchronized (self) { SWAP; }",
        "if (![self isSubclassOfClass:Job.class]) return; [self install];",
        "BOOL done = NO; if (!done) { done = YES; SWAP; }",
        "if (self == [Job class] || Wanted()) { SWAP; }",
        "static int runs; NSLog(@\"%d\", runs); if (!Ready()) return; SWAP;",
    ].map(|body| initialize(body, "// expect: warning"));
    subclass: ["@implementation Upload\n@end", "@implementation Upload\n- (void)run {}\n@end"].map(|upload| {
        format!("{}\n@interface Upload : Job\n@end\n{upload}", initialize("SWAP;", "// expect: error"))
    });
    class_test: [
        "if (self == [Job class]) { SWAP; }",
        "if (self == [Job self]) SWAP;",
        "if (Job.class == self) [self install];",
        "if ([self class] == [Job class]) { SWAP; }",
        "if (self == [Job class] && Wanted()) { SWAP; }",
        "if ([self isEqual:[Job class]]) { SWAP; }",
        "if (self != [Job class]) return; SWAP;",
        "Class job = [Job class]; if (self == job) { SWAP; }",
        "if (self != [Job class]) { Work(); } else { SWAP; }",
        "if (self != [Job class] || !Wanted()) return; SWAP;",
        "if (!(self == Job.class)) { return; } [self install];",
    ].map(|body| initialize(body, ""));
    once: [
        "static dispatch_once_t once; dispatch_once(&once, ^{ SWAP; });",
        "[self installOnce];",
        "static BOOL done = NO; if (!done) { done = YES; SWAP; }",
        "static BOOL done; if (done) return; done = YES; [self install];",
    ].map(|body| initialize(body, ""));
    no_exchange: [
        "[self jr_swizzleMethod:@selector(run) withMethod:@selector(shp_run) error:NULL];",
        "class_addMethod(self, @selector(stop), (IMP)Stop, \"v@:\");",
    ].map(|body| initialize(body, ""));
}
