#import "Shapes.h"

@implementation Two (C) LAZY @end
@implementation NSObject (C) LAZY @end
