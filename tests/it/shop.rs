//! A three-file app with one error and one warning, for the tests of what surrounds the rules.

use crate::support::Tree;

pub const CALENDAR: &str = "\
@implementation NSDate (Calendar)
- (int)shop_year { return 1; }
@end
";

pub const FORMAT: &str = "\
@implementation NSDate (Format)
- (long)shop_year { return 2; }
@end
";

pub const METRICS: &str = "\
@interface Metrics : NSObject
@end
@implementation Metrics
+ (void)load {
    [self start];
}
+ (void)start {
    [NSUserDefaults standardUserDefaults];
}
@end
";

pub const COLLISION: &str = "error category-collision";
pub const IO: &str = "warning io-before-main";

pub fn shop() -> Tree {
    Tree::new(&[("Calendar.m", CALENDAR), ("Format.m", FORMAT), ("Metrics.m", METRICS)])
}

/// What `check` finds, each as `severity rule`, sorted.
pub fn kinds(tree: &Tree, args: &[&str]) -> Vec<String> {
    let kind = |finding: &String| finding.splitn(3, ' ').take(2).collect::<Vec<_>>().join(" ");
    let mut kinds: Vec<_> = tree.findings(args).iter().map(kind).collect();
    kinds.sort();
    kinds
}
