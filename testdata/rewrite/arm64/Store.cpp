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
# 1 "src/Store.m"
# 1 "<built-in>" 1
# 1 "<built-in>" 3
# 518 "<built-in>" 3
# 1 "<command line>" 1
# 1 "<built-in>" 2
# 1 "src/Store.m" 2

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

extern "C" unsigned long OBJC_IVAR_$_Store$_title;
extern "C" unsigned long OBJC_IVAR_$_Store$_open;
extern "C" unsigned long OBJC_IVAR_$_Store$_frame;
struct Store_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
	NSString *_token;
	BOOL _open;
	NSString *_title;
	dispatch_block_t _onChange;
	CGRect _frame;
};

// @property (copy) NSString *name;
// @property (readonly, getter=isOpen) BOOL open;
// @property CGRect frame;
// @property int mood;
@property (class, readonly) Store *shared;
// - (void)refresh;
// - (void)add:(id)item times:(int)count;
/* @end */

# 3 "src/Store.m" 2

// @interface Store ()
// @property (readwrite) BOOL open;
// @property (copy) dispatch_block_t onChange;
/* @end */


// @implementation Store
// @dynamic mood;
// @synthesize name = _title;
extern "C" __declspec(dllimport) id objc_getProperty(id, SEL, long, bool);

static NSString * _I_Store_name(Store * self, SEL _cmd) { typedef NSString * _TYPE;
return (_TYPE)objc_getProperty(self, _cmd, __OFFSETOFIVAR__(struct Store, _title), 1); }


#line 13 "src/Store.m"
static void _C_Store_initialize(Class self, SEL _cmd) {
    ((NSUserDefaults *(*)(id, SEL))(void *)objc_msgSend)((id)objc_getClass("NSUserDefaults"), sel_registerName("standardUserDefaults"));
}


