#ifndef __OBJC2__
#define __OBJC2__
#endif
struct objc_selector; struct objc_class;
struct __rw_objc_super { 
	struct objc_object *object; 
	struct objc_object *superClass; 
	__rw_objc_super(struct objc_object *o, struct objc_object *s) : object(o), superClass(s) {} 
};
#ifndef _REWRITER_typedef_Protocol
typedef struct objc_object Protocol;
#define _REWRITER_typedef_Protocol
#endif
#define __OBJC_RW_DLLIMPORT extern
__OBJC_RW_DLLIMPORT void objc_msgSend(void);
__OBJC_RW_DLLIMPORT void objc_msgSendSuper(void);
__OBJC_RW_DLLIMPORT void objc_msgSend_stret(void);
__OBJC_RW_DLLIMPORT void objc_msgSendSuper_stret(void);
__OBJC_RW_DLLIMPORT void objc_msgSend_fpret(void);
__OBJC_RW_DLLIMPORT struct objc_class *objc_getClass(const char *);
__OBJC_RW_DLLIMPORT struct objc_class *class_getSuperclass(struct objc_class *);
__OBJC_RW_DLLIMPORT struct objc_class *objc_getMetaClass(const char *);
__OBJC_RW_DLLIMPORT void objc_exception_throw( struct objc_object *);
__OBJC_RW_DLLIMPORT int objc_sync_enter( struct objc_object *);
__OBJC_RW_DLLIMPORT int objc_sync_exit( struct objc_object *);
__OBJC_RW_DLLIMPORT Protocol *objc_getProtocol(const char *);
#ifdef _WIN64
typedef unsigned long long  _WIN_NSUInteger;
#else
typedef unsigned int _WIN_NSUInteger;
#endif
#ifndef __FASTENUMERATIONSTATE
struct __objcFastEnumerationState {
	unsigned long state;
	void **itemsPtr;
	unsigned long *mutationsPtr;
	unsigned long extra[5];
};
__OBJC_RW_DLLIMPORT void objc_enumerationMutation(struct objc_object *);
#define __FASTENUMERATIONSTATE
#endif
#ifndef __NSCONSTANTSTRINGIMPL
struct __NSConstantStringImpl {
  int *isa;
  int flags;
  char *str;
#if _WIN64
  long long length;
#else
  long length;
#endif
};
#ifdef CF_EXPORT_CONSTANT_STRING
extern "C" __declspec(dllexport) int __CFConstantStringClassReference[];
#else
__OBJC_RW_DLLIMPORT int __CFConstantStringClassReference[];
#endif
#define __NSCONSTANTSTRINGIMPL
#endif
#ifndef BLOCK_IMPL
#define BLOCK_IMPL
struct __block_impl {
  void *isa;
  int Flags;
  int Reserved;
  void *FuncPtr;
};
// Runtime copy/destroy helper functions (from Block_private.h)
#ifdef __OBJC_EXPORT_BLOCKS
extern "C" __declspec(dllexport) void _Block_object_assign(void *, const void *, const int);
extern "C" __declspec(dllexport) void _Block_object_dispose(const void *, const int);
extern "C" __declspec(dllexport) void *_NSConcreteGlobalBlock[32];
extern "C" __declspec(dllexport) void *_NSConcreteStackBlock[32];
#else
__OBJC_RW_DLLIMPORT void _Block_object_assign(void *, const void *, const int);
__OBJC_RW_DLLIMPORT void _Block_object_dispose(const void *, const int);
__OBJC_RW_DLLIMPORT void *_NSConcreteGlobalBlock[32];
__OBJC_RW_DLLIMPORT void *_NSConcreteStackBlock[32];
#endif
#endif
#define __block
#define __weak

#include <stdarg.h>
struct __NSContainer_literal {
  void * *arr;
  __NSContainer_literal (unsigned int count, ...) {
	va_list marker;
	va_start(marker, count);
	arr = new void *[count];
	for (unsigned i = 0; i < count; i++)
	  arr[i] = va_arg(marker, void *);
	va_end( marker );
  };
  ~__NSContainer_literal() {
	delete[] arr;
  }
};
extern "C" __declspec(dllimport) void * objc_autoreleasePoolPush(void);
extern "C" __declspec(dllimport) void objc_autoreleasePoolPop(void *);

struct __AtAutoreleasePool {
  __AtAutoreleasePool() {atautoreleasepoolobj = objc_autoreleasePoolPush();}
  ~__AtAutoreleasePool() {objc_autoreleasePoolPop(atautoreleasepoolobj);}
  void * atautoreleasepoolobj;
};

