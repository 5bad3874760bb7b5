#import "Shapes.h"

@implementation Own NONLAZY @end
@implementation Zed LAZY @end
@implementation Alpha LAZY @end
@implementation One LAZY @end
@implementation Two NONLAZY @end

int main(void) { return 0; }
