// Globals, guards and `super` keep their meaning.
// finds: error +[Early load] reads name before setUp sets it
// finds: error +[Child load] runs +[Early load] a second time
// finds: warning +[Unguarded initialize] exchanges two methods again for each subclass, which swaps them back

NSString *name;

__attribute__((constructor)) void setUp(void) { name = [NSString stringWithFormat:@"%d", rand()]; }

@interface Early : NSObject
@end
@implementation Early
+ (void)load { if (self == [Early class]) NSLog(@"%@", name); }
@end

@interface Child : Early
@end
@implementation Child
+ (void)load { [super load]; }
@end

#define SWAPPING(Name, guard) \
    @interface Name : NSObject \
    @end \
    @implementation Name \
    - (void)run { rand(); } \
    - (void)my_run { [self my_run]; } \
    + (void)initialize { \
        guard; \
        method_exchangeImplementations(class_getInstanceMethod([Name class], @selector(run)), \
                                       class_getInstanceMethod([Name class], @selector(my_run))); \
    } \
    @end

SWAPPING(Unguarded, )
SWAPPING(ByClass, if (self != [ByClass class]) return)
SWAPPING(ByFlag, static BOOL done; if (done) return; done = YES)
