#import <UIKit/UIKit.h>

@interface Settings : NSObject
@end
@implementation Settings
+ (void)read {
    [NSUserDefaults standardUserDefaults];
}
@end

@interface Banner : NSObject
@end
@implementation Banner
+ (void)load {
    [Settings read];
}
@end

@interface Store : NSObject
@end
@implementation Store
+ (void)load {
    [Settings read];
    [self open];
}
+ (void)open {
    fopen("store", "r");
    [mystery() wake];
}
- (void)refresh {}
@end

@implementation Store (Sync)
- (void)refresh {
    sync();
}
@end

@interface CheckoutPaymentMethodSelectionConfirmationViewController : UIViewController
@end
@implementation CheckoutPaymentMethodSelectionConfirmationViewController
+ (void)load {}
@end

@interface Receipt : NSObject
@end
@implementation Receipt
@end
