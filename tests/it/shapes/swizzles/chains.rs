//! Shapes of the rules that follow a message through its hooks.

use super::HELPERS;
use crate::shapes::{ERROR, QUIET, WARNING};

/// `Page` inherits `-show:`, `-title` and `+make` from `View`. Each of `files` is a file of its own after them.
fn views(files: &[&str]) -> String {
    let classes = "// file: Views.h
        #import \"Hooks.h\"
        @interface View : NSObject
        @property id title;
        @end
        @interface Page : View
        @end
        // file: Views.m
        #import \"Views.h\"
        @implementation View
        - (void)show:(NSInteger)count {}
        + (id)make { return nil; }
        @end
        @implementation Page
        @end";
    let files = files
        .iter()
        .zip('A'..)
        .map(|(text, name)| format!("// file: {name}.m\n#import \"Views.h\"\n{text}\n"));
    format!("{HELPERS}\n{classes}\n{}", String::from_iter(files))
}

/// A category on `class` that hooks `-show:` with `prefix_show:`. The marks follow its `+load` and its hook.
fn hook(class: &str, prefix: &str, body: &str, [at_load, at_hook]: [&str; 2]) -> String {
    format!(
        "@implementation {class} ({prefix})
        + (void)load {{ AddOrExchange(self, @selector(show:), @selector({prefix}_show:)); }} {at_load}
        - (void){prefix}_show:(NSInteger)count {{ {} }} {at_hook}
        @end",
        body.replace("ON", &format!("[self {prefix}_show:count]"))
    )
}

fn in_view_load(statements: &str, members: &str, mark: &str) -> String {
    views(&[&format!("@implementation View (Ads)\n+ (void)load {{ {statements} }} {mark}\n{members}\n@end")])
}

const NO_MARKS: [&str; 2] = [QUIET, QUIET];
const ADS_SHOW: &str = "- (void)ads_show:(NSInteger)count { [self ads_show:count]; }";