struct __Store__shared_block_impl_0 {
  struct __block_impl impl;
  struct __Store__shared_block_desc_0* Desc;
  Store **shared;
  Class self;
  __Store__shared_block_impl_0(void *fp, struct __Store__shared_block_desc_0 *desc, Store **_shared, Class _self, int flags=0) : shared(_shared), self(_self) {
    impl.isa = &_NSConcreteStackBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 20 "src/Store.m"
static void __Store__shared_block_func_0(struct __Store__shared_block_impl_0 *__cself) {
  Store **shared = __cself->shared; // bound by copy
  Class self = __cself->self; // bound by copy

        (*shared) = ((Store *(*)(id, SEL))(void *)objc_msgSend)((id)((Store *(*)(id, SEL))(void *)objc_msgSend)((id)self, sel_registerName("alloc")), sel_registerName("init"));
    }
static void __Store__shared_block_copy_0(struct __Store__shared_block_impl_0*dst, struct __Store__shared_block_impl_0*src) {_Block_object_assign((void*)&dst->shared, (void*)src->shared, 3/*BLOCK_FIELD_IS_OBJECT*/);_Block_object_assign((void*)&dst->self, (void*)src->self, 3/*BLOCK_FIELD_IS_OBJECT*/);}

static void __Store__shared_block_dispose_0(struct __Store__shared_block_impl_0*src) {_Block_object_dispose((void*)src->shared, 3/*BLOCK_FIELD_IS_OBJECT*/);_Block_object_dispose((void*)src->self, 3/*BLOCK_FIELD_IS_OBJECT*/);}

static struct __Store__shared_block_desc_0 {
  size_t reserved;
  size_t Block_size;
  void (*copy)(struct __Store__shared_block_impl_0*, struct __Store__shared_block_impl_0*);
  void (*dispose)(struct __Store__shared_block_impl_0*);
} __Store__shared_block_desc_0_DATA = { 0, sizeof(struct __Store__shared_block_impl_0), __Store__shared_block_copy_0, __Store__shared_block_dispose_0};

#line 17 "src/Store.m"
static Store * _C_Store_shared(Class self, SEL _cmd) {
    static Store *shared;
    static dispatch_once_t once;
    dispatch_once(&once, ((void (*)())&__Store__shared_block_impl_0((void *)__Store__shared_block_func_0, &__Store__shared_block_desc_0_DATA, &shared, self, 570425344)));
    return shared;
}


#line 26 "src/Store.m"
static void _I_Store_setName_(Store * self, SEL _cmd, NSString *name) {
    (*(NSString **)((char *)self + OBJC_IVAR_$_Store$_title)) = name;
}


#line 30 "src/Store.m"
static void _I_Store_refresh(Store * self, SEL _cmd) {
    sleep(1);
}


#line 34 "src/Store.m"
static void _I_Store_take_(Store * self, SEL _cmd, int count) { sleep(2); }

#line 35 "src/Store.m"
static void _I_Store_take_(Store * self, SEL _cmd) { sleep(3); }


#line 37 "src/Store.m"
static void(* _I_Store_handler_(Store * self, SEL _cmd, void (*fallback)(int)) )(int){
    return fallback;
}

static BOOL _I_Store_isOpen(Store * self, SEL _cmd) { return (*(BOOL *)((char *)self + OBJC_IVAR_$_Store$_open)); }
static void _I_Store_setOpen_(Store * self, SEL _cmd, BOOL open) { (*(BOOL *)((char *)self + OBJC_IVAR_$_Store$_open)) = open; }

static CGRect _I_Store_frame(Store * self, SEL _cmd) { return (*(CGRect *)((char *)self + OBJC_IVAR_$_Store$_frame)); }
static void _I_Store_setFrame_(Store * self, SEL _cmd, CGRect frame) { (*(CGRect *)((char *)self + OBJC_IVAR_$_Store$_frame)) = frame; }

static void(* _I_Store_onChange(Store * self, SEL _cmd) )(){ typedef void(* _TYPE)();
return (_TYPE)objc_getProperty(self, _cmd, __OFFSETOFIVAR__(struct Store, _onChange), 1); }
extern "C" __declspec(dllimport) void objc_setProperty (id, SEL, long, id, bool, bool);

static void _I_Store_setOnChange_(Store * self, SEL _cmd, dispatch_block_t onChange) { objc_setProperty (self, _cmd, __OFFSETOFIVAR__(struct Store, _onChange), (id)onChange, 1, 1); }
// @end


#ifndef _REWRITER_typedef_Store_Local
#define _REWRITER_typedef_Store_Local
typedef struct objc_object Store_Local;
typedef struct {} _objc_exc_Store_Local;
#endif

struct Store_Local_IMPL {
	struct Store_IMPL Store_IVARS;
};

/* @end */


// @implementation Store_Local

struct __Store_Local__load_block_impl_0 {
  struct __block_impl impl;
  struct __Store_Local__load_block_desc_0* Desc;
  __Store_Local__load_block_impl_0(void *fp, struct __Store_Local__load_block_desc_0 *desc, int flags=0) {
    impl.isa = &_NSConcreteStackBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 47 "src/Store.m"
static void __Store_Local__load_block_func_0(struct __Store_Local__load_block_impl_0 *__cself) {
 ((NSObject *(*)(id, SEL))(void *)objc_msgSend)((id)objc_getClass("NSObject"), sel_registerName("new")); }

static struct __Store_Local__load_block_desc_0 {
  size_t reserved;
  size_t Block_size;
} __Store_Local__load_block_desc_0_DATA = { 0, sizeof(struct __Store_Local__load_block_impl_0)};

#line 46 "src/Store.m"
static void _C_Store_Local_load(Class self, SEL _cmd) {
    ((void (*)())&__Store_Local__load_block_impl_0((void *)__Store_Local__load_block_func_0, &__Store_Local__load_block_desc_0_DATA))();
}
// @end

// @implementation Store (Local)

struct __Store__load_block_impl_0 {
  struct __block_impl impl;
  struct __Store__load_block_desc_0* Desc;
  __Store__load_block_impl_0(void *fp, struct __Store__load_block_desc_0 *desc, int flags=0) {
    impl.isa = &_NSConcreteStackBlock;
    impl.Flags = flags;
    impl.FuncPtr = fp;
    Desc = desc;
  }
};

#line 53 "src/Store.m"
static void __Store__load_block_func_0(struct __Store__load_block_impl_0 *__cself) {
 ((Store *(*)(id, SEL))(void *)objc_msgSend)((id)objc_getClass("Store"), sel_registerName("shared")); }

static struct __Store__load_block_desc_0 {
  size_t reserved;
  size_t Block_size;
} __Store__load_block_desc_0_DATA = { 0, sizeof(struct __Store__load_block_impl_0)};

#line 52 "src/Store.m"
static void _C_Store_Local_load(Class self, SEL _cmd) {
    ((void (*)())&__Store__load_block_impl_0((void *)__Store__load_block_func_0, &__Store__load_block_desc_0_DATA))();
}
// @end

// @implementation Store (Empty)
// @end

__attribute__((objc_nonlazy_class))

#ifndef _REWRITER_typedef_Eager
#define _REWRITER_typedef_Eager
typedef struct objc_object Eager;
typedef struct {} _objc_exc_Eager;
#endif

struct Eager_IMPL {
	struct NSObject_IMPL NSObject_IVARS;
};

/* @end */


// @implementation Eager
// @end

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

extern "C" unsigned long int OBJC_IVAR_$_Store$_token __attribute__ ((used, section ("__DATA,__objc_ivar"))) = __OFFSETOFIVAR__(struct Store, _token);
extern "C" unsigned long int OBJC_IVAR_$_Store$_open __attribute__ ((used, section ("__DATA,__objc_ivar"))) = __OFFSETOFIVAR__(struct Store, _open);
extern "C" unsigned long int OBJC_IVAR_$_Store$_title __attribute__ ((used, section ("__DATA,__objc_ivar"))) = __OFFSETOFIVAR__(struct Store, _title);
extern "C" unsigned long int OBJC_IVAR_$_Store$_onChange __attribute__ ((used, section ("__DATA,__objc_ivar"))) = __OFFSETOFIVAR__(struct Store, _onChange);
extern "C" unsigned long int OBJC_IVAR_$_Store$_frame __attribute__ ((used, section ("__DATA,__objc_ivar"))) = __OFFSETOFIVAR__(struct Store, _frame);

static struct /*_ivar_list_t*/ {
	unsigned int entsize;  // sizeof(struct _prop_t)
	unsigned int count;
	struct _ivar_t ivar_list[5];
} _OBJC_$_INSTANCE_VARIABLES_Store __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_ivar_t),
	5,
	{{(unsigned long int *)&OBJC_IVAR_$_Store$_token, "_token", "@\"NSString\"", 3, 8},
	 {(unsigned long int *)&OBJC_IVAR_$_Store$_open, "_open", "c", 0, 1},
	 {(unsigned long int *)&OBJC_IVAR_$_Store$_title, "_title", "@\"NSString\"", 3, 8},
	 {(unsigned long int *)&OBJC_IVAR_$_Store$_onChange, "_onChange", "@?", 3, 8},
	 {(unsigned long int *)&OBJC_IVAR_$_Store$_frame, "_frame", "{?=\"x\"d\"y\"d\"width\"d\"height\"d}", 3, 32}}
};

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[19];
} _OBJC_$_INSTANCE_METHODS_Store __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	19,
	{{(struct objc_selector *)"setName:", "v24@0:8@16", (void *)_I_Store_setName_},
	{(struct objc_selector *)"refresh", "v16@0:8", (void *)_I_Store_refresh},
	{(struct objc_selector *)"take:", "v20@0:8i16", (void *)_I_Store_take_},
	{(struct objc_selector *)"take_", "v16@0:8", (void *)_I_Store_take_},
	{(struct objc_selector *)"handler:", "@?24@0:8@?16", (void *)_I_Store_handler_},
	{(struct objc_selector *)"name", "@16@0:8", (void *)_I_Store_name},
	{(struct objc_selector *)"isOpen", "c16@0:8", (void *)_I_Store_isOpen},
	{(struct objc_selector *)"setOpen:", "v20@0:8c16", (void *)_I_Store_setOpen_},
	{(struct objc_selector *)"frame", "{?=dddd}16@0:8", (void *)_I_Store_frame},
	{(struct objc_selector *)"setFrame:", "v48@0:8{?=dddd}16", (void *)_I_Store_setFrame_},
	{(struct objc_selector *)"onChange", "@?16@0:8", (void *)_I_Store_onChange},
	{(struct objc_selector *)"setOnChange:", "v24@0:8@?16", (void *)_I_Store_setOnChange_},
	{(struct objc_selector *)"name", "@16@0:8", (void *)_I_Store_name},
	{(struct objc_selector *)"isOpen", "c16@0:8", (void *)_I_Store_isOpen},
	{(struct objc_selector *)"setOpen:", "v20@0:8c16", (void *)_I_Store_setOpen_},
	{(struct objc_selector *)"frame", "{?=dddd}16@0:8", (void *)_I_Store_frame},
	{(struct objc_selector *)"setFrame:", "v48@0:8{?=dddd}16", (void *)_I_Store_setFrame_},
	{(struct objc_selector *)"onChange", "@?16@0:8", (void *)_I_Store_onChange},
	{(struct objc_selector *)"setOnChange:", "v24@0:8@?16", (void *)_I_Store_setOnChange_}}
};

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[2];
} _OBJC_$_CLASS_METHODS_Store __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	2,
	{{(struct objc_selector *)"initialize", "v16@0:8", (void *)_C_Store_initialize},
	{(struct objc_selector *)"shared", "@16@0:8", (void *)_C_Store_shared}}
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
} _OBJC_CLASS_PROTOCOLS_$_Store __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	1,
	&_OBJC_PROTOCOL_Syncing
};

