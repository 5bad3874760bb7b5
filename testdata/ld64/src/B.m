#import "Shapes.h"

@implementation Own (B) LAZY @end
@implementation Zed (B) LAZY @end
@implementation Alpha (B) NONLAZY @end
@implementation One (B) NONLAZY @end
@implementation Two (B) NONLAZY @end
@implementation NSObject (B) NONLAZY @end