#define __OFFSETOFIVAR__(TYPE, MEMBER) ((long long) &((TYPE *)0)->MEMBER)
static __NSConstantStringImpl __NSConstantStringImpl_src_Sync_mm_0 __attribute__ ((section ("__DATA, __cfstring"))) = {__CFConstantStringClassReference,0x000007c8,"sync",4};
# 1 "src/Sync.mm"
# 1 "<built-in>" 1
# 1 "<built-in>" 3
# 520 "<built-in>" 3
# 1 "<command line>" 1
# 1 "<built-in>" 2
# 1 "src/Sync.mm" 2

# 1 "src/Store.h" 1
# 1 "src/System.h" 1





typedef signed char BOOL;
typedef unsigned long NSUInteger;
typedef long dispatch_once_t;
typedef void (*dispatch_block_t)(void);
typedef struct {
    double x, y, width, height;
} CGRect;

void dispatch_once(dispatch_once_t *token, dispatch_block_t block);
unsigned sleep(unsigned seconds);

// @protocol NSCopying
// - (id)copyWithZone:(void *)zone;
/* @end */


__attribute__((objc_root_class))

#ifndef _REWRITER_typedef_NSObject
#define _REWRITER_typedef_NSObject
typedef struct objc_object NSObject;
typedef struct {} _objc_exc_NSObject;
#endif

struct NSObject_IMPL {
	Class isa;
};

// + (void)load;
// + (void)initialize;
// + (Class)class;
// + (instancetype)alloc;
// + (instancetype)new;
// - (instancetype)init;
/* @end */



#ifndef _REWRITER_typedef_NSString
#define _REWRITER_typedef_NSString
typedef struct objc_object NSString;
typedef struct {} _objc_exc_NSString;
#endif

struct NSString_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

/* @end */



#ifndef _REWRITER_typedef_NSArray
#define _REWRITER_typedef_NSArray
typedef struct objc_object NSArray;
typedef struct {} _objc_exc_NSArray;
#endif

struct NSArray_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

// + (instancetype)arrayWithObjects:(const id[])objects count:(NSUInteger)count;
// - (NSUInteger)countByEnumeratingWithState:(void *)state objects:(id *)buffer count:(NSUInteger)count;
/* @end */



#ifndef _REWRITER_typedef_NSDictionary
#define _REWRITER_typedef_NSDictionary
typedef struct objc_object NSDictionary;
typedef struct {} _objc_exc_NSDictionary;
#endif

struct NSDictionary_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

// + (instancetype)dictionaryWithObjects:(const id[])objects forKeys:(const id[])keys count:(NSUInteger)count;
/* @end */



#ifndef _REWRITER_typedef_NSException
#define _REWRITER_typedef_NSException
typedef struct objc_object NSException;
typedef struct {} _objc_exc_NSException;
#endif

struct NSException_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

/* @end */



#ifndef _REWRITER_typedef_NSUserDefaults
#define _REWRITER_typedef_NSUserDefaults
typedef struct objc_object NSUserDefaults;
typedef struct {} _objc_exc_NSUserDefaults;
#endif

struct NSUserDefaults_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

// + (NSUserDefaults *)standardUserDefaults;
/* @end */

# 2 "src/Store.h" 2

// @protocol Syncing <NSCopying>
/* @optional */
// + (void)prepare;
/* @end */



#ifndef _REWRITER_typedef_Store
#define _REWRITER_typedef_Store
typedef struct objc_object Store;
typedef struct {} _objc_exc_Store;
#endif

struct Store_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
	NSString *_token;
};

// @property (copy) NSString *name;
// @property (readonly, getter=isOpen) BOOL open;
// @property CGRect frame;
// @property int mood;
@property (class, readonly) Store *shared;
// - (void)refresh;
// - (void)add:(id)item times:(int)count;
/* @end */

# 3 "src/Sync.mm" 2

// @interface Store (Sync) <Syncing>
// @property int revision;
/* @end */


// @implementation Store (Sync)

#line 9 "src/Sync.mm"
static void _C_Store_Sync_prepare(Class self, SEL _cmd) {
}


#line 12 "src/Sync.mm"
static id _I_Store_Sync_copyWithZone_(Store * self, SEL _cmd, void *zone) {
    return self;
}


#line 16 "src/Sync.mm"
static void _I_Store_Sync_refresh(Store * self, SEL _cmd) {
    sleep(1);
}
// @end

struct Cache {
    Cache() { warm(1); }
    void warm(int seconds) { sleep(seconds); }
};

