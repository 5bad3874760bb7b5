//! Tells the system's libraries from those that are missing.
//!
//! A name that is not listed costs little: the link counts as partly unseen.

use super::flags;

const FRAMEWORKS: &str = "Accelerate Accessibility Accounts ActivityKit AddressBook AddressBookUI AdServices \
    AdSupport AppIntents AppKit ApplicationServices AppTrackingTransparency ARKit AssetsLibrary AudioToolbox \
    AudioUnit AuthenticationServices AVFAudio AVFoundation AVKit BackgroundTasks CallKit Carbon CarPlay CFNetwork \
    ClockKit CloudKit Cocoa Combine Contacts ContactsUI CoreAudio CoreAudioKit CoreBluetooth CoreData \
    CoreFoundation CoreGraphics CoreHaptics CoreImage CoreLocation CoreMedia CoreMIDI CoreML CoreMotion CoreNFC \
    CoreServices CoreSpotlight CoreTelephony CoreText CoreVideo CoreWLAN CryptoKit DeviceCheck DiskArbitration \
    EventKit EventKitUI ExternalAccessory FileProvider Foundation GameController GameKit GameplayKit GLKit \
    HealthKit HomeKit iAd ImageIO Intents IntentsUI IOKit IOSurface JavaScriptCore LinkPresentation \
    LocalAuthentication MapKit MediaAccessibility MediaPlayer MediaToolbox Messages MessageUI Metal MetalKit \
    MetalPerformanceShaders MetricKit MobileCoreServices MultipeerConnectivity NaturalLanguage Network \
    NetworkExtension NotificationCenter OpenAL OpenDirectory OpenGL OpenGLES OSLog PassKit PDFKit PencilKit Photos \
    PhotosUI PushKit Quartz QuartzCore QuickLook ReplayKit SafariServices SceneKit ScriptingBridge Security \
    SenTestingKit ServiceManagement Social Speech SpriteKit StoreKit SwiftUI SystemConfiguration Twitter UIKit \
    UniformTypeIdentifiers UserNotifications UserNotificationsUI VideoToolbox Vision WatchConnectivity WatchKit \
    WebKit WidgetKit XCTest";

const LIBRARIES: &str = "System apr aprutil bsm bz2 c c++ c++abi compression curl curses dl edit expat iconv \
    icucore m ncurses objc pthread resolv sqlite3 stdc++ tidy util xml2 xslt z";

/// Whether a product name, such as `libz.1` or `UIKit.framework`, is part of the system.
pub fn is_system_library(name: &str) -> bool {
    match (name.strip_suffix(".framework"), name.strip_prefix("lib")) {
        (Some(name), _) => FRAMEWORKS.split(' ').any(|known| known == name),
        (_, Some(name)) => {
            let name = name.split(['.', '-']).next().unwrap_or(name);
            name.starts_with("swift") || LIBRARIES.split(' ').any(|known| known == name)
        }
        _ => false,
    }
}

pub fn is_system_path(path: &str) -> bool {
    ["/System/", "/usr/lib/", "/Developer/", "/Applications/Xcode", flags::SDK_FOLDER]
        .iter()
        .any(|part| path.contains(part))
}
