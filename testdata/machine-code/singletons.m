// What a `dispatch_once` block or a lazy getter stores is known afterwards, and so are instance variables.
// finds: warning +[Once load] reads user defaults before main
// finds: warning +[Lazy load] sleeps before main
// finds: warning +[Owner load] sleeps before main

@interface Sleeper : NSObject
@end
@implementation Sleeper
- (void)start { sleep(1); }
@end

@interface Once : NSObject
@end
@implementation Once
+ (id)hub {
    static id hub;
    static dispatch_once_t token;
    dispatch_once(&token, ^{ hub = [[self alloc] init]; });
    return hub;
}
- (void)start { [NSUserDefaults standardUserDefaults]; }
+ (void)load { [[self hub] start]; }
@end

static id cached;

@interface Lazy : NSObject
@end
@implementation Lazy
+ (id)helper {
    if (!cached) cached = [Sleeper new];
    return cached;
}
+ (void)load { [[self helper] start]; }
@end

@interface Owner : NSObject
@property (nonatomic, strong) id first;
@property (strong) id second;
@end
@implementation Owner
- (instancetype)init {
    if ((self = [super init])) _first = [Sleeper new];
    return self;
}
+ (void)load {
    Owner *owner = [Owner new];
    owner.second = owner.first;
    [owner.second start];
}
@end
