#import "System.h"

@protocol Syncing <NSCopying>
@optional
+ (void)prepare;
@end

@interface Store : NSObject <Syncing> {
  @public
    NSString *_token;
}
@property (copy) NSString *name;
@property (readonly, getter=isOpen) BOOL open;
@property CGRect frame;
@property int mood;
@property (class, readonly) Store *shared;
- (void)refresh;
- (void)add:(id)item times:(int)count;
@end
