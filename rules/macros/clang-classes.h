// What the libclang front end reads when neither an SDK nor the project declares NSObject: the
// classes that literals need, and the methods that a class with direct members must see declared.

@class NSString;
typedef struct _NSZone NSZone;
typedef struct objc_method *Method;
typedef void (*IMP)(void);

@protocol NSObject
@property(readonly) NSUInteger hash;
@property(readonly) Class superclass;
@property(readonly, copy) NSString *description;
@property(readonly, copy) NSString *debugDescription;
- (Class)class;
- (instancetype)self;
- (BOOL)isEqual:(id)other;
- (BOOL)isKindOfClass:(Class)other;
- (BOOL)respondsToSelector:(SEL)selector;
@end

@interface NSObject <NSObject>
+ (void)load;
+ (void)initialize;
+ (Class)class;
+ (Class)superclass;
+ (instancetype)alloc;
+ (instancetype)new;
- (instancetype)init;
- (void)dealloc;
- (id)copy;
- (id)mutableCopy;
@end

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

@interface NSString : NSObject @end
@interface NSNumber : NSObject @end
@interface NSError : NSObject @end
@interface NSSet<__covariant ObjectType> : NSObject @end
@interface NSArray<__covariant ObjectType> : NSObject
+ (instancetype)arrayWithObjects:(const id[])objects count:(NSUInteger)count;
@end
@interface NSDictionary<__covariant KeyType, __covariant ObjectType> : NSObject
+ (instancetype)dictionaryWithObjects:(const id[])objects forKeys:(const id[])keys count:(NSUInteger)count;
@end
@interface NSMutableSet<ObjectType> : NSSet<ObjectType> @end
@interface NSMutableArray<ObjectType> : NSArray<ObjectType> @end
@interface NSMutableDictionary<KeyType, ObjectType> : NSDictionary<KeyType, ObjectType> @end

__BEGIN_DECLS
Class object_getClass(id object);
Class objc_getClass(const char *name);
Class NSClassFromString(NSString *name);
SEL NSSelectorFromString(NSString *name);
void NSLog(NSString *format, ...);
Method class_getInstanceMethod(Class owner, SEL selector);
Method class_getClassMethod(Class owner, SEL selector);
BOOL class_addMethod(Class owner, SEL selector, IMP function, const char *types);
IMP class_replaceMethod(Class owner, SEL selector, IMP function, const char *types);
IMP method_getImplementation(Method method);
IMP method_setImplementation(Method method, IMP function);
const char *method_getTypeEncoding(Method method);
void method_exchangeImplementations(Method first, Method second);
__END_DECLS
