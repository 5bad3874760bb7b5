__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
@end

@protocol Named
- (id)name;
@end

@protocol Titled <Named>
@end

@interface Store : NSObject <Named>
@property (strong) NSObject *owner;
@property (readonly, getter=isOpen) int open;
@end

@interface Cart : Store
@end

int kit_version(void);
