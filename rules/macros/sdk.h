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
#define __SIZEOF_POINTER__ 8
#define _Pragma(text)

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
