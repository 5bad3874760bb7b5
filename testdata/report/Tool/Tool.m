#import <Foundation/Foundation.h>

@interface Pause : NSObject
@end
@implementation Pause
+ (void)load {
    fopen("pause", "r");
}
@end
