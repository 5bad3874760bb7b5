// Enough of Apple's SDKs for clang to rewrite the projects in testdata/hazards.
#pragma once

#define nil ((id)0)
#define YES __objc_yes
#define NO __objc_no
#define NS_NOESCAPE __attribute__((noescape))
#define TARGET_OS_TV 0
#define DISPATCH_TIME_FOREVER (~0ull)

typedef signed char BOOL;
typedef unsigned int uint32_t;
typedef unsigned long NSUInteger;
typedef double CGFloat;
typedef double NSTimeInterval;
typedef long dispatch_once_t;
typedef struct dispatch_queue_s *dispatch_queue_t;
typedef struct dispatch_semaphore_s *dispatch_semaphore_t;
typedef struct objc_method *Method;
typedef void (*IMP)(void);

enum { QOS_CLASS_UTILITY, OBJC_ASSOCIATION_RETAIN_NONATOMIC, OBJC_ASSOCIATION_COPY_NONATOMIC };
enum { UNAuthorizationStatusAuthorized };

__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
+ (void)load;
+ (Class)class;
+ (instancetype)alloc;
- (instancetype)init;
- (id)copy;
@end

@interface NSString : NSObject
@end

@interface NSNumber : NSObject
+ (NSNumber *)numberWithChar:(char)value;
+ (NSNumber *)numberWithBool:(BOOL)value;
- (BOOL)boolValue;
@end

@interface NSArray<Element> : NSObject
@property (readonly) NSUInteger count;
@end

@interface NSMutableArray<Element> : NSArray<Element>
@end

@interface NSDictionary<Key, Value> : NSObject
+ (instancetype)dictionaryWithObjects:(const id[])objects forKeys:(const id[])keys count:(NSUInteger)count;
- (Value)objectForKeyedSubscript:(Key)key;
@end

@interface NSDate : NSObject
@end

@interface NSDateFormatter : NSObject
@property (copy) NSString *dateFormat;
@end

@interface NSNotification : NSObject
@property (readonly) id object;
@end

@interface NSNotificationCenter : NSObject
- (id)addObserverForName:(id)name object:(id)object queue:(id)queue usingBlock:(void (^)(id))block;
@end

@interface NSURLSession : NSObject
@property (copy) NSString *sessionDescription;
@end

@interface NSURLSessionConfiguration : NSObject
@end

@interface UIColor : NSObject
+ (UIColor *)colorWithRed:(CGFloat)red green:(CGFloat)green blue:(CGFloat)blue alpha:(CGFloat)alpha;
@end

@interface UIFont : NSObject
@end

@interface UIResponder : NSObject
@end

@interface UIView : UIResponder
@property CGFloat alpha;
@property (retain) UIColor *tintColor;
@end

@interface UITextView : UIView
@end

@interface UIViewController : UIResponder
@property (copy) NSString *title;
@end

@interface UNNotificationSettings : NSObject
@property (readonly) int authorizationStatus;
@end

@interface UNUserNotificationCenter : NSObject
- (void)getNotificationSettingsWithCompletionHandler:(void (^)(UNNotificationSettings *))handler;
@end

@protocol UIApplicationDelegate
@end

@class NSURLRequest, UIApplication;

extern NSString *const UIApplicationDidFinishLaunchingNotification;
extern NSString *const UITextViewTextDidChangeNotification;

void free(void *memory);
void NSLog(NSString *format, ...);
Class NSClassFromString(NSString *name);

void dispatch_once(dispatch_once_t *token, void (^block)(void));
void dispatch_async(dispatch_queue_t queue, void (^block)(void));
dispatch_queue_t dispatch_get_global_queue(long priority, unsigned long flags);
dispatch_semaphore_t dispatch_semaphore_create(long value);
long dispatch_semaphore_signal(dispatch_semaphore_t semaphore);
long dispatch_semaphore_wait(dispatch_semaphore_t semaphore, unsigned long long timeout);

Class class_getSuperclass(Class cls);
Class *objc_copyClassList(unsigned int *count);
Method class_getInstanceMethod(Class cls, SEL selector);
BOOL class_addMethod(Class cls, SEL selector, IMP body, const char *types);
IMP class_replaceMethod(Class cls, SEL selector, IMP body, const char *types);
IMP method_getImplementation(Method method);
const char *method_getTypeEncoding(Method method);
void method_exchangeImplementations(Method first, Method second);
id objc_getAssociatedObject(id object, const void *key);
void objc_setAssociatedObject(id object, const void *key, id value, int policy);
