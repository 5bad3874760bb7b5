// A category that shadows its class, constructors, and C++ globals.
#import "Store.h"

@interface Store (Sync) <Syncing>
@property int revision;
@end

@implementation Store (Sync)
+ (void)prepare {
}

- (id)copyWithZone:(void *)zone {
    return self;
}

- (void)refresh {
    sleep(1);
}
@end

struct Cache {
    Cache() { warm(1); }
    void warm(int seconds) { sleep(seconds); }
};

static Cache cache;
static Store *first = [Store shared];
static const int limit = 3;
NSString *const SyncKey = @"sync";
static dispatch_block_t idle = ^{ sleep(4); };

static void late(void) __attribute__((constructor));
static void late(void) {
    static dispatch_once_t once;
    dispatch_once(&once, ^{
        sleep(5);
    });
}

__attribute__((constructor(101))) static void early(void) {
    [NSObject class];
}
