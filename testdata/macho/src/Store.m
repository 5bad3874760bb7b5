#import "Kit.h"

int kit_count = 1;

int kit_version(void) { return kit_count; }

__attribute__((constructor)) static void kit_start(void) { kit_count += kit_version(); }

@implementation Store
- (id)name { return 0; }
- (int)total { return 1; }
@end

__attribute__((objc_nonlazy_class))
@implementation Cart
@end
