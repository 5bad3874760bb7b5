@implementation Store
@end
