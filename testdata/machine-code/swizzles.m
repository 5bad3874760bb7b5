// Selectors reach the runtime through helpers, blocks, flags, tables and calls that two branches share.
// swizzles: -[Page safe]
// swizzles: +[Page flagged]
// swizzles: -[Page left]
// swizzles: -[Page right]
// swizzles: -[Page one]
// swizzles: -[Page two]
// swizzles: -[Page red]
// swizzles: -[Page green]
// swizzles: -[Page blue]
// swizzles: -[Page saved]

#define PAIR(sign, name) sign(void)name { rand(); } sign(void)my_##name { [self my_##name]; }

@interface Page : NSObject
@end
@implementation Page
PAIR(-, safe) PAIR(+, flagged) PAIR(-, left) PAIR(-, right) PAIR(-, one) PAIR(-, two)
PAIR(-, red) PAIR(-, green) PAIR(-, blue)
- (void)saved {}
@end

__attribute__((noinline)) void swap(Class owner, SEL original, SEL alias) {
    Method first = class_getInstanceMethod(owner, original), second = class_getInstanceMethod(owner, alias);
    if (class_addMethod(owner, original, method_getImplementation(second), method_getTypeEncoding(second))) {
        class_replaceMethod(owner, alias, method_getImplementation(first), method_getTypeEncoding(first));
    } else {
        method_exchangeImplementations(first, second);
    }
}

static IMP original;
static void hook(id self, SEL selector) { ((void (*)(id, SEL))original)(self, selector); }

@interface Hooks : NSObject
@end
@implementation Hooks
+ (void)hook:(SEL)selector with:(SEL)alias isClassSelector:(BOOL)isClassSelector {
    dispatch_once_t token = 0;
    dispatch_once(&token, ^{
        Class page = [Page class];
        swap(isClassSelector ? object_getClass(page) : page, selector, alias);
    });
}
+ (void)load {
    Class page = [Page class];
    swap(page, @selector(safe), @selector(my_safe));
    [self hook:@selector(flagged) with:@selector(my_flagged) isClassSelector:YES];
    if (getenv("SIDE")) {
        method_exchangeImplementations(class_getInstanceMethod(page, @selector(left)),
                                       class_getInstanceMethod(page, @selector(my_left)));
    } else {
        method_exchangeImplementations(class_getInstanceMethod(page, @selector(right)),
                                       class_getInstanceMethod(page, @selector(my_right)));
    }
    for (NSString *name in @[ @"one", @"two" ]) {
        swap(page, NSSelectorFromString(name), NSSelectorFromString([NSString stringWithFormat:@"my_%@", name]));
    }
    SEL colors[] = {@selector(red), @selector(green), @selector(blue)};
    for (int index = 0; index < 3; index++) {
        NSString *alias = [NSString stringWithFormat:@"my_%@", NSStringFromSelector(colors[index])];
        swap(page, colors[index], NSSelectorFromString(alias));
    }
    original = method_setImplementation(class_getInstanceMethod(page, @selector(saved)), (IMP)hook);
}
@end
