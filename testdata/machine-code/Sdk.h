// As much of Apple's headers as the programs beside this file need. The scanner reads them without it.
#pragma once

typedef struct objc_method *Method;
typedef void (*IMP)(void);
typedef _Bool BOOL;
typedef unsigned long NSUInteger;
#define YES __objc_yes
#define NO __objc_no
#define nil ((void *)0)

__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
+ (void)load;
+ (void)initialize;
+ (instancetype)alloc;
+ (instancetype)new;
+ (Class)class;
- (instancetype)init;
- (BOOL)respondsToSelector:(SEL)selector;
@end

@interface NSString : NSObject
+ (instancetype)stringWithFormat:(NSString *)format, ...;
@end

@interface NSArray : NSObject
+ (instancetype)arrayWithObjects:(const id[])objects count:(NSUInteger)count;
- (NSUInteger)countByEnumeratingWithState:(void *)state objects:(id __unsafe_unretained[])objects count:(NSUInteger)count;
@end

@interface NSUserDefaults : NSObject
+ (instancetype)standardUserDefaults;
@end

@interface NSThread : NSObject
+ (void)sleepForTimeInterval:(double)seconds;
@end

@interface UIScreen : NSObject
+ (instancetype)mainScreen;
@end

SEL NSSelectorFromString(NSString *name);
NSString *NSStringFromSelector(SEL selector);
void NSLog(NSString *format, ...);

Class object_getClass(id object);
Method class_getInstanceMethod(Class owner, SEL selector);
Method class_getClassMethod(Class owner, SEL selector);
BOOL class_addMethod(Class owner, SEL selector, IMP body, const char *types);
IMP class_replaceMethod(Class owner, SEL selector, IMP body, const char *types);
IMP method_getImplementation(Method method);
IMP method_setImplementation(Method method, IMP body);
IMP imp_implementationWithBlock(id block);
const char *method_getTypeEncoding(Method method);
void method_exchangeImplementations(Method first, Method second);
Class *objc_copyClassList(unsigned *count);

unsigned sleep(unsigned seconds);
void *fopen(const char *path, const char *mode);
char *getenv(const char *name);
int rand(void);
__attribute__((noreturn)) void abort(void);

typedef struct dispatch_queue_s *dispatch_queue_t;
typedef void (^dispatch_block_t)(void);
typedef long dispatch_once_t;
extern struct dispatch_queue_s _dispatch_main_q;
#define dispatch_get_main_queue() (&_dispatch_main_q)
dispatch_queue_t dispatch_get_global_queue(long priority, unsigned long flags);
dispatch_queue_t dispatch_queue_create(const char *label, void *attributes);
void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
void dispatch_sync(dispatch_queue_t queue, __attribute__((noescape)) dispatch_block_t block);
void dispatch_once(dispatch_once_t *token, __attribute__((noescape)) dispatch_block_t block);

// Apple's header has the caller test the token, and call only the first time.
static inline __attribute__((always_inline)) void
_dispatch_once(dispatch_once_t *token, __attribute__((noescape)) dispatch_block_t block) {
    if (__builtin_expect(*token, ~0l) != ~0l) dispatch_once(token, block);
    else __asm__ __volatile__("" ::: "memory");
}
#define dispatch_once _dispatch_once
