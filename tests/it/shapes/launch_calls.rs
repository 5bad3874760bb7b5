//! Which calls are hazardous in launch code.

use super::{ERROR, QUIET, WARNING, each, in_load};

shapes! { blocking, "blocking-before-main";
    main_queue: in_load(ERROR, [
        "dispatch_sync(dispatch_get_main_queue(), ^{ Work(); });",
        "dispatch_queue_t queue = dispatch_get_main_queue();\ndispatch_sync(queue, ^{ Work(); });",
        "dispatch_sync_f(dispatch_get_main_queue(), NULL, Work);",
        "dispatch_barrier_sync(dispatch_get_main_queue(), ^{});",
        "dispatch_async_and_wait(dispatch_get_main_queue(), ^{});",
        "if ([NSThread isMainThread]) dispatch_sync(dispatch_get_main_queue(), ^{});",
    ]);
    main_queue_in_a_helper: ["static void OnMain(dispatch_block_t block) {
            dispatch_sync(dispatch_get_main_queue(), block); // expect: error
        }
        __attribute__((constructor)) static void Boot(void) { OnMain(^{ Work(); }); }",
        "static void On(dispatch_queue_t queue, dispatch_block_t block) {
            dispatch_sync(queue, block); // expect: error
        }
        __attribute__((constructor)) static void Boot(void) { On(dispatch_get_main_queue(), ^{ Work(); }); }"];
    endless_wait: in_load(ERROR, [
        "dispatch_semaphore_wait(Ready(), DISPATCH_TIME_FOREVER);",
        "dispatch_group_wait(Group(), DISPATCH_TIME_FOREVER);",
        "dispatch_time_t limit = DISPATCH_TIME_FOREVER;\ndispatch_block_wait(Job(), limit);",
        "pthread_join(Worker(), NULL);",
        "pthread_cond_wait(Condition(), Mutex());",
        "NSCondition *ready = [NSCondition new];\n[ready wait];",
    ]);
    bounded_wait: in_load(WARNING, [
        "dispatch_semaphore_wait(Ready(), dispatch_time(DISPATCH_TIME_NOW, 2 * NSEC_PER_SEC));",
        "sleep(1);",
        "while (!IsReady()) usleep(1000);",
        "struct timespec pause = {0, 500};\nnanosleep(&pause, NULL);",
        "[NSThread sleepForTimeInterval:0.5];",
        "[NSThread sleepUntilDate:Soon()];",
        "[[NSRunLoop currentRunLoop] runUntilDate:Soon()];",
        "CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1, false);",
    ]);
    other_waits: in_load("// expect: warning error", [
        "[Queue() waitUntilAllOperationsAreFinished];",
        "NSOperation *job = Job();\n[job waitUntilFinished];",
        "NSTask *task = [NSTask new];\n[task waitUntilExit];",
        "[Context() performBlockAndWait:^{ Work(); }];",
        "[NSRunLoop.mainRunLoop run];",
    ]);
    private_queue_is_no_error: each("static dispatch_queue_t sQueue;
        __attribute__((constructor)) static void Boot(void) {
            sQueue = dispatch_queue_create(\"boot\", NULL);
            $(sQueue, ^{ Work(); }); // expect: warning note
        }", ["dispatch_sync", "dispatch_barrier_sync"]);
    no_wait: in_load(QUIET, [
        "static dispatch_once_t once;\ndispatch_once(&once, ^{ Work(); });",
        "@synchronized (self) { Work(); }",
        "NSLock *lock = [NSLock new];\n[lock lock]; [lock unlock];",
        "pthread_mutex_lock(Mutex()); os_unfair_lock_lock(Lock());",
        "dispatch_semaphore_wait(Ready(), DISPATCH_TIME_NOW);",
        "dispatch_group_wait(Group(), 0);",
        "dispatch_semaphore_signal(dispatch_semaphore_create(0));",
        "[self performSelectorOnMainThread:@selector(start) withObject:nil waitUntilDone:NO];",
        "[NSRunLoop.mainRunLoop addTimer:Timer() forMode:NSRunLoopCommonModes];",
    ]);
    off_main_arm: in_load(QUIET, [
        "if ([NSThread isMainThread]) { Work(); } else { dispatch_sync(dispatch_get_main_queue(), ^{ Work(); }); }",
        "if (!NSThread.isMainThread) dispatch_sync(dispatch_get_main_queue(), ^{ Work(); });",
        "if (NSThread.currentThread.isMainThread) { Work(); return; }\ndispatch_sync(dispatch_get_main_queue(), ^{});",
        "if ([NSThread isMainThread] == NO) { dispatch_sync(dispatch_get_main_queue(), ^{}); }",
        "if (pthread_main_np()) Work(); else dispatch_sync(dispatch_get_main_queue(), ^{});",
        "BOOL isMain = [NSThread isMainThread];\nif (isMain) Work(); else dispatch_sync(dispatch_get_main_queue(), ^{});",
        "[NSThread isMainThread] ? Work() : dispatch_sync(dispatch_get_main_queue(), ^{});",
        "#define ON_MAIN(block) if ([NSThread isMainThread]) { block(); } else { dispatch_sync(dispatch_get_main_queue(), block); }
        ON_MAIN(^{ Work(); })",
    ]);
    off_main_arm_behind_a_helper: ["static BOOL IsMain(void) { return [NSThread isMainThread]; }
        __attribute__((constructor)) static void Boot(void) {
            if (IsMain()) Work(); else dispatch_sync(dispatch_get_main_queue(), ^{ Work(); });
        }"];
}

shapes! { concurrency, "concurrency-before-main";
    threads: in_load(WARNING, [
        "pthread_t thread;\npthread_create(&thread, NULL, Work, NULL);",
        "[NSThread detachNewThreadSelector:@selector(work) toTarget:self withObject:nil];",
        "[NSThread detachNewThreadWithBlock:^{ Work(); }];",
        "NSThread *thread = [[NSThread alloc] initWithTarget:self selector:@selector(work) object:nil];\n[thread start];",
        "[[[NSThread alloc] initWithBlock:^{}] start];",
        "[self performSelectorInBackground:@selector(work) withObject:nil];",
    ]);
    queues: in_load(WARNING, [
        "dispatch_async(dispatch_get_global_queue(0, 0), ^{ Work(); });",
        "dispatch_queue_t queue = dispatch_queue_create(\"q\", NULL);\ndispatch_async(queue, ^{ Work(); });",
        "dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 1), dispatch_get_global_queue(0, 0), ^{});",
        "dispatch_group_async(Group(), dispatch_get_global_queue(0, 0), ^{});",
        "dispatch_barrier_async(dispatch_queue_create(\"q\", DISPATCH_QUEUE_CONCURRENT), ^{});",
        "dispatch_apply(8, dispatch_get_global_queue(0, 0), ^(size_t i) {});",
        "[[NSOperationQueue new] addOperationWithBlock:^{ Work(); }];",
        "NSOperationQueue *queue = [[NSOperationQueue alloc] init];\n[queue addOperation:Job()];",
    ]);
    queue_from_an_accessor: ["static dispatch_queue_t Queue(void) {
            static dispatch_queue_t queue;
            static dispatch_once_t once;
            dispatch_once(&once, ^{ queue = dispatch_queue_create(\"q\", NULL); });
            return queue;
        }
        __attribute__((constructor)) static void Boot(void) {
            dispatch_async(Queue(), ^{ Work(); }); // expect: warning
        }"];
    held_by_an_object: each("@interface Worker : NSThread
        @end
        @implementation Worker
        @end
        @interface Logger : NSObject
        @property (nonatomic) dispatch_queue_t queue;
        @property (nonatomic) NSOperationQueue *operations;
        @property (nonatomic) NSThread *thread;
        @end
        @implementation Logger
        + (void)load { Keep([self new]); } // expect: warning
        - (id)init { $ return self; }
        @end", [
        "_queue = dispatch_queue_create(\"log\", NULL); dispatch_async(_queue, ^{});",
        "self.queue = dispatch_queue_create(\"log\", NULL); dispatch_async(self.queue, ^{});",
        "_operations = [NSOperationQueue new]; [self.operations addOperation:Job()];",
        "_operations = [NSOperationQueue new]; [_operations addOperations:@[] waitUntilFinished:NO];",
        "_thread = [[NSThread alloc] initWithBlock:^{}]; [_thread start];",
        "[[Worker new] start];",
    ]);
    nothing_starts: in_load(QUIET, [
        "dispatch_queue_t queue = dispatch_queue_create(\"q\", NULL); Keep(queue);",
        "NSOperationQueue *queue = [NSOperationQueue new]; queue.maxConcurrentOperationCount = 1;",
        "Keep([[NSThread alloc] initWithBlock:^{}]);",
        "[Engine() start];",
    ]);
    main_queue: in_load(QUIET, [
        "dispatch_async(dispatch_get_main_queue(), ^{ Work(); });",
        "dispatch_queue_t queue = dispatch_get_main_queue();\ndispatch_async(queue, ^{ Work(); });",
        "dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 1), dispatch_get_main_queue(), ^{});",
        "dispatch_group_async(Group(), dispatch_get_main_queue(), ^{});",
        "[[NSOperationQueue mainQueue] addOperationWithBlock:^{}];",
        "NSOperationQueue *queue = NSOperationQueue.mainQueue;\n[queue addOperation:Job()];",
        "dispatch_async(dispatch_get_main_queue(), ^{ dispatch_async(dispatch_get_global_queue(0, 0), ^{}); });",
    ]);
    main_queue_from_afar: each("static dispatch_queue_t sQueue;
        static dispatch_queue_t Main(void) { return dispatch_get_main_queue(); }
        static void Later(dispatch_queue_t queue) { dispatch_async(queue, ^{ Work(); }); }
        __attribute__((constructor)) static void Boot(void) { $ }",
        ["Later(dispatch_get_main_queue());", "dispatch_async(Main(), ^{});", "sQueue = dispatch_get_main_queue(); dispatch_async(sQueue, ^{});"]);
}

shapes! { ui, "ui-before-main";
    queries: in_load(WARNING, [
        "Keep([UIApplication sharedApplication].delegate);",
        "Keep(UIApplication.sharedApplication);",
        "CGFloat width = [[UIScreen mainScreen] bounds].size.width;",
        "#define WIDTH ([UIScreen mainScreen].bounds.size.width)\nSetWidth(WIDTH);",
        "Keep([UIFont systemFontOfSize:12]);",
        "Keep([UIFont fontWithName:@\"Avenir\" size:12]);",
        "Keep(UIFontMetrics.defaultMetrics);",
        "Keep(UIPasteboard.generalPasteboard.string);",
        "Keep([UINib nibWithNibName:@\"Cell\" bundle:nil]);",
        "Keep([UIStoryboard storyboardWithName:@\"Main\" bundle:nil]);",
        "Keep(@{ @\"logo\": [UIImage imageNamed:@\"logo\"] });",
        "[UINavigationBar appearance].translucent = NO;",
        "[[UIBarButtonItem appearanceWhenContainedInInstancesOfClasses:@[]] setTintColor:nil];",
        "Keep(UITraitCollection.currentTraitCollection);",
    ]);
    new_objects: in_load(WARNING, [
        "Keep([[UIView alloc] initWithFrame:CGRectZero]);",
        "Keep([UILabel new]);",
        "Keep(UIWindow.new);",
        "Keep([[UINavigationController alloc] init]);",
        "Keep([[WKWebView alloc] init]);",
        "Keep([UIButton buttonWithType:UIButtonTypeSystem]);",
    ]);
    app_kit: in_load(WARNING, ["[NSApplication sharedApplication];", "Keep(NSScreen.mainScreen);", "Keep([[NSWindow alloc] init]);"])
        .map(|text| format!("#import <Cocoa/Cocoa.h>\n{text}"));
    subclass_of_the_project: each("@interface Panel : UIControl
        @end
        @implementation Panel
        @end
        @interface Toast : Panel
        @end
        @implementation Toast
        + (void)load {
            $ // expect: warning
        }
        @end", ["Keep([[self alloc] init]);", "Keep([Toast new]);", "Keep([[[self class] alloc] initWithFrame:CGRectZero]);", "[[self appearance] setAlpha:1];"]);
    harmless: in_load(QUIET, [
        "Keep([UIView class]); Keep(UIScreen.class); Keep([UIFont self]);",
        "Keep(class_getInstanceMethod([UIApplication class], @selector(sendEvent:)));",
        "if ([UIScreen instancesRespondToSelector:@selector(scale)]) Work();",
        "if ([UIFont respondsToSelector:@selector(systemFontOfSize:weight:)]) Work();",
        "Keep(UIApplicationDidFinishLaunchingNotification); Keep(UIFontTextStyleBody);",
        "SetInsets(UIEdgeInsetsMake(1, 2, 3, 4), CGRectMake(0, 0, 1, 1));",
        "Keep([UIColor colorWithRed:1 green:0 blue:0 alpha:1]); Keep(UIColor.whiteColor);",
        "if ([UIDevice currentDevice].systemVersion.floatValue < 11) Work();",
        "[UIFont shp_installHooks];",
    ]);
    only_named_like_a_view: ["@interface CartView : NSObject
        @end
        @implementation CartView
        + (void)load { Keep([self new]); Keep([self appearance]); Keep([self imageNamed:@\"a\"]); }
        + (id)appearance { return nil; }
        + (id)imageNamed:(id)name { return nil; }
        @end"];
}

shapes! { io, "io-before-main";
    defaults_and_keychain: in_load(WARNING, [
        "if ([[NSUserDefaults standardUserDefaults] boolForKey:@\"a\"]) Work();",
        "[NSUserDefaults.standardUserDefaults registerDefaults:@{}];",
        "Keep([[NSUserDefaults alloc] initWithSuiteName:@\"group\"]);",
        "Keep(CFPreferencesCopyAppValue(CFSTR(\"a\"), kCFPreferencesCurrentApplication));",
        "OSStatus status = SecItemCopyMatching((__bridge CFDictionaryRef)Query(), NULL);",
    ]);
    disk: in_load(WARNING, [
        "[[NSFileManager defaultManager] createDirectoryAtPath:Path() withIntermediateDirectories:YES attributes:nil error:NULL];",
        "NSFileManager *files = NSFileManager.defaultManager;\nif ([files fileExistsAtPath:Path()]) Work();",
        "Keep([NSFileHandle fileHandleForWritingAtPath:Path()]);",
        "Keep([NSDictionary dictionaryWithContentsOfFile:Path()]);",
        "Keep([[NSData alloc] initWithContentsOfURL:Address()]);",
        "Keep([NSString stringWithContentsOfFile:Path() encoding:NSUTF8StringEncoding error:nil]);",
        "[Data() writeToFile:Path() atomically:YES];",
        "[@{} writeToURL:Address() error:nil];",
        "Keep([NSKeyedUnarchiver unarchiveObjectWithFile:Path()]);",
        "FILE *file = fopen(\"log\", \"a\");",
        "int file = open(\"log\", O_RDONLY);",
        "sqlite3 *db;\nsqlite3_open_v2(\"db\", &db, 0, NULL);",
        "void *library = dlopen(\"Plugin.dylib\", RTLD_NOW);",
    ]);
    network: in_load(WARNING, [
        "[[[NSURLSession sharedSession] dataTaskWithURL:Address()] resume];",
        "Keep(NSURLSessionConfiguration.defaultSessionConfiguration);",
        "Keep([NSURLSessionConfiguration ephemeralSessionConfiguration]);",
        "[NSURLConnection connectionWithRequest:Request() delegate:nil];",
        "Keep([NSURLConnection sendSynchronousRequest:Request() returningResponse:NULL error:NULL]);",
        "Keep(SCNetworkReachabilityCreateWithName(NULL, \"shop.example\"));",
        "getaddrinfo(\"shop.example\", NULL, NULL, NULL);",
        "connect(Socket(), NULL, 0);",
    ]);
    harmless: in_load(QUIET, [
        "Keep([NSTemporaryDirectory() stringByAppendingPathComponent:@\"a\"]);",
        "Keep(NSSearchPathForDirectoriesInDomains(NSCachesDirectory, NSUserDomainMask, YES));",
        "Keep([NSFileManager.defaultManager URLsForDirectory:NSCachesDirectory inDomains:NSUserDomainMask]);",
        "Keep([NSURLRequest requestWithURL:[NSURL fileURLWithPath:@\"a\"]]);",
        "NSLog(@\"fopen(%s)\", getenv(\"HOME\"));",
        "Keep([NSBundle mainBundle]);",
        "Keep([NSUserDefaults class]); Keep(class_getClassMethod(NSURLSession.class, @selector(sharedSession)));",
        "[Door() open]; [Socket() connect]; Driver()->open(1); Table().connect(2);",
        "[NSURLProtocol registerClass:self];",
    ]);
    own_function_with_a_system_name: ["static void connect(id a, id b) {}
        __attribute__((constructor)) static void Boot(void) { connect(nil, nil); }"];
    one_finding_for_each_root: ["static id Setting(id key) {
            return [NSUserDefaults.standardUserDefaults objectForKey:key];
        }
        __attribute__((constructor)) static void First(void) { Setting(@1); fopen(\"a\", \"r\"); } // expect: warning
        __attribute__((constructor)) static void Second(void) { Setting(@2); Setting(@3); } // expect: warning"];
}

shapes! { class_scan, "class-scan-before-main";
    scans: in_load(WARNING, [
        "unsigned count;\nClass *all = objc_copyClassList(&count);",
        "int count = objc_getClassList(NULL, 0); objc_getClassList(Buffer(count), count);",
        "Keep(objc_copyClassNamesForImage(class_getImageName(self), NULL));",
        "objc_enumerateClasses(NULL, \"SHP\", NULL, Nil, ^(Class found, BOOL *stop) {});",
        "Protocol *__unsafe_unretained *all = objc_copyProtocolList(NULL);",
    ]);
    count_then_fill: ["@interface Boot : NSObject
        @end
        @implementation Boot
        + (void)load { // expect: warning
            int count = objc_getClassList(NULL, 0);
            Class *all = (Class *)malloc(sizeof(Class) * count);
            count = objc_getClassList(all, count);
        }
        @end"];
    one_class: in_load(QUIET, [
        "Keep(NSClassFromString(@\"Store\")); Keep(objc_getClass(\"Store\"));",
        "unsigned count; free(class_copyMethodList(self, &count)); free(class_copyProtocolList(self, &count));",
    ]);
}