static Cache cache;
static Store *first = ((Store *(*)(id, SEL))(void *)objc_msgSend)((id)objc_getClass("Store"), sel_registerName("shared"));
static const int limit = 3;
NSString *const SyncKey = (NSString *)&__NSConstantStringImpl_src_Sync_mm_0;
static 
struct __idle_block_impl_0 {
  struct __block_impl impl;
  struct __idle_block_desc_0* Desc;
  __idle_block_impl_0(void *fp, struct __idle_block_desc_0 *desc, int flags=0) {
    impl.isa = &_NSConcreteGlobalBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 30 "src/Sync.mm"
static void __idle_block_func_0(struct __idle_block_impl_0 *__cself) {
 sleep(4); }

static struct __idle_block_desc_0 {
  size_t reserved;
  size_t Block_size;
} __idle_block_desc_0_DATA = { 0, sizeof(struct __idle_block_impl_0)};
static __idle_block_impl_0 __global_idle_block_impl_0((void *)__idle_block_func_0, &__idle_block_desc_0_DATA);
dispatch_block_t idle = ((void (*)())&__global_idle_block_impl_0);

static void late(void) __attribute__((constructor));

#line 33 "src/Sync.mm"
static void late();

struct __late_block_impl_0 {
  struct __block_impl impl;
  struct __late_block_desc_0* Desc;
  __late_block_impl_0(void *fp, struct __late_block_desc_0 *desc, int flags=0) {
    impl.isa = &_NSConcreteStackBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 35 "src/Sync.mm"
static void __late_block_func_0(struct __late_block_impl_0 *__cself) {

        sleep(5);
    }

static struct __late_block_desc_0 {
  size_t reserved;
  size_t Block_size;
} __late_block_desc_0_DATA = { 0, sizeof(struct __late_block_impl_0)};
void late(void) {
    static dispatch_once_t once;
    dispatch_once(&once, ((void (*)())&__late_block_impl_0((void *)__late_block_func_0, &__late_block_desc_0_DATA)));
}


#line 40 "src/Sync.mm"
__attribute__((constructor(101))) static void early(void) {
    ((Class (*)(id, SEL))(void *)objc_msgSend)((id)objc_getClass("NSObject"), sel_registerName("class"));
}

struct _prop_t {
	const char *name;
	const char *attributes;
};

struct _protocol_t;

struct _objc_method {
	struct objc_selector * _cmd;
	const char *method_type;
	void  *_imp;
};

struct _protocol_t {
	void * isa;  // NULL
	const char *protocol_name;
	const struct _protocol_list_t * protocol_list; // super protocols
	const struct method_list_t *instance_methods;
	const struct method_list_t *class_methods;
	const struct method_list_t *optionalInstanceMethods;
	const struct method_list_t *optionalClassMethods;
	const struct _prop_list_t * properties;
	const unsigned int size;  // sizeof(struct _protocol_t)
	const unsigned int flags;  // = 0
	const char ** extendedMethodTypes;
};

struct _ivar_t {
	unsigned long int *offset;  // pointer to ivar offset location
	const char *name;
	const char *type;
	unsigned int alignment;
	unsigned int  size;
};

struct _class_ro_t {
	unsigned int flags;
	unsigned int instanceStart;
	unsigned int instanceSize;
	const unsigned char *ivarLayout;
	const char *name;
	const struct _method_list_t *baseMethods;
	const struct _objc_protocol_list *baseProtocols;
	const struct _ivar_list_t *ivars;
	const unsigned char *weakIvarLayout;
	const struct _prop_list_t *properties;
};

struct _class_t {
	struct _class_t *isa;
	struct _class_t *superclass;
	void *cache;
	void *vtable;
	struct _class_ro_t *ro;
};

struct _category_t {
	const char *name;
	struct _class_t *cls;
	const struct _method_list_t *instance_methods;
	const struct _method_list_t *class_methods;
	const struct _protocol_list_t *protocols;
	const struct _prop_list_t *properties;
};
extern "C" __declspec(dllimport) struct objc_cache _objc_empty_cache;
#pragma warning(disable:4273)

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[2];
} _OBJC_$_CATEGORY_INSTANCE_METHODS_Store_$_Sync __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	2,
	{{(struct objc_selector *)"copyWithZone:", "@24@0:8^v16", (void *)_I_Store_Sync_copyWithZone_},
	{(struct objc_selector *)"refresh", "v16@0:8", (void *)_I_Store_Sync_refresh}}
};

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[1];
} _OBJC_$_CATEGORY_CLASS_METHODS_Store_$_Sync __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	1,
	{{(struct objc_selector *)"prepare", "v16@0:8", (void *)_C_Store_Sync_prepare}}
};

