// The few system declarations that the fixtures use, so that clang needs no SDK.
#pragma once

#define nil ((id)0)

typedef signed char BOOL;
typedef unsigned long NSUInteger;
typedef long dispatch_once_t;
typedef void (^dispatch_block_t)(void);
typedef struct {
    double x, y, width, height;
} CGRect;

void dispatch_once(dispatch_once_t *token, dispatch_block_t block);
unsigned sleep(unsigned seconds);

@protocol NSCopying
- (id)copyWithZone:(void *)zone;
@end

__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
+ (void)load;
+ (void)initialize;
+ (Class)class;
+ (instancetype)alloc;
+ (instancetype)new;
- (instancetype)init;
@end

@interface NSString : NSObject
@end

@interface NSArray : NSObject
+ (instancetype)arrayWithObjects:(const id[])objects count:(NSUInteger)count;
- (NSUInteger)countByEnumeratingWithState:(void *)state objects:(id *)buffer count:(NSUInteger)count;
@end

@interface NSDictionary : NSObject
+ (instancetype)dictionaryWithObjects:(const id[])objects forKeys:(const id[])keys count:(NSUInteger)count;
@end

@interface NSException : NSObject
@end

@interface NSUserDefaults : NSObject
+ (NSUserDefaults *)standardUserDefaults;
@end