shapes! { recursion, "swizzle-recursion";
    sends_the_hooked_selector: [
        "[self show:count];",
        "if (count == 1) return; [self show:count];",
        "[self performSelector:_cmd];",
        "__weak View *weakSelf = self; dispatch_block_perform(0, ^{ [weakSelf show:count]; });",
    ].map(|body| views(&[&hook("View", "ads", body, [QUIET, ERROR])]));
    a_condition_ends_it: [
        "if (count) [self show:count - 1];",
        "if (count) [self show:count - 1]; ON;",
        "static BOOL busy; if (!busy) { busy = YES; [self show:count]; }",
        "if (!self.title) { self.title = @\"\"; [self show:count]; }",
        "if (![NSThread isMainThread]) { dispatch_async(dispatch_get_main_queue(), ^{ [self show:count]; }); return; } ON;",
        "dispatch_async(dispatch_get_main_queue(), ^{ [self show:count]; });",
    ].map(|body| views(&[&hook("View", "ads", body, NO_MARKS)]));
    saved_twice: [views(&["static IMP saved;
        static void Show(id self, SEL _cmd, NSInteger count) { saved(self, _cmd, count); } // expect: error
        static void Install(IMP *out) { *out = method_setImplementation(class_getInstanceMethod(View.class, @selector(show:)), (IMP)Show); }
        __attribute__((constructor)) static void Start(void) { Install(&saved); Install(&saved); }"])];
    only_one_branch_runs: [in_view_load(
        "if (IsNew()) { EXCHANGE(show:, ads_show:); } else { AddOrExchange(self, @selector(show:), @selector(ads_show:)); }",
        ADS_SHOW,
        QUIET,
    )];
    a_private_override_decides: [views(&["@implementation UIButton (Ads)
        + (void)load {
            Method hook = class_getInstanceMethod(self, @selector(ads_layout));
            if (!class_addMethod(self, @selector(layoutSubviews), method_getImplementation(hook), \"v@:\")) EXCHANGE(layoutSubviews, ads_layout);
        }
        - (void)ads_layout { [self ads_layout]; }
        @end"])];
}

shapes! { missing, "swizzle-missing-method";
    not_there: [
        "EXCHANGE(shwo:, ads_show:);",
        "EXCHANGE(show:, ads_shwo:);",
        "EXCHANGE(present:, ads_show:);",
        "EXCHANGE(make, ads_show:);",
        "AddOrExchange(self, @selector(shwo:), @selector(ads_show:));",
        "[self jr_swizzleMethod:@selector(shwo:) withMethod:@selector(ads_show:) error:NULL];",
    ].map(|statement| in_view_load(statement, ADS_SHOW, WARNING));
    may_be_there: [
        "EXCHANGE(_private:, ads_show:);",
        "EXCHANGE(applicationDidBecomeActive:, ads_show:);",
        "Exchange(UIView.class, @selector(shwo:), @selector(other:));",
        "if (!class_getInstanceMethod(self, @selector(present:))) Work();",
        "AddOrExchange(self, @selector(loadedMark), @selector(loadedMark));",
        "class_addMethod(self, @selector(present:), (IMP)Present, \"v@:q\"); EXCHANGE(present:, ads_show:);",
        "class_addMethod(self, Name(), (IMP)Present, \"v@:q\"); EXCHANGE(present:, ads_show:);",
    ].map(|statement| in_view_load(statement, ADS_SHOW, QUIET));
    alias_on_another_class: [views(&["@interface Spy : NSObject\n@end\n@implementation Spy
        + (void)load { method_exchangeImplementations(class_getInstanceMethod(View.class, @selector(show:)), class_getInstanceMethod(self, @selector(spy_show:))); }
        - (void)spy_show:(NSInteger)count { [self spy_show:count]; } // expect: warning
        @end"])];
}

/// `View` has a `+setUp` with `body`, which two roots reach by `first` and `second`.
fn set_up_twice(body: &str, [first, second]: [&str; 2], mark: &str) -> String {
    views(&[
        &format!(
            "@implementation View (Ads)\n+ (void)load {{ {first} }}\n+ (void)setUp {{ {body} }}\n{ADS_SHOW}\n@end"
        ),
        &format!("__attribute__((constructor)) static void Start(void) {{ {second} }} {mark}"),
    ])
}

shapes! { undone, "swizzle-undone";
    twice: [
        ["[self setUp];", "[View setUp];"],
        ["[self setUp];", "[Page setUp];"],
        ["", "[View setUp]; [Page setUp];"],
    ].map(|calls| set_up_twice("EXCHANGE(show:, ads_show:);", calls, WARNING));
    guarded: [
        "static dispatch_once_t once; dispatch_once(&once, ^{ EXCHANGE(show:, ads_show:); });",
        "static BOOL done; if (done) return; done = YES; EXCHANGE(show:, ads_show:);",
        "if (self == View.class) EXCHANGE(show:, ads_show:);",
        "if (Wanted()) EXCHANGE(show:, ads_show:);",
    ].map(|body| set_up_twice(body, ["[self setUp];", "[Page setUp];"], QUIET));
    on_purpose_or_odd: [
        ["[self setUp]; Work(); [self setUp];", ""],
        ["", "[View setUp]; [Page setUp]; [View setUp];"],
    ].map(|calls| set_up_twice("EXCHANGE(show:, ads_show:);", calls, QUIET));
}

fn typed_hook(target: &str, hook: &str, signature: &str, mark: &str) -> String {
    in_view_load(&format!("EXCHANGE({target}, {hook});"), &format!("- {signature} {{ {mark}\n}}"), QUIET)
}

shapes! { types, "swizzle-type-mismatch";
    broken: [
        ("show:", "ads_show:", "(void)ads_show:(id)count"),
        ("show:", "ads_show:", "(void)ads_show:(CGFloat)count"),
        ("show:", "ads_show:with:", "(void)ads_show:(NSInteger)count with:(id)more"),
        ("title", "ads_title", "(void)ads_title"),
        ("setTitle:", "ads_setTitle:", "(void)ads_setTitle:(BOOL)title"),
    ].map(|(target, hook, signature)| typed_hook(target, hook, signature, WARNING));
    compatible: [
        ("show:", "ads_show:", "(void)ads_show:(NSUInteger)count"),
        ("show:", "ads_show:", "(BOOL)ads_show:(RowCount)count"),
        ("title", "ads_title", "(NSString *)ads_title"),
    ].map(|(target, hook, signature)| typed_hook(target, hook, signature, QUIET));
}

fn responder_hook(class: &str, selector: &str, mark: &str) -> String {
    views(&[&format!(
        "@implementation {class} (Ads)
        + (void)load {{ AddOrExchange(self, @selector({selector}:withEvent:), @selector(ads_hook:withEvent:)); }}
        - (void)ads_hook:(id)things withEvent:(id)event {{ [self ads_hook:things withEvent:event]; }} {mark}
        @end"
    )])
}

shapes! { changes_cmd, "swizzle-changes-cmd";
    forwarded: [("UIResponder", "touchesEnded"), ("UIView", "pressesBegan"), ("UIWindow", "motionEnded")]
        .map(|(class, selector)| responder_hook(class, selector, WARNING));
    not_forwarded: [("UIView", "hitTest"), ("UIGestureRecognizer", "touchesEnded")]
        .map(|(class, selector)| responder_hook(class, selector, QUIET));
}

fn two_hooks([first, second]: [(&str, &str); 2], marks: [&str; 2]) -> String {
    views(&[
        &hook(first.0, "ads", first.1, [marks[0], QUIET]),
        &hook(second.0, "tip", second.1, [marks[1], QUIET]),
    ])
}

shapes! { conflict, "swizzle-conflict";
    harmful: [
        [("View", "ON;"), ("View", "Work();")],
        [("View", "Work();"), ("View", "ON;")],
        [("View", "Count(NSStringFromSelector(_cmd)); ON;"), ("View", "ON;")],
    ].map(|hooks| two_hooks(hooks, [QUIET, WARNING]));
    sound: [
        [("View", "ON;"), ("View", "if (count) ON;")],
        [("View", "ON;"), ("View", "dispatch_async(dispatch_get_main_queue(), ^{ ON; });")],
        [("View", "ON;"), ("View", "[Recorder record:^{ ON; }];")],
    ].map(|hooks| two_hooks(hooks, [QUIET, "// expect: note"]));
    subclass_first: [two_hooks([("Page", "ON;"), ("View", "ON;")], [WARNING, QUIET])];
    subclass_calls_super: [two_hooks([("Page", "[super show:count];"), ("View", "ON;")], NO_MARKS)];
}
