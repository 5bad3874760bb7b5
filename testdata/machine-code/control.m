// Only edges are followed: every case of a `switch`, but no `@catch`, failure or error log.
// finds: warning +[Cases load] sleeps before main
// finds: warning +[Changed load] sleeps before main
// finds: warning +[Rounds load] sleeps before main
// finds: warning +[Floats load] sleeps before main

void fill(int *number);

@interface Logger : NSObject
@end
@implementation Logger
+ (id)shared { [NSUserDefaults standardUserDefaults]; return [self new]; }
- (void)logError:(NSString *)format, ... { fopen("log", "a"); }
@end

@interface Cases : NSObject
@end
@implementation Cases
+ (void)run:(int)kind {
    switch (kind) {
    case 1: getenv("a"); break;
    case 2: rand(); break;
    case 3: NSLog(@"three"); break;
    case 4: sleep(1); break;
    case 5: object_getClass(self); break;
    case 6: [self class]; break;
    }
}
+ (void)load { [self run:rand()]; }
@end

@interface Chosen : NSObject
@end
@implementation Chosen
+ (void)load { [Cases run:3]; }
@end

@interface Careful : NSObject
@end
@implementation Careful
+ (void)load {
    @try {
        [self class];
    } @catch (id error) {
        sleep(1);
    }
    if (rand()) [[Logger shared] logError:@"no %@", [self class]];
    if (rand()) abort();
}
@end

@interface Changed : NSObject
@end
@implementation Changed
+ (void)load {
    int number = 0;
    fill(&number);
    if (number) sleep(1);
}
@end

@interface Rounds : NSObject
@end
@implementation Rounds
+ (void)load {
    BOOL again = NO;
    while (rand()) {
        if (again) sleep(1);
        again = YES;
    }
}
@end

@interface Floats : NSObject
@end
@implementation Floats
+ (void)after:(double)delay wait:(BOOL)waits other:(BOOL)other {
    if (waits) sleep(1);
}
+ (void)load { [self after:0.5 wait:YES other:NO]; }
@end
