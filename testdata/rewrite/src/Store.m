// Classes: accessors, an extension, and method names that the rewriter makes collide.
#import "Store.h"

@interface Store ()
@property (readwrite) BOOL open;
@property (copy) dispatch_block_t onChange;
@end

@implementation Store
@dynamic mood;
@synthesize name = _title;

+ (void)initialize {
    [NSUserDefaults standardUserDefaults];
}

+ (Store *)shared {
    static Store *shared;
    static dispatch_once_t once;
    dispatch_once(&once, ^{
        shared = [[self alloc] init];
    });
    return shared;
}

- (void)setName:(NSString *)name {
    _title = name;
}

- (void)refresh {
    sleep(1);
}

- (void)take:(int)count { sleep(2); }
- (void)take_ { sleep(3); }

- (void (^)(int))handler:(void (^)(int))fallback {
    return fallback;
}
@end

@interface Store_Local : Store
@end

@implementation Store_Local
+ (void)load {
    ^{ [NSObject new]; }();
}
@end

@implementation Store (Local)
+ (void)load {
    ^{ [Store shared]; }();
}
@end

@implementation Store (Empty)
@end

__attribute__((objc_nonlazy_class))
@interface Eager : NSObject
@end

@implementation Eager
@end
