@implementation Store (Kit)
- (void)refresh { [self description]; }
@end