static struct /*_prop_list_t*/ {
	unsigned int entsize;  // sizeof(struct _prop_t)
	unsigned int count_of_properties;
	struct _prop_t prop_list[4];
} _OBJC_$_PROP_LIST_Store __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_prop_t),
	4,
	{{"name","T@\"NSString\",C,V_title"},
	{"open","Tc,R,GisOpen"},
	{"frame","T{?=dddd},V_frame"},
	{"mood","Ti,D"}}
};

static struct _class_ro_t _OBJC_METACLASS_RO_$_Store __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	1, sizeof(struct _class_t), sizeof(struct _class_t), 
	0, 
	"Store",
	(const struct _method_list_t *)&_OBJC_$_CLASS_METHODS_Store,
	0, 
	0, 
	0, 
	0, 
};

static struct _class_ro_t _OBJC_CLASS_RO_$_Store __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	0, __OFFSETOFIVAR__(struct Store, _token), sizeof(struct Store_IMPL), 
	0, 
	"Store",
	(const struct _method_list_t *)&_OBJC_$_INSTANCE_METHODS_Store,
	(const struct _objc_protocol_list *)&_OBJC_CLASS_PROTOCOLS_$_Store,
	(const struct _ivar_list_t *)&_OBJC_$_INSTANCE_VARIABLES_Store,
	0, 
	(const struct _prop_list_t *)&_OBJC_$_PROP_LIST_Store,
};