static const char *_OBJC_PROTOCOL_METHOD_TYPES_NSCopying [] __attribute__ ((used, section ("__DATA,__objc_const"))) = 
{
	"@24@0:8^v16"
};

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[1];
} _OBJC_PROTOCOL_INSTANCE_METHODS_NSCopying __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	1,
	{{(struct objc_selector *)"copyWithZone:", "@24@0:8^v16", 0}}
};

struct _protocol_t _OBJC_PROTOCOL_NSCopying __attribute__ ((used)) = {
	0,
	"NSCopying",
	0,
	(const struct method_list_t *)&_OBJC_PROTOCOL_INSTANCE_METHODS_NSCopying,
	0,
	0,
	0,
	0,
	sizeof(_protocol_t),
	0,
	(const char **)&_OBJC_PROTOCOL_METHOD_TYPES_NSCopying
};
struct _protocol_t *_OBJC_LABEL_PROTOCOL_$_NSCopying = &_OBJC_PROTOCOL_NSCopying;

static const char *_OBJC_PROTOCOL_METHOD_TYPES_Syncing [] __attribute__ ((used, section ("__DATA,__objc_const"))) = 
{
	"v16@0:8"
};

static struct /*_protocol_list_t*/ {
	long protocol_count;  // Note, this is 32/64 bit
	struct _protocol_t *super_protocols[1];
} _OBJC_PROTOCOL_REFS_Syncing __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	1,
	&_OBJC_PROTOCOL_NSCopying
};

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[1];
} _OBJC_PROTOCOL_OPT_CLASS_METHODS_Syncing __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	1,
	{{(struct objc_selector *)"prepare", "v16@0:8", 0}}
};

struct _protocol_t _OBJC_PROTOCOL_Syncing __attribute__ ((used)) = {
	0,
	"Syncing",
	(const struct _protocol_list_t *)&_OBJC_PROTOCOL_REFS_Syncing,
	0,
	0,
	0,
	(const struct method_list_t *)&_OBJC_PROTOCOL_OPT_CLASS_METHODS_Syncing,
	0,
	sizeof(_protocol_t),
	0,
	(const char **)&_OBJC_PROTOCOL_METHOD_TYPES_Syncing
};
struct _protocol_t *_OBJC_LABEL_PROTOCOL_$_Syncing = &_OBJC_PROTOCOL_Syncing;

static struct /*_protocol_list_t*/ {
	long protocol_count;  // Note, this is 32/64 bit
	struct _protocol_t *super_protocols[1];
} _OBJC_CATEGORY_PROTOCOLS_$_Store_$_Sync __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	1,
	&_OBJC_PROTOCOL_Syncing
};

static struct /*_prop_list_t*/ {
	unsigned int entsize;  // sizeof(struct _prop_t)
	unsigned int count_of_properties;
	struct _prop_t prop_list[1];
} _OBJC_$_PROP_LIST_Store_$_Sync __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_prop_t),
	1,
	{{"revision","Ti"}}
};

extern "C" __declspec(dllimport) struct _class_t OBJC_CLASS_$_Store;

static struct _category_t _OBJC_$_CATEGORY_Store_$_Sync __attribute__ ((used, section ("__DATA,__objc_const"))) = 
{
	"Store",
	0, // &OBJC_CLASS_$_Store,
	(const struct _method_list_t *)&_OBJC_$_CATEGORY_INSTANCE_METHODS_Store_$_Sync,
	(const struct _method_list_t *)&_OBJC_$_CATEGORY_CLASS_METHODS_Store_$_Sync,
	(const struct _protocol_list_t *)&_OBJC_CATEGORY_PROTOCOLS_$_Store_$_Sync,
	(const struct _prop_list_t *)&_OBJC_$_PROP_LIST_Store_$_Sync,
};
static void OBJC_CATEGORY_SETUP_$_Store_$_Sync(void ) {
	_OBJC_$_CATEGORY_Store_$_Sync.cls = &OBJC_CLASS_$_Store;
}
#pragma section(".objc_inithooks$B", long, read, write)
__declspec(allocate(".objc_inithooks$B")) static void *OBJC_CATEGORY_SETUP[] = {
	(void *)&OBJC_CATEGORY_SETUP_$_Store_$_Sync,
};
static struct _category_t *L_OBJC_LABEL_CATEGORY_$ [1] __attribute__((used, section ("__DATA, __objc_catlist,regular,no_dead_strip")))= {
	&_OBJC_$_CATEGORY_Store_$_Sync,
};
static struct IMAGE_INFO { unsigned version; unsigned flag; } _OBJC_IMAGE_INFO = { 0, 2 };
