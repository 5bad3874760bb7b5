#import "Shapes.h"

@implementation Own (A) LAZY @end
@implementation Zed (A) NONLAZY @end
@implementation One (A) LAZY @end
@implementation Two (A) LAZY @end
@implementation NSObject (A) LAZY @end