extern "C" __declspec(dllimport) struct _class_t OBJC_METACLASS_$_NSObject;

extern "C" __declspec(dllexport) struct _class_t OBJC_METACLASS_$_Store __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_NSObject,
	0, // &OBJC_METACLASS_$_NSObject,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_METACLASS_RO_$_Store,
};

extern "C" __declspec(dllimport) struct _class_t OBJC_CLASS_$_NSObject;

extern "C" __declspec(dllexport) struct _class_t OBJC_CLASS_$_Store __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_Store,
	0, // &OBJC_CLASS_$_NSObject,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_CLASS_RO_$_Store,
};
static void OBJC_CLASS_SETUP_$_Store(void ) {
	OBJC_METACLASS_$_Store.isa = &OBJC_METACLASS_$_NSObject;
	OBJC_METACLASS_$_Store.superclass = &OBJC_METACLASS_$_NSObject;
	OBJC_METACLASS_$_Store.cache = &_objc_empty_cache;
	OBJC_CLASS_$_Store.isa = &OBJC_METACLASS_$_Store;
	OBJC_CLASS_$_Store.superclass = &OBJC_CLASS_$_NSObject;
	OBJC_CLASS_$_Store.cache = &_objc_empty_cache;
}

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[1];
} _OBJC_$_CLASS_METHODS_Store_Local __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	1,
	{{(struct objc_selector *)"load", "v16@0:8", (void *)_C_Store_Local_load}}
};

