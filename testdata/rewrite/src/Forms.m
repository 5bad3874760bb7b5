// Each statement and expression that the rewriter spells in its own way.
#import "Store.h"

@interface Forms : Store
@end

@implementation Forms
+ (void)load {
    [super load];
    static dispatch_once_t once;
    __block int count = 0;
    __block Store *last;
    Store *store = [[Store alloc] init];
    dispatch_once(&once, ^{
        count++;
        last = store;
        dispatch_once(&once, ^{
            [self prepare];
            [super initialize];
        });
        sleep(1);
    });
    int (^add)(int, id) = ^int(int step, id unused) { return step + count; };
    add(1, @"text");
    sleep(2);
}

- (void)loops:(id)items {
    for (NSString *word in @[ @"a", @"b" ]) {
        if (word == nil) continue;
        [word init];
        break;
    }
    id item;
    for (item in items) [item init];
    sleep(3);
}

- (void)guards {
    @synchronized(self) {
        sleep(4);
    }
    @try {
        sleep(5);
    } @finally {
        sleep(6);
    }
    @autoreleasepool {
        if (!_token) @throw self;
    }
    sleep(7);
}

- (void)values:(Store *)other {
    [super refresh];
    CGRect frame = [other frame];
    other->_token = _token;
    SEL selector = @selector(add:times:);
    id table = @{@"key" : other};
}

- (void)wrapped:(id)item
          count:(int)count
{
    [self add:item
        times:2];

    // The lines of that message are joined, so only the original shows where the next one is.
    sleep(8);
}
@end
