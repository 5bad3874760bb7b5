@implementation Log
@end
