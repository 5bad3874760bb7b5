// Stand-ins for what clang and Apple's SDKs define. Each keeps only what decides which classes,
// methods and calls a file has. A project's own definition replaces the one here.

#define __APPLE__ 1
#define __APPLE_CC__ 6000
#define __MACH__ 1
#define __clang__ 1
#define __clang_major__ 17
#define __llvm__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __STDC__ 1
#define __BLOCKS__ 1
#define __LP64__ 1
#define _LP64 1
#define __LITTLE_ENDIAN__ 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __CHAR_BIT__ 8
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_INT128__ 16
#define __SIZEOF_POINTER__ 8
#define __INT_MAX__ 2147483647
#define __LONG_MAX__ 9223372036854775807L
#define __SIZE_MAX__ 18446744073709551615UL
#define __STDC_HOSTED__ 1
#define __OPTIMIZE__ 1
#define __NEXT_RUNTIME__ 1
#define OBJC_NEW_PROPERTIES 1
#ifdef __cplusplus
#define __GNUG__ 4
#define __EXCEPTIONS 1
#define __GXX_RTTI 1
#define __cpp_exceptions 199711L
#define __cpp_rtti 199711L
#endif
#define _Pragma(text)

#define CHAR_BIT __CHAR_BIT__
#define INT_MAX __INT_MAX__
#define UINT_MAX 4294967295U
#define UINT32_MAX UINT_MAX
#define LONG_MAX __LONG_MAX__
#define INT64_MAX __LONG_MAX__
#define INTPTR_MAX __LONG_MAX__
#define SIZE_MAX __SIZE_MAX__
#define ULONG_MAX __SIZE_MAX__
#define UINT64_MAX __SIZE_MAX__
#define UINTPTR_MAX __SIZE_MAX__

#define TARGET_OS_MAC 1
#define TARGET_OS_WIN32 0
#define TARGET_OS_UIKITFORMAC TARGET_OS_MACCATALYST
#define TARGET_IPHONE_SIMULATOR TARGET_OS_SIMULATOR
#define TARGET_RT_64_BIT 1
#define TARGET_RT_LITTLE_ENDIAN 1
#define NS_BLOCKS_AVAILABLE 1
#define CGFLOAT_IS_DOUBLE 1
#define OBJC_API_VERSION 2

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif
#define CF_EXTERN_C_BEGIN __BEGIN_DECLS
#define CF_EXTERN_C_END __END_DECLS

#define FOUNDATION_EXPORT extern
#define FOUNDATION_EXTERN extern
#define FOUNDATION_IMPORT extern
#define UIKIT_EXTERN extern
#define APPKIT_EXTERN extern
#define CF_EXPORT extern
#define CG_EXTERN extern
#define OBJC_EXPORT extern
#define OBJC_EXTERN extern
#define NS_INLINE static inline
#define CF_INLINE static inline
#define CG_INLINE static inline
#define OS_INLINE static inline
#define FOUNDATION_STATIC_INLINE static inline
#define UIKIT_STATIC_INLINE static inline

#define NS_ENUM(type, ...) enum __VA_ARGS__
#define NS_CLOSED_ENUM(type, ...) enum __VA_ARGS__
#define NS_ERROR_ENUM(domain, ...) enum __VA_ARGS__
#define NS_OPTIONS(type, ...) enum __VA_ARGS__
#define CF_ENUM(type, ...) enum __VA_ARGS__
#define CF_OPTIONS(type, ...) enum __VA_ARGS__

#define IBAction void
#define IBOutlet
#define IBOutletCollection(name)
#define IBInspectable
#define IB_DESIGNABLE
#define UI_APPEARANCE_SELECTOR
#define NS_NONATOMIC_IOSONLY nonatomic
#define NS_NOESCAPE
#define CF_NOESCAPE
#define NS_ASSUME_NONNULL_BEGIN
#define NS_ASSUME_NONNULL_END
#define NS_HEADER_AUDIT_BEGIN(...)
#define NS_HEADER_AUDIT_END(...)
#define CF_ASSUME_NONNULL_BEGIN
#define CF_ASSUME_NONNULL_END
#define NS_VALID_UNTIL_END_OF_SCOPE
#define NS_RETURNS_RETAINED
#define NS_RETURNS_INNER_POINTER
#define CF_RETURNS_RETAINED
#define CF_RETURNS_NOT_RETAINED
#define NS_FORMAT_FUNCTION(...)
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_EXTENSION_UNAVAILABLE(...)
#define NS_EXTENSION_UNAVAILABLE_IOS(...)
#define NS_AVAILABLE(...)
#define NS_AVAILABLE_IOS(...)
#define NS_AVAILABLE_MAC(...)
#define NS_CLASS_AVAILABLE(...)
#define NS_CLASS_AVAILABLE_IOS(...)
#define NS_CLASS_AVAILABLE_MAC(...)
#define NS_DEPRECATED(...)
#define NS_DEPRECATED_IOS(...)
#define API_AVAILABLE(...)
#define API_UNAVAILABLE(...)
#define API_DEPRECATED(...)
#define API_DEPRECATED_WITH_REPLACEMENT(...)
#define API_AVAILABLE_BEGIN(...)
#define API_AVAILABLE_END
#define DEPRECATED_ATTRIBUTE
#define DEPRECATED_MSG_ATTRIBUTE(...)
#define __deprecated
#define __deprecated_msg(...)
#define __printflike(...)

#define NS_DURING @try {
#define NS_HANDLER } @catch (NSException *localException) {
#define NS_ENDHANDLER }
#define CFSTR(text) text
#define __builtin_expect(value, expected) (value)

// Xcode compiles assertions out of a release build.
#define NSAssert(...)
#define NSAssert1(...)
#define NSAssert2(...)
#define NSAssert3(...)
#define NSCAssert(...)
#define NSCAssert1(...)
#define NSCAssert2(...)
#define NSParameterAssert(...)
#define NSCParameterAssert(...)