static struct _class_ro_t _OBJC_METACLASS_RO_$_Store_Local __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	1, sizeof(struct _class_t), sizeof(struct _class_t), 
	0, 
	"Store_Local",
	(const struct _method_list_t *)&_OBJC_$_CLASS_METHODS_Store_Local,
	0, 
	0, 
	0, 
	0, 
};

static struct _class_ro_t _OBJC_CLASS_RO_$_Store_Local __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	0, sizeof(struct Store_Local_IMPL), sizeof(struct Store_Local_IMPL), 
	0, 
	"Store_Local",
	0, 
	0, 
	0, 
	0, 
	0, 
};

extern "C" __declspec(dllexport) struct _class_t OBJC_METACLASS_$_Store;
extern "C" __declspec(dllimport) struct _class_t OBJC_METACLASS_$_NSObject;

extern "C" __declspec(dllexport) struct _class_t OBJC_METACLASS_$_Store_Local __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_NSObject,
	0, // &OBJC_METACLASS_$_Store,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_METACLASS_RO_$_Store_Local,
};

extern "C" __declspec(dllexport) struct _class_t OBJC_CLASS_$_Store;

extern "C" __declspec(dllexport) struct _class_t OBJC_CLASS_$_Store_Local __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_Store_Local,
	0, // &OBJC_CLASS_$_Store,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_CLASS_RO_$_Store_Local,
};
static void OBJC_CLASS_SETUP_$_Store_Local(void ) {
	OBJC_METACLASS_$_Store_Local.isa = &OBJC_METACLASS_$_NSObject;
	OBJC_METACLASS_$_Store_Local.superclass = &OBJC_METACLASS_$_Store;
	OBJC_METACLASS_$_Store_Local.cache = &_objc_empty_cache;
	OBJC_CLASS_$_Store_Local.isa = &OBJC_METACLASS_$_Store_Local;
	OBJC_CLASS_$_Store_Local.superclass = &OBJC_CLASS_$_Store;
	OBJC_CLASS_$_Store_Local.cache = &_objc_empty_cache;
}

static struct _class_ro_t _OBJC_METACLASS_RO_$_Eager __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	1, sizeof(struct _class_t), sizeof(struct _class_t), 
	0, 
	"Eager",
	0, 
	0, 
	0, 
	0, 
	0, 
};

static struct _class_ro_t _OBJC_CLASS_RO_$_Eager __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	0, sizeof(struct Eager_IMPL), sizeof(struct Eager_IMPL), 
	0, 
	"Eager",
	0, 
	0, 
	0, 
	0, 
	0, 
};

extern "C" __declspec(dllimport) struct _class_t OBJC_METACLASS_$_NSObject;

extern "C" __declspec(dllexport) struct _class_t OBJC_METACLASS_$_Eager __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_NSObject,
	0, // &OBJC_METACLASS_$_NSObject,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_METACLASS_RO_$_Eager,
};

extern "C" __declspec(dllimport) struct _class_t OBJC_CLASS_$_NSObject;

