__attribute__((objc_root_class))
@interface Old
@end

@implementation Old
+ (void)load {
}
@end
