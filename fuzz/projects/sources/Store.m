#import <Foundation/Foundation.h>

@interface Store : NSObject
@end

@implementation Store
+ (void)load { [[NSUserDefaults standardUserDefaults] synchronize]; }
- (void)refresh {}
@end
