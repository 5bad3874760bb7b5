__attribute__((objc_root_class))
@interface NSObject
@end

@interface Own : NSObject
@end

@interface Zed : NSObject
@end

@interface Alpha : NSObject
@end

@interface One : NSObject
@end

@interface Two : NSObject
@end

#define LAZY - (void)run {}
#define NONLAZY LAZY + (void)load {}
