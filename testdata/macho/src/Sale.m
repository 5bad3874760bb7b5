#import "Kit.h"

@implementation Store (Sale)
+ (void)load { kit_version(); }
- (int)total { return 2; }
@end

@interface NSObject (Sale) <Titled>
@end

@implementation NSObject (Sale)
- (id)name { return 0; }
- (int)price { return 2; }
@end
