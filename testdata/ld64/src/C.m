#import "Shapes.h"

@implementation One (C) LAZY @end
@implementation Two (C) LAZY @end
@implementation NSObject (C) LAZY @end
