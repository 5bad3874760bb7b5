@interface Screen : UIViewController
@end

@implementation Screen
+ (void)load {
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(viewDidLoad)),
                                   class_getInstanceMethod(self, @selector(shop_viewDidLoad)));
}
- (void)shop_viewDidLoad { [self shop_viewDidLoad]; }
@end

@implementation NSDate (Calendar)
- (int)shop_year { return 1; }
@end

@implementation NSArray (Safe)
- (id)firstObject { return nil; }
@end
