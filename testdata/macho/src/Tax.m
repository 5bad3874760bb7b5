#import "Kit.h"

@implementation Store (Tax)
- (int)total { return 3; }
@end

@implementation NSObject (Tax)
- (int)price { return 3; }
@end
