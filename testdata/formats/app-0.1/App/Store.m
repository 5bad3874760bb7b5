@interface Store : NSObject
@end

@implementation Store
+ (void)load {
    [NSUserDefaults standardUserDefaults];
    fopen("store.db", "r");
    sleep(1);
}
- (int)count { return 0; }
@end

@implementation Store (Sync)
+ (void)initialize { }
- (int)count { return 1; }
@end

@interface Outlet : Store
@end

@implementation Outlet
+ (void)load {
    [super load];
}
@end

@interface Cache : NSObject
@end

@implementation Cache
- (int)size { return 1; }
@end

__attribute__((constructor)) static void start_logging(void) {
    objc_copyClassList(NULL);
    [UIScreen mainScreen];
}