extern "C" __declspec(dllexport) struct _class_t OBJC_CLASS_$_Eager __attribute__ ((used, section ("__DATA,__objc_data"))) = {
	0, // &OBJC_METACLASS_$_Eager,
	0, // &OBJC_CLASS_$_NSObject,
	0, // (void *)&_objc_empty_cache,
	0, // unused, was (void *)&_objc_empty_vtable,
	&_OBJC_CLASS_RO_$_Eager,
};
static void OBJC_CLASS_SETUP_$_Eager(void ) {
	OBJC_METACLASS_$_Eager.isa = &OBJC_METACLASS_$_NSObject;
	OBJC_METACLASS_$_Eager.superclass = &OBJC_METACLASS_$_NSObject;
	OBJC_METACLASS_$_Eager.cache = &_objc_empty_cache;
	OBJC_CLASS_$_Eager.isa = &OBJC_METACLASS_$_Eager;
	OBJC_CLASS_$_Eager.superclass = &OBJC_CLASS_$_NSObject;
	OBJC_CLASS_$_Eager.cache = &_objc_empty_cache;
}
#pragma section(".objc_inithooks$B", long, read, write)
__declspec(allocate(".objc_inithooks$B")) static void *OBJC_CLASS_SETUP[] = {
	(void *)&OBJC_CLASS_SETUP_$_Store,
	(void *)&OBJC_CLASS_SETUP_$_Store_Local,
	(void *)&OBJC_CLASS_SETUP_$_Eager,
};

static struct /*_method_list_t*/ {
	unsigned int entsize;  // sizeof(struct _objc_method)
	unsigned int method_count;
	struct _objc_method method_list[1];
} _OBJC_$_CATEGORY_CLASS_METHODS_Store_$_Local __attribute__ ((used, section ("__DATA,__objc_const"))) = {
	sizeof(_objc_method),
	1,
	{{(struct objc_selector *)"load", "v16@0:8", (void *)_C_Store_Local_load}}
};

extern "C" __declspec(dllexport) struct _class_t OBJC_CLASS_$_Store;

static struct _category_t _OBJC_$_CATEGORY_Store_$_Local __attribute__ ((used, section ("__DATA,__objc_const"))) = 
{
	"Store",
	0, // &OBJC_CLASS_$_Store,
	0,
	(const struct _method_list_t *)&_OBJC_$_CATEGORY_CLASS_METHODS_Store_$_Local,
	0,
	0,
};
static void OBJC_CATEGORY_SETUP_$_Store_$_Local(void ) {
	_OBJC_$_CATEGORY_Store_$_Local.cls = &OBJC_CLASS_$_Store;
}

extern "C" __declspec(dllexport) struct _class_t OBJC_CLASS_$_Store;

static struct _category_t _OBJC_$_CATEGORY_Store_$_Empty __attribute__ ((used, section ("__DATA,__objc_const"))) = 
{
	"Store",
	0, // &OBJC_CLASS_$_Store,
	0,
	0,
	0,
	0,
};
static void OBJC_CATEGORY_SETUP_$_Store_$_Empty(void ) {
	_OBJC_$_CATEGORY_Store_$_Empty.cls = &OBJC_CLASS_$_Store;
}
#pragma section(".objc_inithooks$B", long, read, write)
__declspec(allocate(".objc_inithooks$B")) static void *OBJC_CATEGORY_SETUP[] = {
	(void *)&OBJC_CATEGORY_SETUP_$_Store_$_Local,
	(void *)&OBJC_CATEGORY_SETUP_$_Store_$_Empty,
};
static struct _class_t *L_OBJC_LABEL_CLASS_$ [3] __attribute__((used, section ("__DATA, __objc_classlist,regular,no_dead_strip")))= {
	&OBJC_CLASS_$_Store,
	&OBJC_CLASS_$_Store_Local,
	&OBJC_CLASS_$_Eager,
};
static struct _class_t *_OBJC_LABEL_NONLAZY_CLASS_$[] = {
		&OBJC_CLASS_$_Store_Local,
};
static struct _category_t *L_OBJC_LABEL_CATEGORY_$ [2] __attribute__((used, section ("__DATA, __objc_catlist,regular,no_dead_strip")))= {
	&_OBJC_$_CATEGORY_Store_$_Local,
	&_OBJC_$_CATEGORY_Store_$_Empty,
};
static struct _category_t *_OBJC_LABEL_NONLAZY_CATEGORY_$[] = {
		&_OBJC_$_CATEGORY_Store_$_Local,
};
static struct IMAGE_INFO { unsigned version; unsigned flag; } _OBJC_IMAGE_INFO = { 0, 2 };
