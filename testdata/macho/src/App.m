#import "Kit.h"

@implementation Store (App)
+ (void)load {}
- (int)total { return 4; }
@end

int main(void) { return kit_version(); }
