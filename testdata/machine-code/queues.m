// A block is followed where it runs at once, and its queue decides what the call means.
// finds: error +[Deadlock load] deadlocks on the main queue before main
// finds: warning +[Background load] sends work to a background queue before main
// finds: warning +[Shared load] sleeps before main
// finds: warning +[Passed load] sleeps before main

@interface Deadlock : NSObject
@end
@implementation Deadlock
+ (void)load { dispatch_sync(dispatch_get_main_queue(), ^{ rand(); }); }
@end

@interface Background : NSObject
@end
@implementation Background
+ (void)load { dispatch_async(dispatch_get_global_queue(0, 0), ^{ [self class]; }); }
@end

@interface Later : NSObject
@end
@implementation Later
+ (void)load { dispatch_async(dispatch_get_main_queue(), ^{ [UIScreen mainScreen]; }); }
@end

@interface Passed : NSObject
@end
@implementation Passed
+ (void)measure:(void (^)(BOOL))work { work(YES); }
+ (void)nap { sleep(1); }
+ (void)load {
    [self measure:^(BOOL isSlow) {
        if (isSlow) [self nap];
        else [UIScreen mainScreen];
    }];
}
@end

@interface Shared : NSObject
@end
@implementation Shared
- (void)nap { sleep(1); }
+ (void)load {
    __block id made = nil;
    __block BOOL isReady = NO;
    static dispatch_once_t token;
    dispatch_once(&token, ^{ made = [Shared new]; isReady = YES; });
    if (isReady) [made nap];
}
@end
